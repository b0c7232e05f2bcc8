package class

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
)

const (
	maxName     = 200
	maxQuestion = 2000
	maxModels   = 50
	maxText     = 4000
)

var surfaces = []string{wire.SurfaceResearch, wire.SurfaceLessons, wire.SurfaceLab, wire.SurfaceCells, wire.SurfaceSharing}

var (
	//go:embed text/instructions.txt
	usualInstructions string
	//go:embed text/help.txt
	usualHelp string
)

// fillTexts sees that no class is without instructions or a help message.
func fillTexts(r *ClassRules) {
	r.Instructions = cmp.Or(strings.TrimSpace(r.Instructions), strings.TrimSpace(usualInstructions))
	r.HelpMessage = cmp.Or(strings.TrimSpace(r.HelpMessage), strings.TrimSpace(usualHelp))
}

// DefaultRules open the research pages alone. Both kinds of cap are set, so that a model of unknown price is capped too.
func DefaultRules() ClassRules {
	return ClassRules{
		Surfaces: []string{wire.SurfaceResearch}, Models: []string{},
		LearnerCap: Cap{USD: 1, Tokens: 1_000_000}, ClassCap: Cap{USD: 20, Tokens: 20_000_000},
		CallsPerMinute: 20, AtOnce: 8, ReplyTokens: 4096, KeepDays: 90,
		Instructions: strings.TrimSpace(usualInstructions), HelpMessage: strings.TrimSpace(usualHelp),
	}
}

// tidy trims an entry, and refuses one that makes no sense.
func tidy(e *ClassEntry) error {
	e.Name, e.Question = strings.TrimSpace(e.Name), strings.TrimSpace(e.Question)
	fillTexts(&e.ClassRules)
	models := []string{}
	for _, name := range e.Models {
		if !slices.Contains(models, name) {
			models = append(models, name)
		}
	}
	e.Models = models
	bad := func(format string, args ...any) error { return fault.New(fault.BadRequest, format, args...) }
	has := func(surface string) bool { return slices.Contains(e.Surfaces, surface) }
	switch {
	case e.Name == "":
		return bad(`Give the class a "name", such as "Period 3".`)
	case utf8.RuneCountInString(e.Name) > maxName:
		return fault.New(fault.TooLarge, "A class's name may hold at most %d characters.", maxName)
	case utf8.RuneCountInString(e.Question) > maxQuestion:
		return fault.New(fault.TooLarge, "A class's question may hold at most %d characters.", maxQuestion)
	case max(utf8.RuneCountInString(e.Instructions), utf8.RuneCountInString(e.HelpMessage)) > maxText:
		return fault.New(fault.TooLarge, "A class's instructions and its help message may each hold at most %d characters.", maxText)
	case utf8.RuneCountInString(e.PauseMessage) > maxPauseMessage:
		return fault.New(fault.TooLarge, "The message of a pause may hold at most %d characters.", maxPauseMessage)
	case len(e.Models) > maxModels:
		return fault.New(fault.TooLarge, "A class may have at most %d models.", maxModels)
	case slices.ContainsFunc(e.Surfaces, func(s string) bool { return !slices.Contains(surfaces, s) }):
		return bad(`"surfaces" may hold only %s.`, strings.Join(surfaces, ", "))
	case !has(wire.SurfaceResearch) && !wire.Includes(e.Surfaces, wire.SurfaceLessons):
		return bad("Give the class research, lessons or the lab.")
	case e.Lesson != "" && !wire.Includes(e.Surfaces, wire.SurfaceLessons):
		return bad("The link cannot open a lesson in a class that has none. Give the class lessons too.")
	case !has(wire.SurfaceLab) && (has(wire.SurfaceCells) || has(wire.SurfaceSharing)):
		return bad("Code cells and sharing are in the lab. Give the class the lab too.")
	case e.Question != "" && !has(wire.SurfaceResearch):
		return bad("A question is for research. Give the class research too.")
	case e.Question != "" && e.Lesson != "":
		return bad("A link opens one lesson or one question. Leave one of them out.")
	case min(e.LearnerCap.USD, e.ClassCap.USD) < 0 || min(e.LearnerCap.Tokens, e.ClassCap.Tokens) < 0:
		return bad("A cap cannot be negative. Use 0 for no cap.")
	}
	e.Surfaces = slices.DeleteFunc(slices.Clone(surfaces), func(s string) bool { return !has(s) })
	for _, n := range []struct {
		what               string
		value, least, most int
	}{
		{`Calls a minute ("calls_per_minute")`, e.CallsPerMinute, 0, 600},
		{`Calls at once ("at_once")`, e.AtOnce, 1, 1000},
		{`The longest reply ("reply_tokens")`, e.ReplyTokens, 64, 200_000},
		{`Days to keep work ("keep_days")`, e.KeepDays, 0, 3650},
	} {
		if n.value < n.least || n.value > n.most {
			return bad("%s must be from %d to %d.", n.what, n.least, n.most)
		}
	}
	return nil
}
