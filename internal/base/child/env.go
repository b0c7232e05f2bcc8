package child

import (
	"os"
	"path"
	"slices"
	"strings"
)

// basics are what any program needs to find its libraries and scratch space.
var basics = []string{
	"PATH", "HOME", "USER", "LANG", "LC_*", "TMPDIR", "XDG_*", "LD_LIBRARY_PATH", "DYLD_*",
	"SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "TEMP", "TMP",
	"USERPROFILE", "APPDATA", "LOCALAPPDATA", "PROGRAMDATA",
}

var secrets = []string{"*KEY*", "*TOKEN*", "*SECRET*", "*PASSWORD*"}

// Env returns the basic variables of this process and those that match one of
// the upper-case patterns. A name that suggests a secret never passes.
func Env(patterns ...string) []string {
	wanted := slices.Concat(basics, patterns)
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		matches := func(pattern string) bool {
			ok, _ := path.Match(pattern, strings.ToUpper(name))
			return ok
		}
		return !slices.ContainsFunc(wanted, matches) || slices.ContainsFunc(secrets, matches)
	})
}
