package regression

import (
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/providers"
	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment"
)

const betaHeader = "anthropic-beta"

// step is all that a test needs of the take that it is made from.
type step struct {
	model   string
	request *foreign.Request
	betas   []string
	// caveat says how a transcript's request falls short of what the agent sent.
	caveat    string
	reply     check.Reply
	questions []question
	// fixed is set when request and reply are those of a fix to the take.
	fixed bool
	// project is the folder that the person works in.
	project     string
	mayUseFiles bool
}

func readStep(v engine.View, models engine.Models, ref engine.TakeRef, experimentID string) (*step, error) {
	take, err := v.ModelTake(ref)
	if err != nil {
		return nil, err
	} else if v.Session.Call(take.Seq) == nil {
		return nil, fault.New(fault.BadRequest, "Step %d wrote a summary. A test is made from a step in which the model answered.", ref.Step)
	}
	s := &step{model: take.Model, reply: experiment.AsTrial(v.Session, take).Reply(), questions: questionsOn(v.Session, ref.Step, experimentID)}
	if w := v.Session.Workspace; w != nil {
		s.project = w.Dir
	}
	x := experiment.StateOf(v.Session).Experiment(experimentID)
	fixed := fixedArm(x)
	if fixed == nil || x.Subjects[0].StartSeq != take.Seq {
		return s, s.readRequest(v, models, take, take.Seq, take.Input)
	}
	// The fix's branch held its input until the experiment began.
	then, err := session.Fold(v.Session.ID, v.Log[:x.Arms[0].Seq])
	if err != nil {
		return nil, err
	}
	branch := then.Branch(x.Subjects[1].BranchID)
	if branch == nil {
		return nil, fault.New(fault.NotFound, "That fix is on no branch.")
	}
	s.fixed, s.reply = true, usualReply(fixed)
	return s, s.readRequest(v, models, take, fixed.Seq, session.Point{Setup: branch.Setup, Context: branch.Context})
}

// readRequest gives the body that the event seq sent for that input, unless it could not be sent again by itself.
func (s *step) readRequest(v engine.View, models engine.Models, take *session.Take, seq int64, input session.Point) error {
	sent, err := v.Sent(seq, take.Model)
	if err != nil {
		return err
	}
	setup, cards := input.Setup, v.Session.Lookup(input.Context)
	base, err := v.Base(setup)
	if err != nil {
		return err
	}
	if base != nil {
		for _, repair := range base.Repairs() {
			s.caveat += repair.Message
		}
	}
	providerID, id, _ := strings.Cut(take.Model, "/")
	p, _ := providers.Find(providerID)
	format, body := foreign.Format(p.Format), []byte(sent.Body)
	rebuilt := slices.ContainsFunc(take.Repairs, func(r session.Repair) bool { return r.Kind == "rebuilt" })
	switch {
	case base != nil && !rebuilt:
		if format, s.betas = base.Format, betasOf(base); len(base.Remote) > 0 { // the provider will not hold that history for good
			change, _ := base.Change(v.Session, setup, v.Runtime.Enabled(setup), cards)
			change.Detach, change.Items = true, engine.Items(v.Session, base.Parts, base.CardIDs, cards)
			whole, err := base.Rewrite(change)
			if body = whole.Body; err != nil {
				return err
			}
		}
	case p.Format == "ollama": // which is read back from Chat Completions
		request, _, err := prompt.Build(setup, v.Runtime.Enabled(setup), cards)
		if err != nil {
			return err
		}
		chat, err := models.Describe("compatible/" + id).Render(request)
		if format, body = foreign.Chat, chat.Body; err != nil {
			return err
		}
	case p.Format == "":
		format = foreign.Chat
	}
	if s.request, err = foreign.Read(format, body); err != nil {
		return fault.New(fault.UnreadableFile, "This step's request cannot be kept as a test: %v.", err)
	}
	return nil
}

// betasOf leaves out the flag of a login, since a test runs with a key.
func betasOf(base *engine.Base) (betas []string) {
	for _, h := range base.Endpoint.Headers {
		for flag := range strings.SplitSeq(h.Value, ",") {
			if flag = strings.TrimSpace(flag); h.Name == betaHeader && betaName().MatchString(flag) && !strings.HasPrefix(flag, "oauth") {
				betas = append(betas, flag)
			}
		}
	}
	return betas
}
