package double

import (
	"fmt"
	"slices"
	"strings"
)

type geminiContent struct {
	Role  string       `json:"role"`
	Parts []geminiPart `json:"parts"`
}

type geminiPart struct {
	Text     *string         `json:"text,omitempty"`
	Thought  bool            `json:"thought,omitempty"`
	Call     *geminiFunction `json:"functionCall,omitempty"`
	Response *struct {
		ID       string `json:"id"`
		Name     string `json:"name"`
		Response object `json:"response"`
	} `json:"functionResponse,omitempty"`
	Picture *struct {
		MediaType string `json:"mimeType"`
		Data      string `json:"data"`
	} `json:"inlineData,omitempty"`
	Signature string `json:"thoughtSignature,omitempty"`
}

type geminiFunction struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Args object `json:"args"`
}

func (p geminiPart) isCall() bool { return p.Call != nil }

func (p geminiPart) isResponse() bool { return p.Response != nil }

var standardBase64 = strings.NewReplacer("-", "+", "_", "/").Replace

// isPlaceholder takes either alphabet of base64, as Google's JSON does.
func isPlaceholder(signature string) bool {
	return strings.ReplaceAll(signature, "/", "_") == "skip_thought_signature_validator"
}

// signed returns the part with a signature that fits only this part and model.
func (p geminiPart) signed(model string) geminiPart {
	if p.isCall() {
		p.Signature = stamp("gemini", model, p.Call)
	} else {
		p.Signature = stamp("gemini", model, p.Thought, p.Text)
	}
	return p
}

func (c *geminiCall) checkContents() *refusal {
	contents := c.request.Contents
	if len(contents) == 0 {
		return invalid("contents is not specified")
	}
	// The current turn starts at the last user message that is not results.
	current := 0
	for i, m := range contents {
		if m.Role == "user" && !slices.ContainsFunc(m.Parts, geminiPart.isResponse) {
			current = i
		}
	}
	var open []geminiPart
	for i, m := range contents {
		if no := c.checkParts(fmt.Sprintf("contents[%d]", i), m); no != nil {
			return no
		}
		if no := checkGeminiResponses(open, m); no != nil {
			return no
		}
		open = slices.DeleteFunc(slices.Clone(m.Parts), func(p geminiPart) bool { return !p.isCall() })
		switch {
		case m.Role != "user" && m.Role != "model":
			return invalid("Please use a valid role: user, model.")
		case len(open) > 0 && (m.Role != "model" || i == 0 || contents[i-1].Role != "user"):
			return invalid("Please ensure that function call turn comes immediately after a user turn or after a function response turn.")
		case i == 0 && m.Role != "user":
			return invalid("Please ensure that multiturn requests start with a user turn.")
		case len(open) > 0 && i > current && open[0].Signature == "":
			return invalid("Function call is missing a thought_signature in functionCall parts. Function call `%s`, position %d.", open[0].Call.Name, i+1)
		}
	}
	if contents[len(contents)-1].Role != "user" {
		return invalid("Requests ending with a model turn are not supported.")
	}
	return nil
}

func checkGeminiResponses(calls []geminiPart, m geminiContent) *refusal {
	responses := slices.DeleteFunc(slices.Clone(m.Parts), func(p geminiPart) bool { return !p.isResponse() })
	switch {
	case len(responses) > 0 && (len(calls) == 0 || m.Role != "user"):
		return invalid("Please ensure that function response turn comes immediately after a function call turn.")
	case len(responses) != len(calls):
		return invalid("Please ensure that the number of function response parts is equal to the number of function call parts of the function call turn.")
	case len(responses) > 0 && len(responses) < len(m.Parts):
		// Google's own refusal of such a turn reads like this.
		return invalid("Requests ending with a model turn are not supported. (A turn mixes function responses with other parts.)")
	}
	for i, p := range responses {
		if r, call := p.Response, calls[i].Call; r.ID != call.ID || r.Name != call.Name || r.Response == nil {
			return invalid("A function response needs a response, and the id and name of its call (%s, %s).", call.ID, call.Name)
		}
	}
	return nil
}

func (c *geminiCall) checkParts(at string, m geminiContent) *refusal {
	if len(m.Parts) == 0 {
		return invalid("%s.parts: contents.parts must not be empty.", at)
	}
	for i, p := range m.Parts {
		// Google's own SDK leaves out empty arguments, and the empty text of a signed part.
		if p.isCall() && p.Call.Args == nil {
			p.Call.Args = object{}
		} else if !p.isCall() && p.Text == nil && p.Signature != "" {
			p.Text = new("")
		}
		kinds := slices.DeleteFunc([]bool{p.Text != nil, p.isCall(), p.isResponse(), p.Picture != nil}, func(set bool) bool { return !set })
		switch {
		case len(kinds) != 1 || p.Text != nil && *p.Text == "" && p.Signature == "":
			return invalid("%s.parts[%d].data: required oneof field 'data' must have one initialized field", at, i)
		case p.isCall() && p.Call.Name == "":
			return invalid("%s.parts[%d].function_call.name: Name cannot be empty.", at, i)
		case p.Signature != "" && !isPlaceholder(p.Signature) && standardBase64(p.Signature) != p.signed(c.model).Signature:
			return invalid("Corrupted thought signature.")
		}
		if p.Picture != nil {
			if no := c.gallery.hang(p.Picture.MediaType, &p.Picture.Data, 0, 20_000_000); no != nil {
				return no
			}
		}
		c.prompt.add([]any{m.Role, p}, true)
	}
	return nil
}
