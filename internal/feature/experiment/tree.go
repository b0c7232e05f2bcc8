package experiment

import (
	"slices"

	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// Tree describes every branch and what set it apart from its parent.
func Tree(s *session.Session) BranchTree {
	var tree BranchTree
	for _, b := range s.Branches {
		node := BranchNode{
			Branch: wire.Branch{ID: b.ID, Name: b.Name, ForkStepIndex: b.ForkStep - 1},
			Steps:  len(b.Steps), Totals: wire.TotalsOf(b.Totals), Changes: []Difference{}, Takes: []TakeSummary{},
		}
		if b.ParentID != "" {
			node.ParentBranchID, node.Changes = new(b.ParentID), changesOn(s, b)
		}
		for _, step := range b.Steps {
			for _, take := range step.Takes {
				if step.Kind != session.ModelStep || take.Status != session.Done {
					continue
				}
				summary := TakeSummary{Subject: subjectOf(b.ID, step.Number, take), Preview: replyPreview(AsTrial(s, take))}
				if take.Seq > b.ForkPoint.Seq {
					node.Takes = append(node.Takes, summary)
				}
				if take == step.Take() && step.UndoneAt == 0 {
					node.Last = &summary
				}
			}
		}
		tree.Branches = append(tree.Branches, node)
	}
	return tree
}

func subjectOf(branchID string, step int, take *session.Take) Subject {
	return Subject{BranchID: branchID, Step: step, Take: take.Number, StartSeq: take.Seq, Model: take.Model}
}

// changesOn stops at the branch's own first model call, since all after it follows from that.
func changesOn(s *session.Session, b *session.Branch) []Difference {
	from, to := b.ForkPoint, session.Point{Context: b.Context, Setup: b.Setup}
	for _, step := range b.Steps {
		if step.Kind == session.ModelStep && step.Take().Seq > b.ForkPoint.Seq {
			// Retrying an inherited step takes its old answer away, which is no change of the person's.
			retried := func(id string) bool { return s.Cards[id].Metadata.StepNumber == step.Number }
			from.Context, to = slices.DeleteFunc(slices.Clone(from.Context), retried), step.Take().Input
			break
		}
	}
	changes := differences(s, from, to)
	for i, c := range changes {
		changes[i].Before, changes[i].After = aroundChange(c.Before, c.After)
	}
	return changes
}

// aroundChange previews two texts from a little before where they first differ.
func aroundChange(before, after string) (string, string) {
	const lead = 30
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	for at := same - lead; at > lead; at-- {
		if before[at] == ' ' {
			return "…" + preview(before[at:]), "…" + preview(after[at:])
		}
	}
	return preview(before), preview(after)
}

func replyPreview(reply Trial) string {
	if len(reply.Calls) > 0 {
		return preview(reply.Calls[0].ToolName + " " + plainjson.Canonical(reply.Calls[0].Args))
	}
	return preview(reply.Text)
}
