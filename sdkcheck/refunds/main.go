// Command refunds is the agent of docs/engineer/bad-answer.md on Anthropic's Go SDK, for the browser test of that page.
// It reads its instructions from system.md, and prints each refund that the model asks for.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/anthropics/anthropic-sdk-go/v2"
)

func main() {
	system, err := os.ReadFile("system.md")
	if err != nil {
		log.Fatal(err)
	}
	number := map[string]string{"type": "number"}
	schema := anthropic.ToolInputSchemaParam{Properties: map[string]any{"order": number, "amount": number}}
	client := anthropic.NewClient()
	reply, err := client.Messages.New(context.Background(), anthropic.MessageNewParams{
		Model: "claude-sonnet-5-5", MaxTokens: 1000, System: []anthropic.TextBlockParam{{Text: string(system)}},
		Tools:    []anthropic.ToolUnionParam{anthropic.ToolUnionParamOfTool(schema, "refund")},
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock("Order 1042 came broken. Please refund the $49.99."))},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, block := range reply.Content {
		if block.Type == "tool_use" {
			fmt.Println(block.Name, string(block.Input))
		}
	}
}
