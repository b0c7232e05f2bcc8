package double

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// responsesItem is an input item of any type. responsesFields says which fields each type may have.
type responsesItem struct {
	Type      string           `json:"type,omitempty"`
	ID        string           `json:"id,omitempty"`
	Role      string           `json:"role,omitempty"`
	Phase     string           `json:"phase,omitempty"`
	Status    string           `json:"status,omitempty"`
	Content   json.RawMessage  `json:"content,omitempty"`
	Summary   []responsesText  `json:"summary,omitzero"`
	Encrypted string           `json:"encrypted_content,omitempty"`
	CallID    string           `json:"call_id,omitempty"`
	Name      string           `json:"name,omitempty"`
	Arguments *string          `json:"arguments,omitempty"`
	Output    *responsesOutput `json:"output,omitempty"`
	Input     *string          `json:"input,omitempty"`
	Codex     object           `json:"internal_chat_message_metadata_passthrough,omitempty"`
	Reasoning object           `json:"reasoning,omitempty"`
	Namespace string           `json:"namespace,omitempty"`
	Tools     []responsesTool  `json:"tools,omitempty"`
}

// responsesInput is a list of items, or a string that stands for one message.
type responsesInput []responsesItem

func (in *responsesInput) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*in = responsesInput{{Role: "user", Content: slices.Clone(data)}}
		return nil
	}
	return strict(data, (*[]responsesItem)(in))
}

// responsesOutput is a tool's result: a string, or a list of parts.
type responsesOutput struct{ json.RawMessage }

func (o *responsesOutput) UnmarshalJSON(data []byte) error {
	if o.RawMessage = slices.Clone(data); data[0] == '"' {
		return nil
	}
	var parts []responsesPart
	if err := strict(data, &parts); err != nil {
		return err
	}
	if slices.ContainsFunc(parts, func(p responsesPart) bool { return !strings.HasPrefix(p.Type, "input_") }) {
		return errors.New("a tool's output may hold only parts of input")
	}
	return nil
}

type responsesPart struct {
	responsesText
	Annotations []object `json:"annotations"`
	Logprobs    []object `json:"logprobs"`
	Detail      string   `json:"detail"`
	ImageURL    string   `json:"image_url"`
}

type responsesText struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

var responsesFields = map[string]struct{ idPrefix, required, optional string }{
	"message":                 {"msg_", "role content", "phase status"},
	"reasoning":               {"rs_", "id summary", "encrypted_content status content"},
	"function_call":           {"fc_", "call_id name arguments", "status namespace"},
	"custom_tool_call":        {"ctc_", "call_id name input", "status namespace"},
	"custom_tool_call_output": {"ctco_", "call_id output", "name"},
	"configuration_update":    {"cnfu_", "reasoning", ""},
	"additional_tools":        {"at_", "role tools", ""},
	"function_call_output":    {"fco_", "call_id output", "status"},
}

func (c *responsesCall) checkInput() *refusal {
	input := c.request.Input
	ids, calls := map[string]bool{}, map[string]string{}
	var open []string
	for i, item := range input {
		at := fmt.Sprintf("input[%d]", i)
		item.Type = cmp.Or(item.Type, "message")
		if no := item.checkShape(at); no != nil {
			return no
		}
		// An id ends with that of the reasoning that led to it, if any did.
		_, reasoning, paired := strings.Cut(item.ID, "_after_")
		result := strings.HasSuffix(item.Type, "_output")
		var no *refusal
		var seen any = item
		switch k := slices.Index(open, item.CallID); {
		case ids[item.ID]:
			no = invalid("Duplicate item found with id %s. Remove duplicate items from your input and try again.", item.ID)
		case paired && !ids[reasoning]:
			no = invalid("Item '%s' of type '%s' was provided without its required 'reasoning' item: '%s'.", item.ID, item.Type, reasoning)
		case item.Type == "reasoning":
			no, seen = c.checkReasoning(item, input[i+1:]), []any{item.ID, item.Summary}
		case item.Type == "message":
			seen, no = c.checkMessage(at, item)
		case item.Type == "configuration_update":
		case item.Type == "additional_tools":
			no = c.checkTools(item.Tools)
		case len(item.CallID) > 64:
			no = invalid("Invalid '%s.call_id': string too long. Expected a string with maximum length 64.", at)
		case result && (k < 0 || calls[item.CallID]+"_output" != item.Type):
			no = invalid("No tool call found for function call output with call_id %s.", item.CallID)
		case result:
			open = slices.Delete(open, k, k+1)
		case calls[item.CallID] != "":
			no = invalid("Invalid '%s.call_id': duplicate call id %s.", at, item.CallID)
		case !isToolName(item.Name):
			no = invalid("Invalid '%s.name': string does not match pattern '^[a-zA-Z0-9_-]+$'.", at)
		default:
			calls[item.CallID], open = item.Type, append(open, item.CallID)
		}
		if no != nil {
			return no
		}
		ids[item.ID] = item.ID != ""
		if c.prompt.add(seen, false); item.Role == "user" || result && len(open) == 0 {
			c.stops = append(c.stops, c.prompt.end())
		}
	}
	switch {
	case len(open) > 0:
		return invalid("No tool output found for function call %s.", open[0])
	case len(input) == 0:
		return invalid("Missing required parameter: 'input'.")
	}
	return nil
}

func (item responsesItem) checkShape(at string) *refusal {
	shape, known := responsesFields[item.Type]
	if !known {
		return invalid("Invalid value for '%s.type': %q", at, item.Type)
	}
	var given map[string]json.RawMessage
	_ = json.Unmarshal(encode(item), &given) // it was just encoded
	for _, field := range strings.Fields(shape.required) {
		if given[field] == nil {
			return invalid("Missing required parameter: '%s.%s'.", at, field)
		}
	}
	for _, field := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(strings.Fields("type id internal_chat_message_metadata_passthrough "+shape.required+" "+shape.optional), field) {
			return invalid("Unknown parameter: '%s.%s'.", at, field)
		}
	}
	if item.ID != "" && !strings.HasPrefix(item.ID, shape.idPrefix) {
		return invalid("Invalid '%s.id': '%s'. Expected an ID that begins with '%s'.", at, item.ID, shape.idPrefix)
	}
	return nil
}

// encryptedFor stands for encrypted reasoning, which only its own model can read back, under its own id.
func encryptedFor(model, id string) string { return "gAAAAA" + stamp("responses", model, id) }

func (c *responsesCall) checkReasoning(item responsesItem, rest []responsesItem) *refusal {
	switch {
	case item.Encrypted == "" && !c.request.stores():
		no := invalid("Item with id '%s' not found. Items are not persisted when `store` is set to false.", item.ID)
		no.status = http.StatusNotFound
		return no
	case item.Encrypted != "" && item.Encrypted != encryptedFor(c.request.Model, item.ID):
		return invalid("The encrypted content for item %s could not be verified.", item.ID)
	case len(rest) == 0 || !strings.HasSuffix(rest[0].ID, "_0_after_"+item.ID):
		return invalid("Item '%s' of type 'reasoning' was provided without its required following item.", item.ID)
	}
	return nil
}

// checkMessage also returns the message as the model would see it.
func (c *responsesCall) checkMessage(at string, item responsesItem) (seen []any, _ *refusal) {
	switch assistant := item.Role == "assistant"; {
	case !slices.Contains([]string{"user", "assistant", "system", "developer"}, item.Role):
		return nil, invalid("Invalid value for '%s.role': %q", at, item.Role)
	case item.Phase != "" && (!assistant || item.Phase != "commentary" && item.Phase != "final_answer"):
		return nil, invalid("Invalid value for '%s.phase': %q", at, item.Phase)
	case item.Content[0] == '"':
		return []any{item.Role, item.Phase, item.Content}, nil
	}
	var parts []responsesPart
	if err := strict(item.Content, &parts); err != nil {
		return nil, invalid("Invalid '%s.content': %v", at, err)
	}
	seen = []any{item.Role, item.Phase}
	for _, p := range parts {
		switch assistant := item.Role == "assistant"; {
		case assistant && p.Type == "output_text", !assistant && p.Type == "input_text":
			seen = append(seen, p.Text)
		case !assistant && p.Type == "input_image":
			mediaType, data, _ := strings.Cut(strings.TrimPrefix(p.ImageURL, "data:"), ";base64,")
			if no := c.gallery.hang(mediaType, &data, 500, 50<<20); no != nil {
				return nil, no
			}
			seen = append(seen, data)
		default:
			return nil, invalid("Invalid value for '%s.content': %q is not supported in a message of role %s.", at, p.Type, item.Role)
		}
	}
	return seen, nil
}
