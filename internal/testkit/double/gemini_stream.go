package double

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
)

// stamp stands for something that only the provider can make, about these values alone.
func stamp(values ...any) string {
	sum := sha256.Sum256(encode(values))
	return base64.StdEncoding.EncodeToString(sum[:18])
}

// stream signs the first call, or else an empty last part. A broken call never
// reaches the client: it ends the reply, as at Google.
func (c *geminiCall) stream(out *events, reply Reply, serial int) {
	thoughts := len(reply.Reasoning) / 4
	usage := object{"promptTokenCount": tokens(c.prompt.end().size)}
	send := func(p geminiPart, finish string) {
		candidate := object{"content": geminiContent{"model", []geminiPart{p}}, "index": 0}
		if finish != "" {
			candidate["finishReason"] = finish
		}
		if finish == "SAFETY" {
			candidate["finishMessage"] = reply.Refusal
		}
		out.send("", object{"candidates": []object{candidate}, "usageMetadata": usage, "modelVersion": c.model, "responseId": fmt.Sprintf("r%06d", serial)})
	}

	if c.request.Config.Thinking.Include {
		for _, piece := range pieces(reply.Reasoning) {
			send(geminiPart{Text: &piece, Thought: true}, "")
		}
	}
	if reply.Redacted {
		send(geminiPart{Text: new(""), Thought: true}.signed(c.model), "")
	}
	out.words(reply.Text, func(piece string) { send(geminiPart{Text: &piece}, "") })
	last, finish := geminiPart{Text: new("")}.signed(c.model), reply.finish("STOP", "STOP", "MAX_TOKENS", "SAFETY")
	for i, call := range reply.Calls {
		p := geminiPart{Call: &geminiFunction{ID: cmp.Or(call.ID, fmt.Sprintf("g%06d%d", serial, i)), Name: call.Name}}
		if strict([]byte(cmp.Or(call.Args, "{}")), &p.Call.Args) != nil {
			finish = reply.finish("", "MALFORMED_FUNCTION_CALL", "MAX_TOKENS", "SAFETY")
			break
		}
		if i == 0 {
			p, last.Signature = p.signed(c.model), ""
		}
		send(p, "")
	}

	if read, _ := c.server.useCache(c.model, c.prompt, 4096); read > 0 {
		usage["cachedContentTokenCount"] = read
	}
	usage["candidatesTokenCount"], usage["thoughtsTokenCount"] = reply.tokens()-thoughts, thoughts
	usage["totalTokenCount"] = tokens(c.prompt.end().size) + reply.tokens()
	switch {
	case reply.Error != "":
		out.send("", c.errorBody(&refusal{status: http.StatusServiceUnavailable, message: reply.Error}))
	case !reply.Cut:
		send(last, finish)
	}
}
