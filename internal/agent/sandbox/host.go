package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
)

// host is the person's environment.
type host struct {
	vars map[string]string
	home string
}

func newHost(environ []string) host {
	h := host{vars: map[string]string{}}
	for _, pair := range environ {
		if name, value, ok := strings.Cut(pair, "="); ok && name != "" {
			if runtime.GOOS == "windows" {
				name = strings.ToUpper(name)
			}
			h.vars[name] = value
		}
	}
	if filepath.IsAbs(h.vars["HOME"]) {
		h.home = realPath(h.vars["HOME"])
	}
	return h
}

// place is the folder that a variable names, else its usual one in the home folder, else empty.
func (h host) place(variable, usual string) string {
	switch {
	case filepath.IsAbs(h.vars[variable]):
		return filepath.Clean(h.vars[variable])
	case h.home == "" || usual == "":
		return ""
	}
	return filepath.Join(h.home, usual)
}

// path lists the PATH's absolute entries.
func (h host) path() []string {
	return slices.DeleteFunc(eachPath(filepath.SplitList(h.vars["PATH"]), filepath.Clean), func(dir string) bool { return !filepath.IsAbs(dir) })
}

// program finds a program to run outside the sandbox, so never one that a command could have written.
func (h host) program(name, workspace string) string {
	for _, dir := range h.path() {
		path := realPath(filepath.Join(dir, name))
		if within(realPath(dir), workspace) || within(path, workspace) {
			continue
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return path
		}
	}
	return ""
}

// systemFolders are readable wherever they exist.
func systemFolders() []string {
	if runtime.GOOS == "darwin" {
		return strings.Fields(`/usr /bin /sbin /System/Library /System/Cryptexes /System/Volumes/Preboot/Cryptexes
			/Library/Apple /Library/Developer /Library/Frameworks /Library/Java /Library/Preferences /Applications/Xcode.app
			/opt/homebrew /opt/local /nix/store /etc /var/select /var/db/timezone /var/db/dyld /var/db/xcode_select_link /var/run/resolv.conf`)
	}
	return strings.Fields(`/usr /bin /sbin /lib /lib32 /lib64 /libx32 /etc /etc/resolv.conf /nix/store /gnu/store /snap /sys/devices/system/cpu`)
}

// credentials are hidden even when the workspace or a toolchain holds them.
func (h host) credentials() []string {
	if os.Geteuid() != 0 {
		return h.homeCredentials()
	}
	return append(h.homeCredentials(), eachPath(ownersOnly("/etc"), realPath)...)
}

func (h host) homeCredentials() []string {
	var paths []string
	for _, name := range strings.Fields(`.ssh .gnupg .aws .azure .kube .docker .netrc .npmrc .yarnrc.yml .pypirc .pgpass
		.git-credentials .password-store .gem/credentials .m2/settings.xml .gradle/gradle.properties
		.config/gh .config/gcloud .config/git/credentials .local/share/keyrings Library/Keychains
		.claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json .config/github-copilot .config/rclone .config/hub
		.vault-token .terraform.d/credentials.tfrc.json .cache/huggingface/token .cache/huggingface/stored_tokens .huggingface/token
		.bash_history .zsh_history .zhistory .sh_history .history .bash_sessions .zsh_sessions .local/share/fish/fish_history
		.python_history .node_repl_history .irb_history .psql_history .mysql_history .sqlite_history .rediscli_history`) {
		paths = append(paths, h.place("", name))
	}
	if cargo := h.place("CARGO_HOME", ".cargo"); cargo != "" {
		paths = append(paths, filepath.Join(cargo, "credentials"), filepath.Join(cargo, "credentials.toml"))
	}
	return eachPath(paths, realPath)
}

// Credentials returns what is hidden from commands even where the workspace or its repository holds it, as the home folder does.
func Credentials(environ []string, workspace string) []string {
	h := newHost(environ)
	paths := h.homeCredentials()
	if os.Geteuid() == 0 && (within("/etc", workspace) || within(workspace, "/etc")) {
		paths = h.credentials()
	}
	if within(h.home, workspace) {
		paths = append(paths, findToolchains(h, workspace).credentials()...)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return within(workspace, path) })
}

// ownersOnly lists what not everyone may read. Root owns it, and so needs no privilege to.
func ownersOnly(dir string) (paths []string) {
	_ = filepath.WalkDir(realPath(dir), func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil || entry.Type()&fs.ModeSymlink != 0 {
			return nil
		}
		if info, err := entry.Info(); err == nil && info.Mode()&0o004 == 0 && (info.IsDir() || info.Size() > 0) {
			if paths = append(paths, path); entry.IsDir() {
				return fs.SkipDir
			}
		}
		return nil
	})
	return paths
}

// secret matches a setting that carries a password, also inside an address.
var secret = lazy.Regexp(`(?i)_auth|passw(or)?d|token|secret|api[_-]?key|://[^/\s]*@`)

// settings reads a file of name=value lines.
func settings(path string) map[string]string {
	values := map[string]string{}
	for line := range strings.Lines(readSmall(path)) {
		if name, value, ok := strings.Cut(line, "="); ok {
			values[strings.TrimSpace(name)] = strings.TrimSpace(value)
		}
	}
	return values
}
