package tool

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/session"
)

// MaxText is how many bytes of text a result may hold. It leaves room, below
// 30,000, for a mark that says what was cut and how to read on.
const MaxText = 29_000

// Describe reads an embedded JSON file with a tool's description and schema.
// It panics if the file is malformed.
func Describe(name string, description []byte) session.ToolDef {
	def := session.ToolDef{Name: name}
	var compact bytes.Buffer
	err := json.Compact(&compact, description)
	if err == nil {
		err = json.Unmarshal(compact.Bytes(), &def)
	}
	if err != nil {
		panic(fmt.Errorf("description of %s: %w", name, err))
	}
	return def
}

// Typed makes a tool of a function, which is given checked arguments.
func Typed[Args any](def session.ToolDef, run func(context.Context, Args, *session.Facts) (string, error)) Tool {
	return TypedCall(def, func(ctx context.Context, args Args, call Call) (string, error) { return run(ctx, args, call.Facts) })
}

// TypedCall is Typed for a function that needs more of the call than its facts.
func TypedCall[Args any](def session.ToolDef, run func(context.Context, Args, Call) (string, error)) Tool {
	return typed[Args]{def, run}
}

type typed[Args any] struct {
	def session.ToolDef
	run func(context.Context, Args, Call) (string, error)
}

func (t typed[Args]) Def() session.ToolDef { return t.def }

func (t typed[Args]) Run(ctx context.Context, call Call) (string, error) {
	args, err := Parse[Args](t.def, call.Args)
	if err != nil {
		return "", err
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	return t.run(ctx, args, call)
}

// Parse checks arguments as Check does, and decodes them.
func Parse[Args any](def session.ToolDef, raw json.RawMessage) (Args, error) {
	var args Args
	if err := Check(def, raw); err != nil || len(bytes.TrimSpace(raw)) == 0 {
		return args, err
	}
	if json.Unmarshal(raw, &args) == nil {
		return args, nil
	}
	// 5.0 is an integer to a schema but not to Go. Written again, it is 5.
	var loose any
	_ = json.Unmarshal(raw, &loose)
	raw, _ = json.Marshal(loose)
	if err := json.Unmarshal(raw, &args); err != nil {
		return args, fmt.Errorf("an argument of %s is out of range: %w", def.Name, err)
	}
	return args, nil
}

// Page returns the part of text that starts at a byte offset and fits in a
// result. If more follows, a mark gives the next value for an "offset" argument.
func Page(ctx context.Context, text string, offset int) (string, error) {
	if offset < 0 || offset > len(text) {
		return "", fmt.Errorf("offset %d is outside the text, which has %d bytes", offset, len(text))
	}
	offset = len(clip.Head(text, offset))
	return secret.Fit(MaxText, func(room int) string { return page(secret.From(ctx), text, offset, room) }), nil
}

func page(m *secret.Masker, text string, offset, room int) string {
	part := clip.Head(text[offset:], room)
	if offset+len(part) == len(text) {
		return m.Part(text, offset, len(text))
	}
	if end := strings.LastIndexByte(part, '\n'); end > room/2 {
		part = part[:end+1]
	}
	next := offset + len(part)
	return fmt.Sprintf("%s\n[Cut at byte %d of %d. Read on with offset=%d.]", m.Part(text, offset, next), next, len(text), next)
}
