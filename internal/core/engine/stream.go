package engine

import (
	"slices"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/wire"
)

// stream is what a running model call has said so far, kept for whoever joins late.
type stream struct {
	chunks []wire.Message
	// waiting is the announced retry, which is due at retryAt.
	waiting *wire.StepWaiting
	retryAt time.Time
}

// add records a delta and returns the message that tells of it.
func (st *stream) add(d model.Delta) wire.Message {
	var chunk wire.Chunk
	switch d.Kind {
	case model.DeltaRetry:
		f := fault.From(d.Err)
		st.waiting = &wire.StepWaiting{Code: f.Code, Reason: f.Message, WaitMs: d.Wait.Milliseconds(), Attempt: d.Attempt, Attempts: d.Attempts}
		st.retryAt = time.Now().Add(d.Wait)
		return *st.waiting
	case model.DeltaQueued:
		queued := wire.StepWaiting{Code: fault.Queued, Reason: d.Text, Place: d.Place, WaitMs: d.Wait.Milliseconds()}
		if st.waiting, st.retryAt = &queued, time.Now().Add(d.Wait); d.Text == "" {
			st.waiting = nil
		}
		return queued
	case model.DeltaText:
		chunk = wire.Chunk{Type: wire.ChunkText, TextDelta: d.Text}
	case model.DeltaReasoning:
		chunk = wire.Chunk{Type: wire.ChunkReasoning, Text: d.Text, ReplacesText: d.ReplacesText}
	case model.DeltaCall:
		chunk = wire.Chunk{Type: wire.ChunkToolCall, ToolName: d.ToolName, Args: wire.JSONOrString(d.Text)}
	case model.DeltaRaw:
		chunk = wire.Chunk{Type: wire.ChunkRaw, RawValue: wire.JSONOrString(d.Text)}
	}
	var message wire.Message = wire.StepChunk{Chunk: chunk}
	st.chunks, st.waiting = append(st.chunks, message), nil
	return message
}

func (st *stream) replay() []wire.Message {
	messages := slices.Clip(st.chunks)
	if st.waiting != nil {
		waiting := *st.waiting
		waiting.WaitMs = max(0, time.Until(st.retryAt).Milliseconds())
		messages = append(messages, waiting)
	}
	return messages
}
