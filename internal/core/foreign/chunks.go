package foreign

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"glassbox/internal/core/model"
)

// joint is a run of texts that were made one. After end, the joined source is shorter than the body by lost.
type joint struct{ end, lost int }

// joinChunks makes one text of each run of the model's, in a Gemini request. Google's SDKs send a streamed
// answer back as it came, with a part or a whole message for each chunk, and it must still match its card.
func joinChunks(source string) (joined string, joints []joint) {
	top := gjson.Parse(source)
	if inner := top.Get("request"); inner.IsObject() {
		top = inner
	}
	var out strings.Builder
	var run []gjson.Result
	copied, runShape := 0, ""
	endRun := func() {
		if len(run) > 1 {
			out.WriteString(source[copied : run[0].Index+1])
			for _, text := range run {
				out.WriteString(text.Raw[1 : len(text.Raw)-1])
			}
			last := run[len(run)-1]
			copied = last.Index + len(last.Raw) - 1
			joints = append(joints, joint{out.Len(), copied - out.Len()})
		}
		run = nil
	}
	top.Get("contents").ForEach(func(_, message gjson.Result) bool {
		parts, keys := message.Get("parts"), keysOf(message)
		if message.Get("role").Str != "model" || !parts.IsArray() || keys != "role parts " && keys != "parts role " {
			endRun()
			return true
		}
		parts.ForEach(func(_, part gjson.Result) bool {
			// What lies between two texts can be cut only if both are written alike.
			text, own := part.Get("text"), keysOf(part)
			shape := keys + own + part.Get("thought").Raw
			if text.Type != gjson.String || !slices.Contains([]string{"text ", "text thought ", "thought text "}, own) {
				endRun()
				return true
			} else if shape != runShape {
				endRun()
			}
			run, runShape = append(run, text), shape
			return true
		})
		return true
	})
	if endRun(); joints == nil {
		return source, nil
	}
	return out.String() + source[copied:], joints
}

func keysOf(object gjson.Result) (keys string) {
	if object.IsObject() {
		object.ForEach(func(key, _ gjson.Result) bool {
			keys += key.Str + " "
			return len(keys) < 32
		})
	}
	return keys
}

// inBody moves spans of the joined source to their places in the body.
func inBody(spans []model.Span, joints []joint) {
	lost := 0
	for i := range spans {
		for _, at := range []*int{&spans[i].Start, &spans[i].End} {
			for ; len(joints) > 0 && joints[0].end <= *at; joints = joints[1:] {
				lost = joints[0].lost
			}
			*at += lost
		}
	}
}
