package guide

import (
	"context"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func askGuide(t *testing.T, r *rig.Rig, name string, replies ...double.Reply) (api.GuideReply, error) {
	r.Double.Queue(replies...)
	m, err := r.Providers.Resolve(t.Context(), name)
	rig.Must(t, err)
	return Run(t.Context(), m, ForPass(aRecord(), Chat, "Help"), Hooks{
		Progress: func(string, int) {}, Redact: strings.Clone, Note: func(context.Context, *api.GuideRequest) error { return nil },
	})
}

const question = "Where could you look?"

func TestAStudentNeverReadsTheModelsReasoning(t *testing.T) {
	r := rig.New(t, rig.Options{})
	for text, outcome := range map[string]string{
		"<think>Could it be 1789?</think>":                     "passed",
		"Could it be 1789?\n</think>\n\n":                      "passed",
		strings.Repeat("Could it be 1789? ", 200) + "</think>": "passed",
		"Could it be 1789 </think> ":                           "rewritten",
	} {
		r.Double.Reset()
		got, err := askGuide(t, r, rig.Chat, double.Reply{Text: text + question}, double.Reply{Text: question})
		rig.Equal(t, []any{got.Reply, got.Outcome, err}, []any{question, outcome, nil})
	}
}

func TestARefusedReplyIsNeitherShownNorAskedForAgain(t *testing.T) {
	r := rig.New(t, rig.Options{})
	got, err := askGuide(t, r, rig.Claude, double.Reply{Text: question, Refusal: "No."})
	rig.Equal(t, []any{got.Reply, fault.From(err).Code, len(r.Double.Requests())}, []any{"", fault.ReplyRefused, 1})
}

func TestTheGuideAnswersOnAnAccountWithoutSummaries(t *testing.T) {
	r := rig.New(t, rig.Options{})
	r.Double.Configure(double.Options{Unverified: true})
	got, err := askGuide(t, r, "openai/"+double.GPTModel, double.Reply{Text: question})
	rig.Equal(t, []any{got.Reply, err}, []any{question, nil})
}
