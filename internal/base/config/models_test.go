package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func loadModels(t *testing.T, source string, env map[string]string) (*Config, error) {
	t.Helper()
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "config.toml"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(func(name string) string {
		if name == "GLASSBOX_HOME" {
			return home
		}
		return env[name]
	})
}

func TestModelTables(t *testing.T) {
	c, err := loadModels(t, `retries = 1
[[models]]
name = "compatible/org/big"
window = 32_768
images = true
efforts = []
price = { input = 1, output = 2.5 }

[[models]]
name = "ollama/gemma4"
tools = false
[models.price]
input = 0
output = 0

[local]
window = 4096
`, nil)
	if err != nil {
		t.Fatal(err)
	}
	want := []Model{
		{Name: "compatible/org/big", Window: 32768, Images: new(true), Efforts: []string{}, Price: Price{Input: new(1.0), Output: new(2.5)}},
		{Name: "ollama/gemma4", Tools: new(false), Price: Price{Input: new(0.0), Output: new(0.0)}},
	}
	if !reflect.DeepEqual(c.Models, want) || c.Retries != 1 || c.Local.Window != 4096 {
		t.Errorf("got %+v", c)
	}
}

func TestAMistakeInAModelTableNamesItsLine(t *testing.T) {
	const first = "[[models]]\nname = \"groq/a\"\nwindow = 1\n\n[[models]]\n"
	const named = first + "name = \"groq/b\"\n"
	for source, want := range map[string]string{
		first:                        `line 5: "models.name" is missing`,
		first + `name = "groq/a"`:    `line 6: "models.name" repeats`,
		first + `name = "gpt-4o"`:    `line 6: "models.name" must be provider/model`,
		first + `name = "groq/a\nb"`: `line 6: "models.name" must be provider/model`,
		named + "window = \"8k\"\n[[models]]\nwindow = 2": `line 7: "models.window" must be a whole number`,
		named + "windw = 8":                                   `line 7: "models.windw" is not something`,
		named + "retries = 2":                                 `goes above the first [[models]]`,
		named + `images = "yes"`:                              `line 7: "models.images" must be true or false`,
		named + `efforts = ["low", 3]`:                        `line 7: "models.efforts" must be a list`,
		named + "price = { input = nan, output = 1 }":         `line 7: "models.price.input" must be a number`,
		named + "[models.price]\ninput = 1\noutput = -1":      `line 9: "models.price.output" must be a number`,
		named + "price = { input = 1 }":                       `line 7: "models.price" needs both`,
		named + "long_prompt = 9":                             `line 5: "models.long_price" needs both`,
		named + "max_output = 9\noutput_limit = 8":            `line 7: "models.max_output" must not be more`,
		"\n[models]\nname = \"groq/a\"":                       "line 2: give each model a heading",
		`models = ["groq/a"]`:                                 "line 1: give each model a heading",
		strings.ReplaceAll(named, "\n", "\r\n") + "tools = 1": `line 7: "models.tools"`,
	} {
		if _, err := loadModels(t, source, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q\ngot %v\nwant %s", source, err, want)
		}
	}
}

func TestOtherProgramsVariables(t *testing.T) {
	for host, want := range map[string]string{
		"0.0.0.0": "http://localhost:11434", ":8000": "http://localhost:8000", "::": "http://localhost:11434", "::1": "http://[::1]:11434",
		"box.example:99": "http://box.example:99", `"https://box.example/llm/"`: "https://box.example/llm",
	} {
		if c, err := loadModels(t, "", map[string]string{"OLLAMA_HOST": host}); err != nil || c.Providers["ollama"].BaseURL != want {
			t.Errorf("%s: got %+v, %v", host, c, err)
		}
	}
	c, err := loadModels(t, "", map[string]string{"OLLAMA_HOST": "a b", "OLLAMA_BASE_URL": "http://a.example", "GOOGLE_API_KEY": "first", "GEMINI_API_KEY": "second"})
	if err != nil || c.Providers["ollama"].BaseURL != "http://a.example" || c.Providers["google"].Key != "first" {
		t.Errorf("the usual names did not win: %v", err)
	}
	for _, name := range []string{"OLLAMA_HOST", LocalKeyVariable} {
		if _, err := loadModels(t, "", map[string]string{name: "a, b"}); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
