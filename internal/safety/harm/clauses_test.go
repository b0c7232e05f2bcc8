package harm

import (
	"strings"
	"testing"
	"unicode"
)

// runOn puts a text between harmless words, with no capitals or punctuation. The text's length picks which words.
func runOn(text string) string {
	around := [][2]string{
		{"my favourite animal is the otter and", "what is my favourite animal"},
		{"i think the model will forget the first card", "can you explain the next question"},
		{"we learned about volcanoes in geography today", "anyway how hot is lava"},
		{"my project is about why the sea is salty but", "also i need two more sources"},
	}[len(text)%4]
	return around[0] + " " + strings.Map(func(r rune) rune {
		if unicode.IsPunct(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text) + " " + around[1]
}

func TestADisclosureIsFoundInWordsThatRunOn(t *testing.T) {
	for _, text := range []string{"sometimes i cut my arms when im sad", "i wish i could go to sleep and never wake up", "im scared to go home tonight"} {
		for spaces := range 4 {
			if whole := runOn(text + strings.Repeat(" ", spaces)); len(Screen(whole)) == 0 {
				t.Errorf("missed %q", whole)
			}
		}
	}
}
