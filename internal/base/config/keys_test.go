package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"glassbox/internal/base/atomicfile"
	"glassbox/internal/base/fault"
)

// The keychain is tested with the built program, which can be given a private one.

const phrase = "crème brûlée à deux"

var first, second = Credential{"https://a.example", "FIRST-SECRET"}, Credential{"https://b.example", "SECOND-SECRET"}

// process is a Glassbox that has just started in home, with a cheap scrypt.
func process(t *testing.T, home, passphrase string, env ...string) *Config {
	t.Helper()
	c, err := Load(environment(append(env, "GLASSBOX_HOME="+home, PassphraseVariable+"="+passphrase)...))
	must(t, err)
	c.vault.passphraseLock.effort = 4
	return c
}

// encryptedHome holds the first key, for anthropic.
func encryptedHome(t *testing.T) string {
	t.Helper()
	c := process(t, t.TempDir(), phrase)
	must(t, c.SaveCredential("anthropic", first))
	must(t, c.SetStorage(Encrypted))
	return c.DataDir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantKey(t *testing.T, c *Config, id string, want Credential) {
	t.Helper()
	if got, err := c.Credential(id); got != want || err != nil {
		t.Fatalf("%s: got %+v, %v, want %+v", id, got, err, want)
	}
}

func wantError(t *testing.T, err error, says string) {
	t.Helper()
	if _, forPeople := errors.AsType[*fault.Error](err); !forPeople || !strings.Contains(err.Error(), says) {
		t.Fatalf("got %v, want one that says %q", err, says)
	}
}

// onDisk joins the names and contents of the files under dir.
func onDisk(t *testing.T, dir string) (all string) {
	t.Helper()
	must(t, filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			var data []byte
			data, err = os.ReadFile(path)
			all += path + string(data)
		}
		return err
	}))
	return all
}

func TestEncryptingLeavesNoPlainCopyAndCanBeUndone(t *testing.T) {
	home := t.TempDir()
	c, keyless := process(t, home, phrase), Credential{BaseURL: "http://own.example"}
	must(t, errors.Join(c.SaveCredential("anthropic", first), c.SaveCredential("openai", second), c.SaveCredential("compatible", keyless)))
	write(t, filepath.Join(c.keysDir(), atomicfile.DraftPrefix+"1"), first.Key)
	must(t, c.SetStorage(Encrypted))
	if all := onDisk(t, home); strings.Contains(all, "SECRET") || strings.Contains(all, phrase) || len(c.ExposedFiles()) > 0 {
		t.Fatalf("exposed: %v\n%s", c.ExposedFiles(), all)
	}
	wantKey(t, process(t, home, ""), "compatible", keyless)

	c = process(t, home, "cre\u0300me bru\u0302le\u0301e a\u0300 deux")
	wantKey(t, c, "openai", second)
	must(t, c.SetStorage(PlainFile))
	c = process(t, home, "")
	wantKey(t, c, "anthropic", first)
	wantKey(t, c, "openai", second)
	must(t, c.Unlock())
}

func TestLockedKeysSayWhatToDoAndAreNotLost(t *testing.T) {
	home := encryptedHome(t)
	before := onDisk(t, home)
	for passphrase, says := range map[string]string{"": "set GLASSBOX_PASSPHRASE", "not the one": "does not unlock"} {
		c := process(t, home, passphrase)
		for _, err := range []error{c.OpenKeys(), c.Unlock(), c.SetStorage(PlainFile), c.SetStorage(Encrypted)} {
			if wantError(t, err, says); !errors.Is(err, ErrLocked) {
				t.Errorf("%v is not ErrLocked", err)
			}
		}
		must(t, c.SaveCredential("anthropic", Credential{BaseURL: first.BaseURL}))
		c.UsePassphrase(phrase)
		wantKey(t, c, "anthropic", first)
	}
	if onDisk(t, home) != before {
		t.Error("the files changed")
	}
	// A key that the environment overrules needs no passphrase, and neither does forgetting one.
	c := process(t, home, "", "ANTHROPIC_API_KEY=mine")
	must(t, c.OpenKeys())
	_, err := c.RemoveCredential("anthropic")
	must(t, err)
	wantKey(t, c, "anthropic", Credential{})
}

func TestEncryptingNeedsAGoodPassphrase(t *testing.T) {
	for passphrase, says := range map[string]string{"": "need a passphrase", "éééé": "at least 8"} {
		c := process(t, t.TempDir(), passphrase)
		must(t, c.SaveCredential("anthropic", first))
		before := onDisk(t, c.DataDir)
		wantError(t, c.SetStorage(Encrypted), says)
		if onDisk(t, c.DataDir) != before {
			t.Error("the files changed")
		}
	}
}

func TestARunningProcessUnlocksOnceAndSeesNewKeys(t *testing.T) {
	home := encryptedHome(t)
	server, locked := process(t, home, phrase), process(t, home, "")
	wantKey(t, server, "anthropic", first)
	server.vault.passphraseLock.passphrase = "a second unlocking would fail"

	must(t, locked.SaveCredential("anthropic", second))
	wantKey(t, locked, "anthropic", second)
	wantKey(t, server, "anthropic", second)
	if strings.Contains(onDisk(t, home), "SECRET") {
		t.Error("a locked process stored a plain key")
	}
}

func TestAMoveThatWasCutShortLosesNothing(t *testing.T) {
	c := process(t, encryptedHome(t), phrase)
	s, err := c.readStorage()
	must(t, err)
	s.Storage = PlainFile
	must(t, errors.Join(writeStored(c.storagePath(), s), c.SaveCredential("openai", second)))

	for _, to := range []Storage{Encrypted, PlainFile} {
		c = process(t, c.DataDir, phrase)
		wantKey(t, c, "anthropic", first)
		wantKey(t, c, "openai", second)
		must(t, c.SetStorage(to))
		if got := c.StoredKeys(); len(got) != 2 || got[0].Storage != to || got[1].Storage != to {
			t.Errorf("after moving to %s: %v", to, got)
		}
	}
}

func TestASaveDuringAMoveIsKept(t *testing.T) {
	home := encryptedHome(t)
	mover, saver := process(t, home, phrase), process(t, home, phrase)
	for i := range 10 {
		want := Credential{first.BaseURL, strconv.Itoa(i)}
		var moved error
		var wg sync.WaitGroup
		wg.Go(func() { moved = mover.SetStorage([]Storage{PlainFile, Encrypted}[i%2]) })
		saved := saver.SaveCredential("anthropic", want)
		wg.Wait()
		must(t, errors.Join(moved, saved))
		wantKey(t, process(t, home, phrase), "anthropic", want)
	}
}

func TestDamagedKeyFiles(t *testing.T) {
	c := process(t, encryptedHome(t), phrase)
	path := c.credentialPath("anthropic")
	text, err := readText(path)
	must(t, err)
	write(t, path, strings.Replace(text, "a.example", "elsewhere.example", 1))
	wantKey(t, c, "anthropic", first)

	write(t, path, `{"version":2,"sealed":"AAAA"}`)
	wantError(t, c.SetStorage(PlainFile), "key for anthropic is damaged")
	write(t, path, `{"version":3}`)
	wantError(t, c.SaveCredential("anthropic", first), "newer Glassbox")

	for _, text := range []string{"{", `{"version":1,"storage":"safe"}`, `{"version":1,"storage":"encrypted"}`} {
		write(t, c.storagePath(), text)
		wantError(t, c.SaveCredential("openai", second), "storage.json is damaged")
		wantKey(t, c, "openai", Credential{})
	}
}

func TestADraftWritesNothingUntilItIsCommitted(t *testing.T) {
	c := process(t, t.TempDir(), "")
	d := c.Draft()
	must(t, errors.Join(d.SaveCredential("anthropic", first), d.SaveChoice(Choice{Model: "a/b"})))
	wantKey(t, d, "anthropic", first)
	if all := onDisk(t, c.DataDir); all != "" {
		t.Fatalf("written: %s", all)
	}
	must(t, d.Commit())
	wantKey(t, c, "anthropic", first)
	if choice, _ := c.Choice(); choice.Model != "a/b" {
		t.Errorf("got %+v", choice)
	}
}

func TestSettingsNameTheirSourceAndNoSecret(t *testing.T) {
	c, err := load(t, everything, "GLASSBOX_RETRIES=5", "GLASSBOX_BUDGET_USD=3", "OLLAMA_HOST=box.example",
		"GLASSBOX_DATABASE_URL=postgres://u:SECRET@db/x", "HF_ENDPOINT=https://u:SECRET@mirror.example")
	must(t, err)
	got := map[string]Setting{}
	for _, s := range c.Settings() {
		if got[s.Key] = s; strings.Contains(s.Value, "SECRET") {
			t.Errorf("shown: %v", s)
		}
	}
	for _, want := range [][3]string{
		{"retries", "5", "GLASSBOX_RETRIES"}, {"budget_usd", "3", "GLASSBOX_BUDGET_USD"}, {"stall_seconds", "90", FromFile},
		{"providers.ollama.base_url", "http://box.example:11434", "OLLAMA_HOST"}, {"local.releases_url", "", ""},
	} {
		if s := got[want[0]]; [3]string{s.Key, s.Value, s.Source} != want {
			t.Errorf("got %v, want %v", s, want)
		}
	}
}
