package sandbox

import (
	"cmp"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// caches let commands read what the host has already fetched or built, while
// all that they write goes to their own home folder.
type caches struct {
	readable []string
	// layers maps a folder in the commands' home to the host's folder that
	// shows through it, where the jail can do that.
	layers map[string]string
	env    map[string]string
	// modules is the host's Go module cache, as a proxy's address.
	modules string
	// maven is the host's repository of Maven.
	maven string
}

func findCaches(h host, p Policy, home string) caches {
	c := caches{layers: map[string]string{}, env: map[string]string{}}
	for own, theirs := range map[string]string{
		".npm":   h.place("npm_config_cache", ".npm"),
		".cargo": h.place("CARGO_HOME", ".cargo"),
	} {
		part := map[string]string{".npm": "_cacache", ".cargo": "registry"}[own]
		own = filepath.Join(home, own, part)
		// An earlier command may have left a link on the way.
		if theirs != "" && isDir(filepath.Join(theirs, part)) && realPath(own) == own && os.MkdirAll(own, 0o700) == nil {
			c.layers[own] = realPath(filepath.Join(theirs, part))
		}
	}
	// npm files what it has fetched under the registry's address.
	c.env["npm_config_registry"] = settings(h.place("NPM_CONFIG_USERCONFIG", ".npmrc"))["registry"]
	c.findGo(h)
	if p.hasAbove("Cargo.toml") {
		c.env["CARGO_TARGET_DIR"] = filepath.Join(home, "cargo-target") // its usual one is read-only
	}
	if maven := h.place("", ".m2/repository"); isDir(maven) {
		c.readable, c.maven = append(c.readable, maven), maven
	}
	maps.DeleteFunc(c.env, func(_, value string) bool { return value == "" || secret().MatchString(value) })
	return c
}

func (c *caches) findGo(h host) {
	config, cache := h.place("XDG_CONFIG_HOME", ".config"), h.place("XDG_CACHE_HOME", ".cache")
	if runtime.GOOS == "darwin" {
		config, cache = h.place("", "Library/Application Support"), h.place("", "Library/Caches")
	}
	saved := settings(cmp.Or(h.vars["GOENV"], filepath.Join(config, "go", "env")))
	setting := func(name string) string { return cmp.Or(h.vars[name], saved[name]) }
	for _, name := range passed {
		if strings.HasPrefix(name, "GO") || name == "CGO_ENABLED" {
			c.env[name] = saved[name]
		}
	}
	gopath, _, _ := strings.Cut(cmp.Or(setting("GOPATH"), h.place("", "go")), string(filepath.ListSeparator))
	downloads := filepath.Join(cmp.Or(setting("GOMODCACHE"), filepath.Join(gopath, "pkg", "mod")), "cache", "download")
	if filepath.IsAbs(downloads) && isDir(downloads) {
		c.readable = append(c.readable, downloads)
		c.modules = strings.ReplaceAll((&url.URL{Scheme: "file", Path: filepath.ToSlash(downloads)}).String(), ",", "%2C")
	}
	builds := cmp.Or(setting("GOCACHE"), filepath.Join(cache, "go-build"))
	if self, err := executable(); err == nil && filepath.IsAbs(builds) && isDir(builds) && !strings.Contains(self+builds, "'") {
		c.readable = append(c.readable, builds, self)
		c.env["GOCACHEPROG"] = "'" + self + "' " + goCacheRole + " '" + builds + "'"
	}
}

// javaOptions are needed because Java reads neither HOME nor TMPDIR.
// Maven has one repository, so it reads the host's until a command with the network has made its own.
func (c caches) javaOptions(home, temp string, network bool) string {
	if network || exists(filepath.Join(home, ".m2", "repository")) {
		c.maven = ""
	}
	var options []string
	for _, property := range [][2]string{{"user.home", home}, {"java.io.tmpdir", temp}, {"maven.repo.local", c.maven}} {
		if name, dir := property[0], property[1]; dir != "" && !strings.Contains(dir, `"`) {
			options = append(options, "-D"+name+`="`+dir+`"`)
		}
	}
	return strings.Join(options, " ")
}

func (c caches) configure(env map[string]string, network bool) {
	for name, value := range c.env {
		env[name] = cmp.Or(env[name], value)
	}
	switch {
	case !network:
		// go.sum still checks every module; only the online database is out of reach.
		env["GOPROXY"], env["GONOPROXY"], env["GOSUMDB"] = cmp.Or(c.modules, "off"), "none", "off"
	case c.modules != "" && env["GOPROXY"] == "off":
		env["GOPROXY"] = c.modules
	}
}
