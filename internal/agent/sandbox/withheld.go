package sandbox

import (
	"context"
	"os"
	"path/filepath"

	"glassbox/internal/base/fault"
)

// Rules are what the person denies. Their paths are absolute.
type Rules interface {
	// Withheld lists what is on the disk now and may not be read, and what may not be changed.
	Withheld() (unread, unwritten []string)
	// Hides reports whether a path may not be read, whether it is there or not.
	Hides(path string) bool
	// HidesFiles and FreezesFiles report whether the person wrote any rule against reading a path, or changing one.
	HidesFiles() bool
	FreezesFiles() bool
	// Key is the same for the same rules.
	Key() string
}

// maxWithheld keeps a command's mounts well below what bubblewrap takes.
const maxWithheld = 1000

// withhold takes from one command what the person's rules deny. It only ever narrows the view.
func (l *local) withhold(ctx context.Context, p *runSpec) error {
	rules := l.policy.Rules
	if rules == nil {
		return nil
	}
	unread, unwritten := rules.Withheld()
	if n := len(unread) + len(unwritten); n > maxWithheld {
		return fault.New(Unavailable, "The command did not run: the deny rules cover %d files, and the sandbox can withhold %d. Have the rules name their folders instead.", n, maxWithheld)
	}
	frozen := rules.FreezesFiles()
	for _, path := range eachPath(unwritten, realPath) {
		if p.view.at(path) == writable {
			p.view[path], p.fixed = readable, append(p.fixed, path)
		}
		if frozen {
			p.frozen = append(p.frozen, path)
		}
	}
	if !rules.HidesFiles() {
		return nil
	}
	unread = eachPath(unread, realPath)
	for _, path := range unread {
		l.hide(p, path)
	}
	p.blank = filepath.Join(l.own, "blank") // git gives up on a tracked file that has become a device
	if err := os.WriteFile(p.blank, nil, 0o600); err != nil {
		return notStarted(err)
	}
	return l.withholdHistory(ctx, p, unread)
}

func (l *local) hide(p *runSpec, path string) {
	if p.view.at(path) == hidden {
		return
	}
	for inner := range p.view {
		if within(inner, path) && !within(inner, l.home) && !within(inner, l.own) {
			delete(p.view, inner)
		}
	}
	p.view[path], p.fixed = hidden, append(p.fixed, path)
}
