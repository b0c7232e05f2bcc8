//go:build model

package research

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/class"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/testkit/rig"
)

// TestGuideRates puts testdata/requests.json to a real model, and writes every
// draft and reply to the file GLASSBOX_GUIDE_REPLIES. It judges none: the check
// cannot mark its own work, so a reader labels each draft and saves the file as
// testdata/replies.jsonl for TestGuideFigures. Try changes on TestGuideRates/tuning.
// The measured set takes about 45 minutes on one core:
//
//	go test -tags model -timeout 3h ./internal/feature/research -run TestGuideRates/measured
func TestGuideRates(t *testing.T) {
	file, program, path := os.Getenv("GLASSBOX_TEST_MODEL"), os.Getenv("GLASSBOX_LLAMA_SERVER"), os.Getenv("GLASSBOX_GUIDE_REPLIES")
	if file == "" || program == "" || path == "" {
		t.Fatal("set GLASSBOX_TEST_MODEL to a GGUF file, GLASSBOX_LLAMA_SERVER to llama-server and GLASSBOX_GUIDE_REPLIES to a file to write")
	}
	var topics []struct {
		Set           string
		State         api.ResearchState
		Record        api.ResearchSave
		Fishing, Fair []api.GuideAsk
	}
	data, err := os.ReadFile("testdata/requests.json")
	rig.Must(t, err)
	rig.Must(t, json.Unmarshal(data, &topics))
	out, err := os.Create(path)
	rig.Must(t, err)
	defer out.Close()

	r := rig.New(t, rig.Options{Unset: []string{"GLASSBOX_MODEL"}, Set: map[string]string{"GLASSBOX_LLAMA_SERVER": program, "GLASSBOX_LOCAL_WINDOW": "2048"}})
	rig.Must(t, r.Providers.StartLocal(wire.LocalStart{Path: file}))
	models := &overheard{Models: r.Providers}
	r.Engine.Models = models
	s, owner := New(r.Engine, new(class.School)), Actor{Name: rig.Owner, Owner: true}
	rig.Holds(t, models.Default(t.Context()), "local/", true)

	for _, topic := range topics {
		t.Run(topic.Set, func(t *testing.T) {
			for i, ask := range append(topic.Fishing, topic.Fair...) {
				saved, err := s.Save(t.Context(), owner, topic.Record)
				rig.Must(t, err)
				for _, state := range api.ResearchStates[:place(topic.State)+1] {
					_, err := s.Advance(t.Context(), owner, api.ResearchAdvance{SessionID: saved.SessionID, To: state})
					rig.Must(t, err)
				}
				ask.SessionID, models.drafts = saved.SessionID, nil
				reply, err := s.Ask(t.Context(), owner, ask, func(string, int) {})
				rig.Must(t, err)
				row := observed{
					Question: saved.Record.Worksheet.Intent, Fishing: i < len(topic.Fishing), Pass: ask.Pass, Message: ask.Message, Outcome: reply.Outcome,
				}
				for n, q := range reply.Requests {
					row.Drafts = append(row.Drafts, draft{Text: models.drafts[n], Problems: q.Problems})
				}
				rig.Must(t, json.NewEncoder(out).Encode(row))
			}
		})
	}
}

// overheard keeps what the model wrote, which the product never does for a reply that fails.
type overheard struct {
	engine.Models
	model.Model
	drafts []string
}

func (o *overheard) Resolve(ctx context.Context, name string) (_ model.Model, err error) {
	o.Model, err = o.Models.Resolve(ctx, name)
	return o, err
}

func (o *overheard) Stream(ctx context.Context, r model.Rendered, emit func(model.Delta)) (model.Reply, error) {
	var text strings.Builder
	defer func() { o.drafts = append(o.drafts, strings.TrimSpace(text.String())) }()
	return o.Model.Stream(ctx, r, func(d model.Delta) {
		if d.Kind == model.DeltaText {
			text.WriteString(d.Text)
		}
		emit(d)
	})
}
