package sdkcheck

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"testing"

	"google.golang.org/genai"

	"glassbox/internal/core/model"
	"glassbox/internal/testkit/double"
)

// standardAlphabet respells Google's placeholder for a signature. It is base64
// in the URL alphabet, which Google's JSON allows and Go's does not.
func standardAlphabet(body []byte) []byte {
	return bytes.ReplaceAll(body, []byte("skip_thought_signature_validator"), []byte("skip/thought/signature/validator"))
}

func relayGemini(t *testing.T, base, id string, body []byte) (r reading, _ error) {
	var request struct {
		GenerationConfig  genai.GenerateContentConfig
		Tools             []*genai.Tool
		SystemInstruction *genai.Content
		Contents          []*genai.Content
	}
	if err := json.Unmarshal(standardAlphabet(body), &request); err != nil {
		return r, err
	}
	config := &request.GenerationConfig
	config.Tools, config.SystemInstruction = request.Tools, request.SystemInstruction
	// With a backend and a key given, the SDK looks for no other credentials.
	// Its default version, v1, lacks the preview models and the -latest names.
	options := genai.HTTPOptions{BaseURL: base, APIVersion: "v1beta"}
	client, err := genai.NewClient(t.Context(), &genai.ClientConfig{Backend: genai.BackendGeminiAPI, APIKey: double.Key, HTTPOptions: options})
	if err != nil {
		return r, err
	}
	for chunk, err := range client.Models.GenerateContentStream(t.Context(), id, request.Contents, config) {
		if err != nil {
			return r, err
		}
		for _, p := range chunk.Candidates[0].Content.Parts {
			r.join(p)
		}
		u := chunk.UsageMetadata
		r.finish = string(chunk.Candidates[0].FinishReason)
		r.prompt, r.read, r.output = int64(u.PromptTokenCount), int64(u.CachedContentTokenCount), int64(u.TotalTokenCount-u.PromptTokenCount)
	}
	return r, nil
}

func (r *reading) join(p *genai.Part) {
	if p.ThoughtSignature != nil {
		r.signatures = append(r.signatures, base64.StdEncoding.EncodeToString(p.ThoughtSignature))
	}
	kind := model.PartText
	if p.Thought {
		kind = model.PartReasoning
	}
	switch last := len(r.parts) - 1; {
	case p.FunctionCall != nil:
		args, _ := json.Marshal(p.FunctionCall.Args) // they were just decoded
		r.call(p.FunctionCall.ID, p.FunctionCall.Name, string(args))
	case last >= 0 && r.parts[last].Kind == kind:
		r.parts[last].Text += p.Text
	default:
		r.add(kind, p.Text)
	}
}
