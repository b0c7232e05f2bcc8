package skill_test

import (
	"testing"

	"glassbox/internal/feature/coder/skill"
	"glassbox/internal/testkit/rig"
)

func TestArgumentsTakeTheirPlaces(t *testing.T) {
	for text, want := range map[string]string{
		"All: $ARGUMENTS.":                          `All: it's "b $1" $ARGUMENTS.`,
		"$2, then $1; $4 is missing":                "b $1, then it's; $4 is missing",
		"$0 and $1 and $ARGUMENTS[2]":               "it's and b $1 and $ARGUMENTS",
		"It costs $1.50 or $100, in $HOME":          "It costs $1.50 or $100, in $HOME",
		"---\narguments: [who, what]\n---\n$what!":  "b $1!",
		"---\n---\nEmpty front matter, for $1\n---": "Empty front matter, for it's\n---",
	} {
		p, err := skill.ParsePrompt(text)
		rig.Must(t, err)
		rig.Equal(t, p.Fill(`it's "b $1" $ARGUMENTS`), want)
	}
}
