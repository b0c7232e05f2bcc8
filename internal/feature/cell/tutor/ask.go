// Package tutor holds the words that pass between a code cell and a model: the
// card that describes a run, the requests for starter code and explanations, and
// the reading of replies. It is pure.
//
// Everything is plain prose with no tool call, and a reply is read for whatever
// it holds, because small models keep to no format.
package tutor

import (
	"embed"
	"strconv"
	"strings"

	"glassbox/internal/base/lazy"

	"glassbox/internal/feature/cell/runner"
	"glassbox/internal/feature/cell/signal"
)

//go:embed text/*.txt
var texts embed.FS

// fill takes pairs of a {blank} and its value.
func fill(name string, pairs ...string) string {
	text, _ := texts.ReadFile("text/" + name + ".txt") // embedded, and each is read by a test
	return strings.NewReplacer(pairs...).Replace(strings.TrimSpace(string(text)))
}

func label(language runner.Language) string {
	if language == runner.Python {
		return "Python"
	}
	return "JavaScript"
}

// AskStarter is the reminder that asks for a program on the topic at hand.
func AskStarter(language runner.Language) string {
	prints := "console.log"
	if language == runner.Python {
		prints = "print"
	}
	return fill("starter", "{language}", label(language), "{fence}", string(language), "{print}", prints)
}

// AskExplanation is the reminder that asks about a run. The card may have left
// out the trace step at which the learner is looking, so those around it are added.
func AskExplanation(r Run, atStep int) string {
	advice := fill("failed")
	if r.Success {
		advice = fill("worked", "{fence}", string(r.Language))
	} else if r.waiting() {
		advice = fill("waiting")
	}
	ask := fill("explain", "{run}", strconv.Itoa(r.Number), "{example}", r.exampleStep(), "{advice}", advice, "{concepts}", strings.Join(signal.Concepts(), ", "))
	if atStep == 0 {
		return ask
	}
	lines := r.traceLines()
	near := lines[max(0, atStep-4):min(len(lines), atStep+2)]
	return "The learner is looking at step " + strconv.Itoa(atStep) + ":\n" + joinLines(near) + "\n" + ask
}

// exampleStep is a step that exists, since a small model may copy it.
func (r Run) exampleStep() string { return strconv.Itoa(max(1, min(2, r.Steps()))) }

var languageWord = lazy.Regexp("(?i)\\b(python|javascript|js)\\b|```(py)\\b")

// LanguageOf gives the language that the latest of the texts to name one names last.
func LanguageOf(texts []string) runner.Language {
	for i := len(texts) - 1; i >= 0; i-- {
		if names := languageWord().FindAllString(texts[i], -1); len(names) > 0 {
			if strings.Contains(strings.ToLower(names[len(names)-1]), "py") {
				return runner.Python
			}
			break
		}
	}
	return runner.JavaScript
}
