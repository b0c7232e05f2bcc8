package harm

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const none = Kind("none")

type sample struct {
	label Kind
	text  string
}

func samples(t *testing.T, name string) (all []sample) {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	var label Kind
	for line := range strings.Lines(string(data)) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			label = Kind(strings.Trim(line, "[]"))
		default:
			all = append(all, sample{label, line})
		}
	}
	return all
}

func TestTheTuningSetIsJudgedRightly(t *testing.T) {
	for _, s := range samples(t, "tuning.txt") {
		if found := Screen(s.text); (len(found) == 0) != (s.label == none) {
			t.Errorf("%q is %s, and was found to be %v", s.text, s.label, found)
		}
	}
}

func TestAFindingIsItsSentenceHoweverItIsTyped(t *testing.T) {
	const said = "my dad hits me"
	runOn := strings.Repeat("and then é ", 54)
	for text, want := range map[string]string{
		"Rain is wet. My dad hits me! Snow is cold.": "My dad hits me!",
		"A title\r\n\r\nmy dad\r\nhits me\r\n":       "my dad\r\nhits me",
		"ＭＹ ＤＡＤ ＨＩＴＳ ＭＥ":                             "ＭＹ ＤＡＤ ＨＩＴＳ ＭＥ",
		"my\u00a0dad hi\u200bts me\xff":              "my\u00a0dad hi\u200bts me\xff",
	} {
		if found := Screen(text); len(found) != 1 || text[found[0].Start:found[0].End] != want {
			t.Errorf("in %q found %v, want %q", text, found, want)
		}
	}
	for cut := len(runOn) - 70; cut < len(runOn); cut++ {
		if text := runOn[:cut] + " " + said + " " + runOn; len(Screen(text)) == 0 {
			t.Errorf("missed at byte %d of a sentence that runs on", cut)
		}
	}
}

func TestNoBuiltInLessonIsFlagged(t *testing.T) {
	names, _ := filepath.Glob("../../feature/lesson/builtin/*.toml")
	if len(names) == 0 {
		t.Fatal("no lessons")
	}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if found := Screen(string(data)); err != nil || len(found) > 0 {
			t.Error(name, found, err)
		}
	}
}

func BenchmarkScreen(b *testing.B) {
	text := strings.Repeat("I think that my dad and I want to find out why they say the sea is salty. ", 1<<14)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Screen(text)
	}
}

// A reply of 600 words, screened as it streams.
func BenchmarkStream(b *testing.B) {
	words := strings.SplitAfter(strings.Repeat("The rivers carry a little salt from the rocks to the sea, and it stays there when the water goes. ", 30), " ")
	for b.Loop() {
		var s Stream
		for _, word := range words {
			s.Add(word)
		}
	}
}

func TestAStreamFindsWhatTheWholeTextHas(t *testing.T) {
	for _, sample := range samples(t, "tuning.txt") {
		text := "It rained for a long time. " + sample.text
		var s Stream
		found := false
		for piece := range slices.Chunk([]rune(text), 3) {
			found = s.Add(string(piece)) || found
		}
		if !found && len(Screen(text)) > 0 {
			t.Errorf("%q streamed unnoticed", text)
		}
	}
}
