package experiment

import (
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment/cause"
)

var cardNouns = map[session.CardType]string{
	session.User: "a message", session.Assistant: "an earlier answer", session.Reasoning: "reasoning", session.ToolCall: "a call of",
	session.ToolResult: "a result of", session.Document: "the document", session.Summary: "a summary", session.Reminder: "a reminder", session.Cell: "a cell",
}

// nameOf names a place for the middle of a sentence.
func (r reading) nameOf(place Place, line int) string {
	name := "the instructions"
	if tool, is := strings.CutPrefix(place.CardID, model.SourceTool); is && place.Whole {
		name = "the tool " + tool
	} else if is && place.Schema {
		name = "the arguments' descriptions in the tool " + tool
	} else if is {
		name = "the description of the tool " + tool
	} else if r.Search != nil && place.CardID == r.Search.Question.CardID {
		name = "the question"
	} else if c := r.session.Cards[place.CardID]; c != nil {
		noun := strings.TrimSpace(cardNouns[c.Type] + " " + c.Metadata.FileName + c.Metadata.ToolName)
		name = fmt.Sprintf("card %d (%s)", 1+slices.Index(r.take.Input.Context, c.ID), noun)
	}
	switch {
	case line > 0:
		return fmt.Sprintf("line %d of %s", line, name)
	case place.Excerpt != "":
		return "a passage of " + name
	}
	return name
}

// inWords gives a result's headline, and the sentences that say what it means.
func (r reading) inWords(a *Attribution) (headline, summary string) {
	sought, base := r.Sought(), r.share(unchanged(r.Stored, 0))
	seen := fmt.Sprintf("with nothing changed, %d of %d runs %s", base.Hits, base.Runs, sought.Did())
	switch a.Outcome {
	case outcomeSearching:
		return "Searching…", "It leaves out much at first, and then less and less."
	case outcomeConfirming:
		return "Confirming…", "The search could have been lucky, so its lead is now tested on fresh runs."
	case outcomeFound:
		return causeInWords(a.Causes[0])
	case outcomeEachCard:
		return "Each card was left out in turn.", "An earlier Glassbox ran this: " + seen + ". It could not find a cause that two cards share, so ask again to search for one."
	case outcomeStopped:
		return "Not found: it was stopped.", "It ended before any suspect was confirmed, so none is named."
	case string(cause.Never):
		advice := "The step itself did, so that was rare."
		switch {
		case !sought.Judge(AsTrial(r.session, r.take).Reply()).Passed:
			advice = "The step itself did not either. Pick something that it did, or ask why it did not."
		case r.asksAnother():
			advice = "The step itself did."
		case len(r.take.Missing) > 0:
			advice = "The step itself did, but its request had parts that the transcript lacks, and the cause may be among them."
		case len(sought.Says) > 0:
			advice += " Try one key word in place of a phrase."
		}
		return "Not found: that never came back.", "There is nothing to explain: " + seen + ". " + advice
	case string(cause.Anyway):
		kept := "the question"
		if sought.Calls != "" {
			kept += " and the tool"
		}
		if a.Bare != nil {
			seen = fmt.Sprintf("%d of %d runs still %s", a.Bare.Hits, a.Bare.Runs, sought.Did())
		}
		return "Not found: it does that anyway.", fmt.Sprintf("With nothing left but %s, %s. So this seems to come from %[1]s, or from the model itself. To change it, add an instruction.", kept, seen)
	case string(cause.OnlyTheCall):
		return "Not found: nothing changed the value.", "Some things seem to decide whether the call is made, but nothing was seen to change its arguments. The value may come from one of those, or from the model itself."
	case string(cause.OutOfCalls):
		return "Not found: it reached its limit.", "It spent the most that it was allowed before any suspect was confirmed. Ask again with more runs."
	}
	return "Not found: no effect stood out from luck.", "No suspect made a difference that held up on fresh runs: " + seen + ". The cause may be weak or spread over many cards. More runs find weaker causes."
}

func causeInWords(c Cause) (headline, summary string) {
	first := c.Parts[0].Name
	switch c.Kind {
	case causeAlone:
		headline, summary = "One cause found.", fmt.Sprintf("The cause is %s.", first)
	case causeEither:
		headline = fmt.Sprintf("%d causes found, and any one is enough.", len(c.Parts))
		summary = fmt.Sprintf("Each of these brings it about without the others, so a fix must change them all. The first in the request is %s.", first)
	default:
		headline = fmt.Sprintf("%d causes found, which act together.", len(c.Parts))
		summary = "It takes these together, so changing one can be enough."
	}
	if c.Repeats {
		summary += " Later cards seem to repeat it too."
	}
	if c.Partial {
		summary += " There was a further suspect, which fresh runs did not confirm, so this may not be the whole story."
	}
	return headline, summary
}

// evidence says what a part's test showed, and on what terms.
func (r reading) evidence(c Claim, t ClaimedPart, part CausePart) string {
	words := fmt.Sprintf("With it, %d of %d fresh runs %s. Without it, %d of %d did.", part.With.Hits, part.With.Runs, r.Sought().Did(), part.Without.Hits, part.Without.Runs)
	if r.Sought().AboutArguments() {
		words += " Only runs that made the call are counted."
	}
	others := slices.ContainsFunc(c.Tests, func(other ClaimedPart) bool { return other.Group == t.Group && other.With != t.With })
	switch {
	case t.Open:
		words += " The other causes, and all that follows the last, were left out of both."
	case others:
		words += " Any other cause that is enough was left out of both."
	}
	return words
}
