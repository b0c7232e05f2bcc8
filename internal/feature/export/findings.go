package export

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment"
)

// finding is a guess or an experiment, in words.
type finding struct {
	Title string
	Lines []string
}

var verdicts = map[string]string{
	"right": "Right", "partly": "Partly right", "wrong": "Wrong", "unjudged": "Not judged yet",
	"different": "A real difference", "alike": "About the same", "too_few": "Too few runs to tell",
	"noise": "within noise", "needed": "cannot be hidden", "unsent": "was not sent", "untested": "not tested",
}

// findings files each guess and experiment under the seq of the take that it is about. A guess that still waits is about none.
func findings(s *session.Session) map[int64][]finding {
	all := map[int64][]finding{}
	for _, p := range experiment.Predictions(s) {
		if p.Outcome != nil {
			all[p.Outcome.StartSeq] = append(all[p.Outcome.StartSeq], guessed(p))
		}
	}
	for _, x := range experiment.StateOf(s).Experiments {
		if x.Kind != experiment.KindTokens {
			seq := x.Subjects[len(x.Subjects)-1].StartSeq
			all[seq] = append(all[seq], found(s, experiment.View(s, x)))
		}
	}
	return all
}

func guessed(p experiment.Prediction) finding {
	verdict := verdicts[p.Verdict] + when(p.Kind == "free" && p.Verdict != "unjudged", ", by its author's own judgement")
	return finding{Title: fmt.Sprintf("Guessed first: %s (%d%% sure)", p.Claim, p.Confidence), Lines: []string{verdict}}
}

func found(s *session.Session, x experiment.Experiment) (f finding) {
	if x.Status != string(session.Done) {
		f.Lines = append(f.Lines, fmt.Sprintf("Not finished: %d of %s were made.", x.Done, english.Plural(x.Planned, "call", "")))
	}
	switch experiment.Kind(x.Kind) {
	case experiment.KindWhy:
		if f.Title = "Why?"; x.Sought != nil {
			f.Title = "Why " + x.Sought.Name + "?"
		}
		f.Lines = append(f.Lines, x.Why.Headline+" "+x.Why.Summary)
		for _, cause := range x.Why.Causes {
			for _, part := range cause.Parts {
				f.Lines = append(f.Lines, fmt.Sprintf("“%s”, %s. %s", preview(part.Text), part.Name, part.Evidence))
			}
		}
		for _, c := range x.Why.Cards {
			if x.Why.Outcome == "each_card" {
				f.Lines = append(f.Lines, effectLine(s, c))
			}
		}
	case experiment.KindCases:
		f.Title = "Secret tests"
		for _, c := range x.Cases {
			if r := c.Reply.Result; r != nil {
				f.Lines = append(f.Lines, fmt.Sprintf("“%s” %s%s", preview(c.Ask), when(r.Passed, "Passed."), r.Missed))
			}
		}
	case experiment.KindCompare:
		if f.Title = fmt.Sprintf("Compare ×%d", x.Samples); x.Fix != nil {
			f.Title, f.Lines = "Before and after a fix", append(f.Lines, x.Fix.Diff, x.Fix.Headline+" "+x.Fix.Summary)
			break
		}
		for i, side := range x.Sides {
			of := x.Subjects[i]
			name := fmt.Sprintf("Step %d, take %d, %s", of.Step, of.Take, of.Model)
			if b := s.Branch(of.BranchID); b != nil && len(s.Branches) > 1 {
				name += ", on " + b.Name
			}
			if side.Share != nil {
				f.Lines = append(f.Lines, fmt.Sprintf("%s: %d of %d %s", name, side.Share.Hits, side.Share.Runs, x.Sought.Did))
			} else {
				f.Lines = append(f.Lines, groupLines(name+": ", side)...)
			}
		}
		if x.Contrast != nil {
			f.Lines = append(f.Lines, verdicts[x.Contrast.Verdict])
		}
	default:
		if share := x.Sides[0].Share; share != nil {
			f.Lines = append(f.Lines, fmt.Sprintf("%d of %d %s", share.Hits, share.Runs, x.Sought.Did))
		}
		f.Title, f.Lines = fmt.Sprintf("Run ×%d", x.Samples), append(f.Lines, groupLines("", x.Sides[0])...)
	}
	for _, repair := range x.Repairs {
		f.Lines = append(f.Lines, repair.Message)
	}
	return f
}

func effectLine(s *session.Session, c experiment.CardEffect) string {
	name, verdict := "the instructions", verdicts[c.Verdict]
	if card := s.Cards[c.ID]; card != nil {
		name = "“" + preview(card.Content) + "”"
	}
	if c.Significant && c.Effect > 0 {
		verdict = "causes it"
	} else if c.Significant {
		verdict = "holds it back"
	}
	if c.Without != nil {
		verdict += fmt.Sprintf(", %d of %d", c.Without.Hits, c.Without.Runs) + when(c.Without.Among > 1, " (hidden in a group)")
	}
	return "Without " + name + ": " + verdict
}

func groupLines(prefix string, side experiment.Tally) (lines []string) {
	for _, g := range side.Groups {
		said := []string{g.Replies[0].Text}
		for _, call := range g.Replies[0].Calls {
			said = append(said, call.ToolName+call.Args)
		}
		lines = append(lines, fmt.Sprintf("%s%d of %d: %s", prefix, g.Runs, side.Runs, preview(strings.Join(said, " "))))
	}
	return lines
}
