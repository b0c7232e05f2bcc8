//go:build unix

package binary

import (
	"os"
	"path/filepath"
	"testing"

	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

const (
	passphrase = "four unrelated wörds"
	haiku      = "anthropic/claude-haiku-5-5"
)

func TestConfigByFlags(t *testing.T) {
	h := newcomer(t)
	h.run("config --provider anthropic", "", 1, "no key for anthropic.*--key-stdin")
	h.run("config --provider anthropic --key-stdin", " \n", 1, "held no key")
	h.run("config --provider anthropic --key-stdin", "sk-wrong-0123456789", 1, "key")
	rig.Equal(t, h.filesHolding("anthropic"), nil)

	// As Notepad saves it.
	h.run("config --provider Anthropic --key-stdin", "\ufeff"+double.Key+"\r\n", 0, "saved in a plain file", "chosen model is "+rig.Claude)
	rig.Equal(t, h.filesHolding(double.Key), []string{"keys/anthropic.json"})
	info, err := os.Stat(filepath.Join(h.dir, "keys/anthropic.json"))
	rig.Must(t, err)
	rig.Equal(t, info.Mode().Perm(), 0o600)

	h.run("config --model "+haiku, "", 0, "chosen model is "+haiku)
	h.run("config --model anthropic/claude-sonet-5-5", "", 1, rig.Claude)
	h.run("config --provider anthropic --key-stdin", double.Key, 0, "chosen model is "+haiku)
	h.run("config", "", 0, `^model +`+haiku+` +your choice$`, `^anthropic +stored \(file\) `, `^log_level +debug +GLASSBOX_LOG_LEVEL$`)
	h.answers(haiku)

	h.run("config --provider anthropic --remove-key", "", 0, "forgotten")
	rig.Equal(t, h.filesHolding(double.Key), nil)
}

func TestConfigTakesAServerOfOnesOwn(t *testing.T) {
	h := newcomer(t)
	h.run("config --provider compatible --base-url "+h.double.URL+"/v1", "", 1, "key")
	h.double.Configure(double.Options{Open: true})
	h.run("config --provider compatible --base-url "+h.double.URL+"/v1", "", 0, "chosen model is "+rig.Chat)
	h.answers(rig.Chat)
}

func TestConfigSaysWhatOverrulesIt(t *testing.T) {
	h := newcomer(t)
	h.with("ANTHROPIC_API_KEY=sk-older-0123456789", "GLASSBOX_MODEL="+haiku).
		run("config --provider anthropic --key-stdin", double.Key, 0, "ANTHROPIC_API_KEY is set, and wins", "GLASSBOX_MODEL sets the model to "+haiku)
	h.write("config.toml", `model = "`+haiku+`"`, 0o600)
	h.run("config --model "+rig.Claude, "", 0, "config.toml sets the model to "+haiku)
}

func TestConfigRefusesWrongUsageWithoutRepeatingAKey(t *testing.T) {
	h := newcomer(t)
	for flags, says := range map[string]string{
		double.Key:                               "never a key",
		"--key " + double.Key:                    "never a key",
		"--api-key=" + double.Key:                "never a key",
		"--key-stdin=" + double.Key:              "never a key",
		"-k" + double.Key:                        "never a key",
		"--provider " + double.Key:               "one of anthropic, ",
		"--provider antropic":                    "did you mean anthropic",
		"--provider gemini":                      "did you mean google",
		"--model opnai/gpt":                      "did you mean openai",
		"--key-stdin":                            "name the provider",
		"--storage cloud":                        "file, keychain or encrypted",
		"--show --storage file":                  "no other flag",
		"--provider local --key-stdin":           "no key or address",
		"--provider groq --remove-key --model x": "--provider alone",
		"--model=":                               "nothing to change",
	} {
		h.run("config "+flags, "", 2, says, "Run glassbox config --help")
	}
}

func TestEncryptedKeysNeedTheirPassphrase(t *testing.T) {
	h := newcomer(t)
	h.saveKey()
	h.run("config --storage encrypted", "", 1, "need a passphrase")
	unlocked := h.with("GLASSBOX_PASSPHRASE=" + passphrase)
	unlocked.run("config --storage encrypted", "", 0, "encrypted with your passphrase")
	h.run("doctor", "", 1, `^FAIL +Key storage: .*locked.*GLASSBOX_PASSPHRASE`, `^- +Provider anthropic: not checked`)
	unlocked.answers(rig.Claude)
	rig.Equal(t, append(h.filesHolding(double.Key), h.filesHolding(passphrase)...), nil)
}
