package sandbox

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

//go:embed seatbelt.sb
var seatbeltBase string

// seatbelt confines with macOS's sandbox-exec.
type seatbelt struct{}

func openSeatbelt(ctx context.Context, l *local) (jail, error) {
	if runtime.GOOS != "darwin" {
		return nil, errors.New("it needs macOS")
	}
	if err := l.shimMktemp(); err != nil {
		return nil, err
	}
	return seatbelt{}, l.probe(ctx, seatbelt{})
}

//go:embed mktemp.sh
var mktempShim []byte

// shimMktemp puts a mktemp that keeps to TMPDIR on the commands' PATH, just ahead of the system's.
func (l *local) shimMktemp() error {
	dir := filepath.Join(l.own, "bin")
	if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "mktemp"), mktempShim, 0o700)); err != nil { //nolint:gosec // it is a program
		return err
	}
	path := filepath.SplitList(l.runSpec(Command{}, "").env["PATH"])
	l.env["PATH"] = strings.Join(slices.Insert(path, max(slices.Index(path, "/usr/bin"), 0), dir), ":")
	l.view[dir] = readable
	return nil
}

func (seatbelt) describe() Info {
	return Info{Name: Seatbelt, Label: "Seatbelt (files and network confined)"}
}

func (seatbelt) close() {}

func (seatbelt) run(ctx context.Context, p runSpec) (int, error) {
	profile, parameters := seatbeltProfile(p)
	if p.gate != nil {
		proxy, err := p.openGate(ctx, listenOnHost)
		if err != nil {
			return 0, err
		}
		profile += fmt.Sprintf(seatbeltProxy, proxy.Port())
		p.env["JAVA_TOOL_OPTIONS"] += " -Djava.net.preferIPv4Stack=true" // the rule does not match loopback inside an IPv6 address
	}
	argv := slices.Concat([]string{"/usr/bin/sandbox-exec", "-p", profile}, parameters, []string{"--"}, p.shellArgv())
	return supervised(ctx, helperRequest{Argv: argv, Env: pairs(p.env, p.Env), Dir: p.dir}, p.Command)
}

// seatbeltProfile writes the view outermost first, since the last rule that
// matches decides. Paths are parameters, and never part of the text.
func seatbeltProfile(p runSpec) (profile string, parameters []string) {
	var text strings.Builder
	text.WriteString(seatbeltBase)
	rule := func(format, path string) {
		name := fmt.Sprintf("P%d", len(parameters))
		parameters = append(parameters, "-D"+name+"="+path)
		text.WriteString(strings.ReplaceAll(format, "PATH", `(param "`+name+`")`) + "\n")
	}
	p.view[p.temp] = writable
	for _, path := range p.view.changes() {
		rule(map[access]string{
			hidden:   "(deny file-read* file-map-executable file-write* network-bind network-outbound (subpath PATH))\n(allow file-read-metadata (subpath PATH))",
			readable: "(allow file-read* file-map-executable (subpath PATH))\n(deny file-write* (subpath PATH))",
			writable: "(allow file-read* file-map-executable file-write* network-bind network-outbound (subpath PATH))",
		}[p.view[path]], path)
	}
	var anchors []string
	for _, path := range p.fixed {
		anchors = append(anchors, p.view.anchors(path)...)
	}
	slices.Sort(anchors)
	for _, dir := range slices.Compact(anchors) {
		rule("(deny file-write-unlink (literal PATH))", dir)
	}
	// Unlike a mount, a rule can cover a link, or what does not exist yet.
	rule("(deny file-write* (subpath PATH))", p.dir+"/.git")
	if p.Network {
		text.WriteString(seatbeltNetwork)
	}
	return text.String(), parameters
}

//go:embed seatbelt_network.sb
var seatbeltNetwork string

//go:embed seatbelt_proxy.sb
var seatbeltProxy string
