package config

import (
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"

	"glassbox/internal/base/providers"
)

// FromFile is the source of a setting that config.toml gave.
const FromFile = "config.toml"

// Setting is a value in force, safe to show.
type Setting struct {
	// Key is its name in config.toml. Value is empty when nothing set it and it has no fixed default.
	Key, Value string
	// Source is a variable's name, FromFile, or empty for the default.
	Source string
	// Variable is its name in the environment, and Meaning says what it does, in Markdown.
	Variable, Meaning string
}

// Settings lists every setting as it stands.
func (c *Config) Settings() (all []Setting) {
	for _, s := range c.settings() {
		value := s.get()
		if s.key == "database_url" && value != "" {
			value = "(set, not shown)"
		} else if u, err := url.Parse(value); s.key == "local.hub_url" && (err != nil || u.User != nil || u.RawQuery != "" || u.Opaque != "") {
			value = "(set, not shown)"
		}
		all = append(all, Setting{s.key, value, c.Source(s.key), s.variable, s.meaning})
	}
	return all
}

// Source says what set the setting with this key, as Setting.Source does.
func (c *Config) Source(key string) string { return c.sources[key] }

// SecretVariables names the variables whose secrets this Config has taken in.
func (c *Config) SecretVariables() []string {
	names := []string{PassphraseVariable, "GLASSBOX_TOKEN", "GLASSBOX_DATABASE_URL", LocalKeyVariable, e2bKey, openSandboxKey, openSandboxAlias}
	for _, p := range providers.All() {
		if names = append(names, KeyVariable(p.ID)); p.KeyAlias != "" {
			names = append(names, p.KeyAlias)
		}
	}
	return names
}

// Exposed is a file or folder that other users of this computer can get at.
type Exposed struct {
	Path       string
	Mode, Want fs.FileMode
}

// ExposedFiles checks the modes of what Glassbox stores, and of the further
// private files that are named. Others may read config.toml but not write it,
// since it says where keys go. Windows has no such modes.
func (c *Config) ExposedFiles(private ...string) (all []Exposed) {
	if runtime.GOOS == "windows" {
		return nil
	}
	check := func(path string, forbidden fs.FileMode) {
		if info, err := os.Stat(path); err == nil && info.Mode()&forbidden != 0 {
			all = append(all, Exposed{path, info.Mode().Perm(), info.Mode().Perm() &^ forbidden})
		}
	}
	const others, othersWrite = 0o077, 0o022
	check(c.DataDir, othersWrite)
	if c.ConfigDir != c.DataDir {
		check(c.ConfigDir, othersWrite)
	}
	check(c.File(), othersWrite)
	private = append(private, c.tokenPath(), c.keysDir())
	for _, name := range c.keyFiles() {
		private = append(private, filepath.Join(c.keysDir(), name))
	}
	for _, path := range private {
		check(path, others)
	}
	return all
}
