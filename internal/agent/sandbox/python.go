package sandbox

import (
	_ "embed"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

//go:embed usercustomize.py
var userCustomize string

// After an install pyenv rewrites its shims, which are read-only, and fails for it. noRehash is the hook that stops that.
const pyenvHooks, noRehash = ".local/share/pyenv-hooks", `[[ "$*" != *install* ]] || { pyenv-rehash() { :; }; export -f pyenv-rehash; }` + "\n"

// usePython has pip, outside a virtual environment, install in the commands' own home folder.
// The person's own packages stay importable.
func usePython(env map[string]string, home string) {
	env["GLASSBOX_PYTHONUSERBASE"], env["PYTHONUSERBASE"] = env["PYTHONUSERBASE"], filepath.Join(home, ".local")
	// The system that pip would guard is read-only.
	env["PIP_BREAK_SYSTEM_PACKAGES"], env["PIP_ROOT_USER_ACTION"] = "1", "ignore"
	env["PYENV_HOOK_PATH"] = filepath.Join(home, pyenvHooks)
	env["PATH"] += string(filepath.ListSeparator) + filepath.Join(home, ".local", "bin")
}

// preparePython gives each version of Python that is installed its folder in the commands' home.
// One that cannot be made leaves pip to say so.
func (l *local) preparePython(installs []string) {
	home, err := os.OpenRoot(l.home)
	if err != nil {
		return
	}
	defer home.Close()
	write := func(dir, name, text string) {
		if file := path.Join(dir, name); readSmall(filepath.Join(l.home, file)) != text && home.MkdirAll(dir, 0o700) == nil && home.RemoveAll(file) == nil {
			_ = home.WriteFile(file, []byte(text), 0o600)
		}
	}
	write(path.Join(pyenvHooks, "exec"), "no-rehash.bash", noRehash)
	var libraries []string
	for _, install := range installs {
		found, _ := fs.Glob(os.DirFS(install), "lib/python3.*")
		libraries = append(libraries, found...)
	}
	slices.Sort(libraries)
	// The last is for macOS's framework builds.
	for _, library := range append(slices.Compact(libraries), "lib/python") {
		write(path.Join(".local", library, "site-packages"), "usercustomize.py", userCustomize)
	}
}
