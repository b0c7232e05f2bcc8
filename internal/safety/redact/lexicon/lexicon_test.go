package lexicon

import (
	"strings"
	"testing"
)

func TestEveryKeyIsFound(t *testing.T) {
	text, _ := unpacked()
	for line := range strings.Lines(text) {
		key := line[:len(line)-2]
		if e, _ := Find(key); e != Entry(line[len(key)]&^Mark) {
			t.Fatalf("%q gave %b", key, e)
		}
	}
}

func TestFind(t *testing.T) {
	for key, want := range map[string]struct {
		is     Entry
		longer bool
	}{
		"aardvark":        {Everyday | Rare, false},
		"zymurgy":         {Rare, false},
		"jaxon":           {Popular, false},
		"albert":          {Given, true},
		"albert einstein": {Person, false},
		"vincent van":     {0, true},
		"albert ein":      {0, false},
		"":                {0, false},
		"\U0010ffff":      {0, false},
	} {
		if e, longer := Find(key); e.Is(want.is) != (want.is != 0) || want.is == 0 && e != 0 || longer != want.longer {
			t.Errorf("%q gave %b, %v", key, e, longer)
		}
	}
}
