package config

import (
	"cmp"
	"maps"
	"net/url"
	"path/filepath"
	"strings"
)

// MaskingKey returns the random key of this data folder from which the tags of placeholders are made.
func (c *Config) MaskingKey() (string, error) {
	return randomFile(filepath.Join(c.DataDir, "masking-key"), "key")
}

// Secrets returns Glassbox's own keys and passwords by name, some of them empty.
// It opens no keychain and asks for no passphrase: a protected key is there once it has been used.
func (c *Config) Secrets() map[string]string {
	all := map[string]string{"GLASSBOX_TOKEN": c.token, e2bKey: c.Agent.E2BKey, openSandboxKey: c.Agent.OpenSandboxKey, LocalKeyVariable: c.Local.Key}
	if c.token == "" {
		all["GLASSBOX_TOKEN"], _ = readText(c.tokenPath()) // it is made when first needed
	}
	if u, err := url.Parse(c.DatabaseURL); err == nil {
		all["GLASSBOX_DATABASE_URL"], _ = u.User.Password()
	}
	for id, p := range c.Providers {
		all[KeyVariable(id)] = p.Key
	}
	for _, server := range c.MCP {
		maps.Copy(all, server.Secrets())
	}
	c.vault.mu.Lock()
	defer c.vault.mu.Unlock()
	for _, k := range c.StoredKeys() {
		r, _ := readStored[record](c.credentialPath(k.Provider)) // a damaged record holds no key
		all[k.Provider+"-key"] = cmp.Or(r.Key, c.vault.opened[r.revision()].Key)
	}
	return all
}

// Secrets returns the server's keys and passwords by name, some of them empty.
func (s MCPServer) Secrets() map[string]string {
	all := map[string]string{s.Name + "-token": s.Token}
	for _, pair := range s.Env {
		if name, value, _ := strings.Cut(pair, "="); secretName().MatchString(name) {
			all[s.Name+"-"+name] = value
		}
	}
	for _, pair := range s.Headers {
		if name, value, _ := strings.Cut(pair, "="); secretHeader().MatchString(name) {
			all[s.Name+"-"+name] = value[strings.LastIndexByte(value, ' ')+1:] // less a scheme, such as Bearer
		}
	}
	return all
}
