package sdkcheck

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	claudeoption "github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"google.golang.org/genai"

	"glassbox/internal/testkit/double"
)

type setup struct {
	base, instructions, task string
	client                   *http.Client
	stream                   bool
}

// An agent keeps its own history, as its SDK's examples do. It adds the results of its last calls, and asks the model.
type agent func(results []string) (turn, error)

// turn is a reply's text, and the paths that it asks the tool to read.
type turn struct {
	text  string
	paths []string
}

func (t *turn) read(arguments []byte) {
	var args struct{ Path string }
	_ = json.Unmarshal(arguments, &args) // the test then finds the wrong path
	t.paths = append(t.paths, args.Path)
}

var (
	agents = map[string]func(*testing.T, setup) agent{"anthropic": messagesAgent, "chat": chatAgent, "responses": responsesAgent, "gemini": geminiAgent}

	readProperties = map[string]any{"path": map[string]any{"type": "string"}}
	readSchema     = map[string]any{"type": "object", "properties": readProperties}
)

func messagesAgent(t *testing.T, s setup) agent {
	service := anthropic.NewMessageService(claudeoption.WithBaseURL(s.base), claudeoption.WithAPIKey(double.Key), claudeoption.WithMaxRetries(0), claudeoption.WithHTTPClient(s.client))
	params := anthropic.MessageNewParams{
		Model: double.ClaudeModel, MaxTokens: 4000, System: []anthropic.TextBlockParam{{Text: s.instructions}},
		Tools:    []anthropic.ToolUnionParam{anthropic.ToolUnionParamOfTool(anthropic.ToolInputSchemaParam{Properties: readProperties}, "read")},
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(s.task))},
	}
	var ids []string
	return func(results []string) (said turn, err error) {
		for i, result := range results {
			params.Messages = append(params.Messages, anthropic.NewUserMessage(anthropic.NewToolResultBlock(ids[i], result, false)))
		}
		m := new(anthropic.Message)
		if s.stream {
			stream := service.NewStreaming(t.Context(), params)
			defer stream.Close()
			for err == nil && stream.Next() {
				err = m.Accumulate(stream.Current())
			}
			err = errors.Join(err, stream.Err())
		} else {
			m, err = service.New(t.Context(), params)
		}
		if err != nil {
			return said, err
		}
		params.Messages, ids = append(params.Messages, m.ToParam()), nil
		for _, b := range m.Content {
			if said.text += b.Text; b.Type == "tool_use" {
				said.read(b.Input)
				ids = append(ids, b.ID)
			}
		}
		return said, nil
	}
}

func chatAgent(t *testing.T, s setup) agent {
	service := openai.NewChatCompletionService(append(openaiOptions(s.base+"/v1"), option.WithHTTPClient(s.client))...)
	params := openai.ChatCompletionNewParams{
		Model:    double.ChatModel,
		Tools:    []openai.ChatCompletionToolUnionParam{openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{Name: "read", Parameters: readSchema})},
		Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(s.instructions), openai.UserMessage(s.task)},
	}
	var last openai.ChatCompletionMessage
	return func(results []string) (said turn, err error) {
		for i, result := range results {
			params.Messages = append(params.Messages, openai.ToolMessage(result, last.ToolCalls[i].ID))
		}
		var all openai.ChatCompletionAccumulator
		completion := &all.ChatCompletion
		if s.stream {
			stream := service.NewStreaming(t.Context(), params)
			defer stream.Close()
			for stream.Next() {
				if !all.AddChunk(stream.Current()) {
					return said, errors.New("the SDK could not join a chunk to the rest")
				}
			}
			err = stream.Err()
		} else {
			completion, err = service.New(t.Context(), params)
		}
		if err != nil {
			return said, err
		}
		last = completion.Choices[0].Message
		params.Messages, said.text = append(params.Messages, last.ToParam()), last.Content
		for _, call := range last.ToolCalls {
			said.read([]byte(call.Function.Arguments))
		}
		return said, nil
	}
}

func responsesAgent(t *testing.T, s setup) agent {
	service := responses.NewResponseService(append(openaiOptions(s.base+"/v1"), option.WithHTTPClient(s.client))...)
	params := responses.ResponseNewParams{
		Model: double.GPTModel, Instructions: openai.String(s.instructions), Store: openai.Bool(false),
		Include: []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent},
		Tools:   []responses.ToolUnionParam{responses.ToolParamOfFunction("read", readSchema, false)},
	}
	input := &params.Input.OfInputItemList
	add := func(item []byte) {
		*input = append(*input, param.Override[responses.ResponseInputItemUnionParam](json.RawMessage(item)))
	}
	*input = append(*input, responses.ResponseInputItemParamOfMessage(s.task, responses.EasyInputMessageRoleUser))
	var ids []string
	return func(results []string) (said turn, err error) {
		for i, result := range results {
			item, _ := json.Marshal(map[string]string{"type": "function_call_output", "call_id": ids[i], "output": result})
			add(item)
		}
		last := new(responses.Response)
		if s.stream {
			stream := service.NewStreaming(t.Context(), params)
			defer stream.Close()
			for stream.Next() {
				if event := stream.Current(); event.AsAny() == nil {
					return said, errors.New("unknown event " + event.Type)
				} else if *last = event.Response; event.Type == "response.output_text.delta" {
					said.text += event.Delta
				}
			}
			err = stream.Err()
		} else if last, err = service.New(t.Context(), params); err == nil {
			said.text = last.OutputText()
		}
		if err != nil {
			return said, err
		}
		ids = nil
		for _, item := range last.Output {
			if add([]byte(item.RawJSON())); item.Type == "function_call" {
				said.read([]byte(item.AsFunctionCall().Arguments))
				ids = append(ids, item.CallID)
			}
		}
		return said, nil
	}
}

func geminiAgent(t *testing.T, s setup) agent {
	options := genai.HTTPOptions{BaseURL: s.base, APIVersion: "v1beta"}
	client, err := genai.NewClient(t.Context(), &genai.ClientConfig{Backend: genai.BackendGeminiAPI, APIKey: double.Key, HTTPOptions: options, HTTPClient: s.client})
	config := &genai.GenerateContentConfig{
		SystemInstruction: genai.NewContentFromText(s.instructions, genai.RoleUser), ThinkingConfig: &genai.ThinkingConfig{IncludeThoughts: true},
		Tools: []*genai.Tool{{FunctionDeclarations: []*genai.FunctionDeclaration{{Name: "read", ParametersJsonSchema: readSchema}}}},
	}
	history := genai.Text(s.task)
	var calls []*genai.FunctionCall
	return func(results []string) (said turn, _ error) {
		if err != nil {
			return said, err
		}
		for i, result := range results {
			response := &genai.FunctionResponse{ID: calls[i].ID, Name: calls[i].Name, Response: map[string]any{"output": result}}
			history = append(history, genai.NewContentFromParts([]*genai.Part{{FunctionResponse: response}}, genai.RoleUser))
		}
		chunks := client.Models.GenerateContentStream
		if !s.stream {
			chunks = func(ctx context.Context, id string, contents []*genai.Content, config *genai.GenerateContentConfig) iter.Seq2[*genai.GenerateContentResponse, error] {
				return func(yield func(*genai.GenerateContentResponse, error) bool) {
					yield(client.Models.GenerateContent(ctx, id, contents, config))
				}
			}
		}
		reply := &genai.Content{Role: genai.RoleModel}
		calls = nil
		for chunk, err := range chunks(t.Context(), double.GeminiModel, history, config) {
			if err != nil {
				return said, err
			}
			for _, p := range chunk.Candidates[0].Content.Parts {
				if p.FunctionCall != nil {
					calls, said.paths = append(calls, p.FunctionCall), append(said.paths, fmt.Sprint(p.FunctionCall.Args["path"]))
				} else if !p.Thought {
					said.text += p.Text
				}
				if p.Text != "" || p.FunctionCall != nil {
					reply.Parts = append(reply.Parts, p)
				}
			}
		}
		history = append(history, reply)
		return said, nil
	}
}
