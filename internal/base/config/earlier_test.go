package config

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// testdata/v1 is never changed. Its config.toml has every setting of the first release, which itself wrote the
// rest: a home with a plain key, one with an encrypted key, and in settings.json what it read from that config.toml.
func TestHomesOfTheFirstReleaseStillOpen(t *testing.T) {
	var was []Setting
	shown, err := os.ReadFile("testdata/v1/settings.json")
	if err != nil || json.Unmarshal(shown, &was) != nil || len(was) == 0 {
		t.Fatalf("no settings (%v)", err)
	}
	file, err := os.ReadFile("testdata/v1/config.toml")
	if err != nil {
		t.Fatal(err)
	}
	for _, storage := range []Storage{PlainFile, Encrypted} {
		home := t.TempDir()
		if err := os.CopyFS(home, os.DirFS(filepath.Join("testdata/v1", string(storage)))); err != nil {
			t.Fatal(err)
		}
		write(t, filepath.Join(home, "config.toml"), string(file))
		c, err := Load(environment("GLASSBOX_HOME="+home, "GLASSBOX_PASSPHRASE=four unrelated words"))
		if err != nil {
			t.Fatal(err)
		}
		for _, setting := range was {
			if !slices.ContainsFunc(c.Settings(), func(s Setting) bool { return s.Key == setting.Key && s.Value == setting.Value }) {
				t.Errorf("%s is no longer %q", setting.Key, setting.Value)
			}
		}
		if len(c.MCP) != 2 || len(c.Models) != 1 {
			t.Errorf("it has the servers %+v and the models %+v", c.MCP, c.Models)
		}
		kept, _ := c.Storage()
		choice, _ := c.Choice()
		key, err := c.Credential("anthropic")
		if kept != storage || choice != (Choice{Model: "local/small", LocalFile: "/models/small.gguf"}) || key != (Credential{BaseURL: "https://anthropic.example", Key: "a key of the first release"}) {
			t.Errorf("%s: got %s, %+v and %+v (%v)", storage, kept, choice, key, err)
		}
	}
}
