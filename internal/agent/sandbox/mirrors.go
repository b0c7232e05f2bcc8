package sandbox

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"glassbox/internal/agent/sandbox/gate"
)

// mirrors are the registries that the person's own files name in place of the usual ones, for the tools that
// would not find those files in the commands' home. An address that holds a password is left out.
type mirrors struct {
	pip, cargo string
	maven      []mavenMirror
	// cargoName is what Cargo's is called in cargoFile, which is empty if it holds a secret.
	cargoName, cargoFile string
}

type mavenMirror struct {
	ID  string `xml:"id"`
	Of  string `xml:"mirrorOf"`
	URL string `xml:"url"`
}

type mavenSettings struct {
	XMLName xml.Name      `xml:"settings"`
	Mirrors []mavenMirror `xml:"mirrors>mirror"`
}

// findMirrors passes over a file that cannot be read, about which its own tool would complain.
func findMirrors(h host) (m mirrors) {
	for _, file := range []string{
		h.place("PIP_CONFIG_FILE", ""), filepath.Join(h.place("XDG_CONFIG_HOME", ".config"), "pip", "pip.conf"),
		h.place("", "Library/Application Support/pip/pip.conf"), h.place("", ".pip/pip.conf"), "/etc/pip.conf",
	} {
		if m.pip == "" && filepath.IsAbs(file) {
			saved := settings(file)
			m.pip = cmp.Or(saved["index-url"], saved["index_url"])
		}
	}
	var cargo struct {
		Source map[string]struct {
			ReplaceWith string `toml:"replace-with"`
			Registry    string
		}
		Registries map[string]struct{ Index string }
	}
	for _, name := range []string{"config", "config.toml"} {
		if file := filepath.Join(h.place("CARGO_HOME", ".cargo"), name); filepath.IsAbs(file) && exists(file) {
			text := readSmall(file)
			if _ = toml.Unmarshal([]byte(text), &cargo); !secret().MatchString(text) {
				m.cargoFile = realPath(file)
			}
			break
		}
	}
	m.cargoName = cargo.Source["crates-io"].ReplaceWith
	m.cargo = cmp.Or(cargo.Source[m.cargoName].Registry, cargo.Registries[m.cargoName].Index)
	var maven mavenSettings
	_ = xml.Unmarshal([]byte(readSmall(h.place("", ".m2/settings.xml"))), &maven)

	unfit := func(address string) bool { return secret().MatchString(address) || strings.Contains(address, "${") }
	for _, address := range []*string{&m.pip, &m.cargo} {
		if unfit(*address) {
			*address = ""
		}
	}
	m.maven = slices.DeleteFunc(maven.Mirrors, func(m mavenMirror) bool { return unfit(m.URL) })
	return m
}

// hosts lists every mirror's, with those in a command's variables, none of which comes from the project.
func (m mirrors) hosts(env map[string]string) (hosts []gate.Host) {
	addresses := strings.FieldsFunc(env["GOPROXY"], func(r rune) bool { return r == ',' || r == '|' })
	addresses = append(addresses, env["npm_config_registry"], env["PIP_INDEX_URL"], env["UV_DEFAULT_INDEX"], strings.TrimPrefix(m.cargo, "sparse+"))
	for _, mirror := range m.maven {
		addresses = append(addresses, mirror.URL)
	}
	for _, address := range addresses {
		if u, err := url.Parse(strings.TrimSpace(address)); err == nil {
			if h, ok := gate.HostOf(u); ok {
				hosts = append(hosts, h)
			}
		}
	}
	return hosts
}

const fromPerson = "Glassbox writes this file from the person's own."

// write gives Cargo and Maven their settings in the commands' home. A file that a command made there stays.
func (m mirrors) write(dir string) {
	home, err := os.OpenRoot(dir)
	if err != nil {
		return
	}
	defer home.Close()
	put := func(name, text string, wanted bool) {
		if strings.Contains(readSmall(filepath.Join(dir, name)), fromPerson) {
			_ = home.Remove(name)
		}
		if _, err := home.Lstat(name); err != nil && wanted && home.MkdirAll(path.Dir(name), 0o700) == nil {
			_ = home.WriteFile(name, []byte(text), 0o600) // without it, the tool asks for the usual registry
		}
	}
	put(".cargo/config.toml", fmt.Sprintf("# %s\n[source.crates-io]\nreplace-with = %q\n[source.%[2]q]\nregistry = %q\n", fromPerson, m.cargoName, m.cargo), m.cargo != "")
	maven, _ := xml.MarshalIndent(mavenSettings{Mirrors: m.maven}, "", "  ")
	put(".m2/settings.xml", fmt.Sprintf("<!-- %s -->\n%s\n", fromPerson, maven), len(m.maven) > 0)
}
