package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// homes are folders that toolchains look for in the home folder. Commands have
// another, so the variable points them back. Only the parts are readable, or
// the whole folder where none are named.
var homes = []struct{ variable, usual, parts string }{
	{"PYENV_ROOT", ".pyenv", managerParts},
	{"RBENV_ROOT", ".rbenv", managerParts},
	{"NODENV_ROOT", ".nodenv", managerParts},
	{"GOENV_ROOT", ".goenv", managerParts},
	{"ASDF_DATA_DIR", ".asdf", managerParts},
	{"MISE_DATA_DIR", ".local/share/mise", managerParts},
	{"VOLTA_HOME", ".volta", "bin tools"},
	{"RUSTUP_HOME", ".rustup", "toolchains settings.toml update-hashes downloads tmp"},
	{"PYTHONUSERBASE", ".local", "lib"},
	{"", ".local/share/uv/python", ""},
	{"PLAYWRIGHT_BROWSERS_PATH", ".cache/ms-playwright", ""},
	{"GOROOT", "", goParts},
	{"JAVA_HOME", "", javaParts},
	{"SSL_CERT_FILE", "", ""},
	{"SSL_CERT_DIR", "", ""},
	{"NODE_EXTRA_CA_CERTS", "", ""},
	{"REQUESTS_CA_BUNDLE", "", ""},
	{"CURL_CA_BUNDLE", "", ""},
	{"GIT_SSL_CAINFO", "", ""},
	{"PIP_CERT", "", ""},
}

// The parts of an installation that its programs need. The rest stays hidden,
// since a bin folder's neighbours may be credentials or somebody's project.
const (
	prefixParts  = "bin sbin lib lib64 libexec include share ssl Cellar opt conda-meta pyvenv.cfg"
	managerParts = "bin shims libexec lib versions version installs plugins pyenv.d rbenv.d nodenv.d"
	goParts      = "bin pkg src lib api misc go.env VERSION"
	javaParts    = "bin lib conf jmods include release"
)

// toolchains lists what the programs on the PATH need to read.
type toolchains struct {
	host
	// workspace is never searched, since a command could have made its links.
	workspace string
	paths     []string
	// roots are the installations found.
	roots []string
	env   map[string]string
}

func findToolchains(h host, workspace string) *toolchains {
	t := &toolchains{host: h, workspace: workspace, env: map[string]string{}}
	for _, known := range homes {
		dir := h.place(known.variable, known.usual)
		if dir == "" || !exists(dir) {
			continue
		}
		if known.variable != "" {
			t.env[known.variable] = dir
		}
		t.add(dir, known.parts)
	}
	for _, dir := range h.path() {
		if within(dir, workspace) || within(realPath(dir), workspace) {
			continue
		}
		t.paths = append(t.paths, dir)
		t.addAround(realPath(dir))
		// The system's own programs are many, and link only among themselves.
		if slices.Contains([]string{"/usr/bin", "/usr/sbin", "/bin", "/sbin"}, realPath(dir)) {
			continue
		}
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.Type()&fs.ModeSymlink != 0 {
				t.addLinked(filepath.Join(dir, entry.Name()))
			}
		}
	}
	return t
}

func (t *toolchains) add(root, parts string) {
	if within(root, t.workspace) {
		return
	}
	t.roots = append(t.roots, root)
	if parts == "" {
		t.paths = append(t.paths, root)
	}
	for part := range strings.FieldsSeq(parts) {
		t.paths = append(t.paths, filepath.Join(root, part))
	}
}

// addAround adds the installation that a folder of programs belongs to.
func (t *toolchains) addAround(dir string) {
	root, name := filepath.Dir(dir), filepath.Base(dir)
	switch {
	case within(t.home, root):
	case name == "shims":
		t.add(root, managerParts)
	case name != "bin" && name != "sbin":
	case filepath.Base(root) == ".local":
		// Its share folder is every application's data.
		t.add(root, "bin lib libexec include")
	case isDir(filepath.Join(root, "pkg", "tool")):
		t.add(root, goParts)
	case exists(filepath.Join(dir, "java")):
		t.add(root, javaParts)
	case !slices.Contains(t.roots, root):
		t.add(root, prefixParts)
		if exists(filepath.Join(root, "pyvenv.cfg")) && !within(root, t.workspace) {
			t.addLinked(filepath.Join(dir, "python"))
		}
	}
}

// addLinked adds a program that a link on the PATH leads to.
func (t *toolchains) addLinked(link string) {
	target := realPath(link)
	if info, err := os.Stat(target); err != nil || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
		return
	}
	t.paths = append(t.paths, link)
	const modules = string(filepath.Separator) + "node_modules" + string(filepath.Separator)
	if before, _, ok := strings.Cut(target, modules); ok {
		t.add(filepath.Join(before, "node_modules"), "")
	} else {
		t.addAround(filepath.Dir(target))
	}
}

// installs lists the folders that a toolchain may be installed in, also those of a version manager.
func (t *toolchains) installs() (dirs []string) {
	roots := slices.Concat(t.roots, []string{"/", "/usr", "/usr/local", "/opt/homebrew"})
	slices.Sort(roots)
	for _, root := range slices.Compact(roots) {
		for _, pattern := range []string{".", "versions/*", "installs/*/*", "tools/image/*/*", "cpython-*"} {
			found, _ := fs.Glob(os.DirFS(root), pattern)
			dirs = append(dirs, eachPath(found, func(dir string) string { return filepath.Join(root, dir) })...)
		}
	}
	return dirs
}

// credentials lists the package managers' settings, inside installations, that hold a password.
func (t *toolchains) credentials() (paths []string) {
	for _, install := range t.installs() {
		for name := range strings.FieldsSeq("etc/npmrc lib/node_modules/npm/npmrc .npmrc pip.conf etc/pip.conf .condarc etc/gitconfig etc/environment") {
			if path := filepath.Join(install, name); secret().MatchString(readSmall(path)) {
				paths = append(paths, realPath(path))
			}
		}
	}
	return paths
}
