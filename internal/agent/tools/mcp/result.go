package mcp

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"glassbox/internal/base/secret"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

// ReadResult names the tool that reads on in a result that was cut.
const ReadResult = "read_result"

//go:embed read_result.json
var description []byte

// textOf gives what a model can read or see of a result, and names the rest.
func textOf(result *sdk.CallToolResult, show func(file []byte) (string, error)) string {
	var parts []string
	hasText := false
	omit := func(kind string, data []byte) {
		parts = append(parts, fmt.Sprintf("[Not shown: %d bytes of %.60s.]", len(data), cmp.Or(kind, "binary data")))
	}
	for _, content := range result.Content {
		switch c := content.(type) {
		case *sdk.TextContent:
			parts, hasText = append(parts, c.Text), true
		case *sdk.ImageContent:
			if told, err := show(c.Data); err == nil {
				parts = append(parts, told)
			} else {
				omit(c.MIMEType, c.Data)
			}
		case *sdk.AudioContent:
			omit(c.MIMEType, c.Data)
		case *sdk.ResourceLink:
			parts = append(parts, fmt.Sprintf("[%s: %s]", c.Name, c.URI))
		case *sdk.EmbeddedResource:
			if r := c.Resource; r != nil && r.Blob != nil {
				omit(r.MIMEType, r.Blob)
			} else if r != nil {
				parts = append(parts, fmt.Sprintf("[%s]\n%s", r.URI, r.Text))
			}
		}
	}
	// Where there is text as well, it is by convention the same data.
	if result.StructuredContent != nil && !hasText {
		data, _ := json.Marshal(result.StructuredContent) // it came as JSON
		parts = append(parts, string(data))
	}
	return cmp.Or(strings.Join(parts, "\n"), "[The tool gave nothing back.]")
}

// results keeps the last few that were cut, since to call a tool again could do its work twice.
type results struct {
	mu    sync.Mutex
	count int
	kept  [8]string
}

func (r *results) fit(ctx context.Context, text string) string {
	secret.From(ctx).Refresh() // a server may have written to the workspace
	if len(text) <= tool.MaxText {
		return text
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.count++
	r.kept[r.count%len(r.kept)] = text
	first, _ := tool.Page(ctx, text, 0) // 0 is inside any text
	return fmt.Sprintf("%s\n[For that, run %s through call_tool, with id=%d.]", first, ReadResult, r.count)
}

type readArgs struct {
	ID     int `json:"id"`
	Offset int `json:"offset"`
}

// Extras holds the tool ReadResult, if there are servers.
func (s *Servers) Extras() []tool.Tool {
	if len(s.every()) == 0 {
		return nil
	}
	return []tool.Tool{tool.Typed(tool.Describe(ReadResult, description), s.results.read)}
}

func (r *results) read(ctx context.Context, args readArgs, _ *session.Facts) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if args.ID > r.count || args.ID <= max(0, r.count-len(r.kept)) {
		return "", fmt.Errorf("there is no result %d. Only the last %d long ones are kept, and only while Glassbox runs", args.ID, len(r.kept))
	}
	return tool.Page(ctx, r.kept[args.ID%len(r.kept)], args.Offset)
}
