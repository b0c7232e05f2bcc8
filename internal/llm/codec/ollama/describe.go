package ollama

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
)

// usualWindow bounds the window unless one was chosen, because Ollama sets memory aside for all of it.
const usualWindow = 16_384

// oldest is the first version that obeys truncate and shift. Earlier ones ignore both.
var oldest = []int{0, 12, 6}

type description struct {
	Capabilities abilities
	Details      *struct{ Family string }
	// Facts has keys that start with the model's architecture.
	Facts    map[string]any `json:"model_info"`
	Thinking struct{ Values []any }
	System   string
	Messages []json.RawMessage
	Remote   string `json:"remote_host"`
}

// Describe refuses an Ollama that would drop context, and fills in what the
// model can do. A window that is already set is kept, up to the model's own:
// Ollama lowers a larger one without a word.
func (format) Describe(ctx context.Context, t model.Target) (model.Target, error) {
	known, err := checkVersion(ctx, t)
	if err != nil {
		return t, err
	}
	var d description
	question := struct {
		Model string `json:"model"`
	}{t.ID}
	err = t.Ask(ctx, at(t, "/api/show"), question, &d, func() bool { return d.Details != nil })
	switch {
	case fault.Is(err, fault.UnknownModel):
		return t, fault.New(fault.UnknownModel, "Ollama has no model named %q. Check the spelling, or download it with ollama pull.", t.ID).Because(err)
	case err != nil:
		return t, err
	case d.Capabilities.lacks("completion"):
		return t, fault.New(fault.UnknownModel, "Ollama's model %q is not made for chat. Choose another model.", t.ID)
	}

	info := &t.Info
	info.Window = cmp.Or(info.Window, usualWindow)
	if own, _ := d.Facts[fmt.Sprint(d.Facts["general.architecture"], ".context_length")].(float64); own >= 1 {
		info.Window = int(min(float64(info.Window), own))
	}
	info.NoTools, info.Images = d.Capabilities.lacks("tools"), d.Capabilities.has("vision")
	info.MaxTemperature, info.NoCallIDs = cmp.Or(info.MaxTemperature, 2), true
	t.Options.Thinking, info.Efforts = "", nil
	if d.Capabilities.has("thinking") {
		t.Options.Thinking, info.Efforts = model.ThinkingAdaptive, d.efforts()
	}
	info.Notice = strings.TrimSpace(info.Notice + d.notices(known))
	return t, nil
}

// efforts gives "none" for switching reasoning off. Where Ollama does not say,
// gpt-oss has levels and no switch, and the rest have only the switch.
func (d description) efforts() []string {
	values := d.Thinking.Values
	switch {
	case len(values) > 0:
	case d.Details.Family == "gptoss":
		values = []any{"low", "medium", "high"}
	default:
		values = []any{false}
	}
	return model.Efforts(func(e string) bool {
		return slices.ContainsFunc(values, func(v any) bool { return v == e || v == false && e == "none" })
	})
}

// notices tell of what the request's bytes cannot show.
func (d description) notices(knownVersion bool) (all string) {
	if !knownVersion {
		all += " This Ollama does not give its version. If it is older than 0.12.6, it drops old messages without saying so."
	}
	if d.Remote != "" {
		all += " Ollama sends this model's requests on to another computer."
	}
	if d.System != "" {
		all += " Ollama gives this model instructions of its own when yours are empty."
	}
	if len(d.Messages) > 0 {
		all += " Ollama puts this model's own example messages in front of every request."
	}
	return all
}

// checkVersion lets a build from source through, which calls itself 0.0.0.
func checkVersion(ctx context.Context, t model.Target) (known bool, err error) {
	body, err := t.Get(ctx, at(t, "/api/version"))
	if err != nil {
		return false, err
	}
	var answer struct{ Version string }
	v := make([]int, 3)
	_ = json.Unmarshal(body, &answer)                                  // what cannot be read stays unknown
	_, _ = fmt.Sscanf(answer.Version, "%d.%d.%d", &v[0], &v[1], &v[2]) // likewise
	if known = slices.Max(v) > 0; known && slices.Compare(v, oldest) < 0 {
		return true, fault.New(fault.ModelNotReady, "Ollama %d.%d.%d drops old messages without saying so, and cannot be told not to. Update it to 0.12.6 or later.", v[0], v[1], v[2])
	}
	return known, nil
}
