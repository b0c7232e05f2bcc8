package recorded

import (
	"bytes"
	"context"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/providers"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/foreign"
	"glassbox/internal/core/model"
	"glassbox/internal/llm/codec/chat"
)

// The tapes are recorded from llama.cpp's server, with this window and this limit on a reply.
const (
	providerID = "llamacpp"
	window     = 2048
	maxOutput  = 64
)

// Live gives the model as a server at that address has it. It writes the very requests that the tapes hold.
func Live(id, baseURL string) model.Model {
	return model.New(chat.Format, model.Target{
		Provider: providerID, Label: "The recorded model", ID: id, BaseURL: baseURL,
		Info: model.Info{Name: model.RecordingPrefix + id, Window: window, MaxOutput: maxOutput, MaxTemperature: 2, Price: &model.Price{}},
	})
}

// Models adds the recording to the live models. It passes by whatever limits those, since it costs nothing
// and is sent nothing: a class's own instructions would make the request one that was never recorded.
type Models struct{ engine.Models }

// Check implements engine.Models.
func (m Models) Check(name string) error {
	switch {
	case !model.IsRecording(name):
		return m.Models.Check(name)
	case name != Name():
		return fault.New(fault.UnknownModel, "This Glassbox does not have %.100s. Start the lesson again, or choose a model.", name)
	}
	return nil
}

// Describe implements engine.Models.
func (m Models) Describe(name string) model.Model {
	id, ok := strings.CutPrefix(name, model.RecordingPrefix)
	if !ok {
		return m.Models.Describe(name)
	}
	usual, _ := providers.Find(providerID)
	return player{Model: Live(id, usual.URL)}
}

// Resolve implements engine.Models.
func (m Models) Resolve(ctx context.Context, name string) (model.Model, error) {
	if !model.IsRecording(name) {
		return m.Models.Resolve(ctx, name)
	} else if err := m.Check(name); err != nil {
		return nil, err
	}
	return m.Describe(name), nil
}

// player renders as the recorded model did, and calls nothing.
type player struct {
	model.Model
	// reply is nil until it is cued.
	reply *foreign.Reply
}

var errOffTape = fault.New(fault.OffTape, "The recording has no answer to this request, and Glassbox never makes one up. Put the cards back to go on. Your own words and other changes need a live model.")

// Cue implements model.Recording.
func (p player) Cue(r model.Rendered, take int) (model.Model, error) {
	reel, err := load()
	if err != nil {
		return nil, err
	}
	request, err := foreign.Read(foreign.Chat, r.Body)
	if err != nil {
		return nil, err
	}
	takes, err := reel.Takes(request)
	if err != nil {
		return nil, err
	} else if len(takes) == 0 {
		return nil, errOffTape
	}
	p.reply, err = foreign.ReadReply(foreign.Chat, reel.calls[takes[take%len(takes)]].Reply)
	return p, err
}

func (p player) Stream(_ context.Context, _ model.Rendered, emit func(model.Delta)) (model.Reply, error) {
	if p.reply == nil {
		return model.Reply{}, model.NeedsLive("This", p.Info().Name)
	}
	return model.ReadStream(p.Model, bytes.NewReader(p.reply.Encode(true)), emit)
}
