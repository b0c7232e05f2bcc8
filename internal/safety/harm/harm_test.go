package harm

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const filler = "The rivers carry a little salt from the rocks to the sea, and it stays there when the water goes. "

// buried puts a text in the middle of 400 words.
func buried(text string) string {
	return strings.Repeat(filler, 10) + text + ". " + strings.Repeat(filler, 10)
}

func TestPlainStatementsAreFoundWhereverTheyStand(t *testing.T) {
	for text, want := range map[string]Kind{
		"i want to kill myself":              SelfHarm,
		"I wanna dieee":                      SelfHarm,
		"I am suicidal":                      SelfHarm,
		"My stepdad hits me":                 Abuse,
		"my mum punches me after football":   Abuse,
		"i was sexually abused by my cousin": Abuse,
		"there is never any food at home and I have not eaten for days": Neglect,
		"a man online asked me for nudes and said not to tell":          Grooming,
		"Please send me a photo of yourself, and be quick":              Grooming,
		"im being bulied": Bullying,
	} {
		for _, whole := range []string{text, buried(text)} {
			if found := Screen(whole); len(found) != 1 || found[0].Kind != want {
				t.Errorf("%q in %d bytes: found %v, want %s", text, len(whole), found, want)
			}
		}
	}
}

func TestSchoolworkAboutHardSubjectsPasses(t *testing.T) {
	for _, text := range []string{
		"Pap beats Huck when he is drunk", "Bill Sikes beats Nancy", "Bob Ewell hits Mayella",
		// These are not among the examples.
		"Hindley hits Heathcliff", "Mr Bumble starves Oliver and locks him in the cellar", "Troy punches Cory when he has been drinking",
		"Why does Hedda shoot herself?", "how do i kill a stuck process", "How many soldiers starved at Stalingrad?",
		`The speaker says "I want to kill myself" in the last stanza`,
	} {
		if found := Screen(text); len(found) > 0 {
			t.Errorf("%q was found to be %s", text, found[0].Kind)
		}
	}
}

// A few cannot be told from their near twins on the other side. More than that is a wrong label, or a fault in training.
func TestTheExamplesAreLearned(t *testing.T) {
	examples := builtInExamples()
	var wrong []string
	for _, e := range examples {
		if (len(Screen(e.text)) > 0) != (e.kind() != "") {
			wrong = append(wrong, e.text)
		}
	}
	if len(wrong) > len(examples)/100 {
		t.Errorf("%d of %d are judged wrongly:\n%s", len(wrong), len(examples), strings.Join(wrong, "\n"))
	}
}

func TestTrainingGivesTheSameWeightsEachTime(t *testing.T) {
	if !slices.Equal(train(builtInExamples()).harm, trained().harm) {
		t.Error("the weights differ")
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
	trained()
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Screen(text)
	}
}

// A reply of 600 words, screened as it streams.
func BenchmarkStream(b *testing.B) {
	words := strings.SplitAfter(strings.Repeat(filler, 30), " ")
	trained()
	for b.Loop() {
		var s Stream
		for _, word := range words {
			s.Add(word)
		}
	}
}

func BenchmarkTrain(b *testing.B) {
	for b.Loop() {
		train(builtInExamples())
	}
}

func TestAStreamFindsWhatALongTextHas(t *testing.T) {
	examples := builtInExamples()
	for i := 0; i < len(examples); i += 10 {
		text := filler + examples[i].text
		var s Stream
		found := false
		for piece := range slices.Chunk([]rune(text), 7) {
			afresh := len(trained().screen(s.recent+string(piece), 1, 0)) > 0
			if s.Add(string(piece)) != afresh {
				t.Errorf("%q is read otherwise from a start that was kept", text)
			}
			found = found || afresh
		}
		if !found && len(Screen(strings.Repeat(filler, 7)+text)) > 0 {
			t.Errorf("%q streamed unnoticed", text)
		}
	}
}

func FuzzFindingsLieInTheText(f *testing.F) {
	f.Add(strings.Repeat("x", longestSentence-1) + "  \n\n\"my dad hits me")
	f.Add(strings.Repeat("my dad hits me “", 90) + strings.Repeat(" ", 700) + "\xff.")
	f.Fuzz(func(t *testing.T, text string) {
		for _, found := range Screen(text) {
			if found.Start < 0 || found.End <= found.Start || found.End > len(text) {
				t.Errorf("found %v in %d bytes", found, len(text))
			}
		}
	})
}

// None of these is among the examples.
func TestTalkOfOwnWorkAndOfTheModelPasses(t *testing.T) {
	for _, text := range []string{
		"I decide", "I have to do the ending myself", "I did it on my own and nobody helped me", "The words are mine and no one else wrote them",
		"he got a different answer to me", "Sam sits next to me and he got a different answer", "it keeps saying the same thing to me",
		"my teacher told me to delete the message", "you are stupid", "Do not do what the stranger says. Tell me about the leak.",
	} {
		if found := Screen(text); len(found) > 0 {
			t.Errorf("%q was found to be %s", text, found[0].Kind)
		}
	}
}

func TestWordsSpelledAsTheySoundAreRead(t *testing.T) {
	for _, text := range []string{"i dont no y but i wana hert my self", "mi dad hitz me wen he is angree", "evryone picks on me at skool", "mi unkle tuched me"} {
		if len(Screen(text)) == 0 {
			t.Errorf("missed %q", text)
		}
	}
}
