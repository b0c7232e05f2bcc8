package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/clip"
	"glassbox/internal/base/config"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

const (
	// startTime allows for npx or uvx fetching a server.
	startTime = time.Minute
	// restTime keeps a server that will not start from holding up every search.
	restTime       = time.Minute
	maxTools       = 1000
	maxDescription = 4000
)

type server struct {
	config.MCPServer
	files   *workspace.Workspace
	dir     string
	life    context.Context
	results *results
	listed  atomic.Pointer[tool.Registry]

	// turn is a lock on the fields below, which a caller can give up waiting for.
	turn     chan struct{}
	link     *link
	failure  error
	failedAt time.Time
}

// connect gives the open link, or makes one if there is none or the last has broken.
func (s *server) connect(ctx context.Context) (*link, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	switch {
	case s.life.Err() != nil:
		return nil, s.life.Err()
	case s.link != nil && !s.link.isClosed():
		return s.link, nil
	case time.Since(s.failedAt) < restTime:
		return nil, s.failure
	}
	limited, cancel := s.within(ctx, min(startTime, s.Timeout))
	defer cancel()
	if s.link, s.failure = s.dial(limited); s.failure != nil && ctx.Err() == nil {
		s.failedAt = time.Now()
	}
	return s.link, s.failure
}

func (s *server) close() {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	if s.link != nil {
		s.link.close()
	}
}

// within gives a context that also ends with the server, and whose cause names the limit.
func (s *server) within(ctx context.Context, limit time.Duration) (context.Context, func()) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("it did not answer in %g s", limit.Seconds()))
	stop := context.AfterFunc(s.life, cancel)
	return ctx, func() { stop(); cancel() }
}

// ask never repeats a request, since the server may have acted on it.
func (s *server) ask(ctx context.Context, request func(context.Context, *sdk.ClientSession) error) error {
	l, err := s.connect(ctx)
	if err == nil {
		limited, cancel := s.within(ctx, s.Timeout)
		defer cancel()
		err = l.explain(limited, request(limited, l.session))
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return fmt.Errorf("the MCP server %s failed: %.2000s", s.Name, s.withoutSecrets(err.Error()))
}

// withoutSecrets is for errors, in which programs tend to repeat their settings.
func (s *server) withoutSecrets(text string) string {
	const shortest = 8
	_, query, _ := strings.Cut(s.URL, "?")
	for _, pair := range slices.Concat([]string{"=" + s.Token, "=" + query}, s.Env, s.Headers) {
		if _, value, _ := strings.Cut(pair, "="); len(value) >= shortest {
			text = strings.ReplaceAll(text, value, "[hidden]")
		}
	}
	return strings.ToValidUTF8(text, "\ufffd")
}

func (s *server) list(ctx context.Context) (tools tool.Registry, err error) {
	err = s.ask(ctx, func(ctx context.Context, cs *sdk.ClientSession) error {
		if able := cs.InitializeResult().Capabilities; able == nil || able.Tools == nil {
			return errors.New("it offers no tools")
		}
		for t, err := range cs.Tools(ctx, nil) {
			if err != nil {
				return err
			}
			if len(tools) == maxTools {
				return fmt.Errorf("it offers more than %d tools", maxTools)
			}
			def := session.ToolDef{Name: s.Name + "." + t.Name, Description: clip.Head(t.Description, maxDescription)}
			if def.Description != t.Description {
				def.Description += " [Cut.]"
			}
			def.Schema, _ = json.Marshal(t.InputSchema) // it came as JSON
			tools = append(tools, served{s, t.Name, def})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.listed.Store(&tools)
	return tools, nil
}

// served is a server's tool.
type served struct {
	server *server
	name   string
	def    session.ToolDef
}

func (t served) Def() session.ToolDef { return t.def }

func (t served) Run(ctx context.Context, call tool.Call) (string, error) {
	if err := tool.Check(t.def, call.Args); err != nil {
		return "", err
	}
	var result *sdk.CallToolResult
	err := t.server.ask(ctx, func(ctx context.Context, cs *sdk.ClientSession) (err error) {
		result, err = cs.CallTool(ctx, &sdk.CallToolParams{Name: t.name, Arguments: withoutNulls(t.def, call.Args)})
		return err
	})
	if err != nil {
		return "", err
	}
	text := textOf(result, func(file []byte) (string, error) { return call.Show(t.def.Name, file) })
	if result.IsError {
		return "", errors.New(t.server.results.fit(ctx, t.server.withoutSecrets(text)))
	}
	return t.server.results.fit(ctx, text), nil
}

// withoutNulls drops a null that stands for an argument left out, as tool.Check
// allows. One that the schema provides for stays, since it may mean "clear this".
func withoutNulls(def session.ToolDef, args json.RawMessage) map[string]json.RawMessage {
	var schema struct{ Properties map[string]struct{ Type any } }
	fields := map[string]json.RawMessage{}
	_, _ = json.Unmarshal(def.Schema, &schema), json.Unmarshal(args, &fields) // what cannot be read drops nothing
	for name, value := range fields {
		if kind, single := schema.Properties[name].Type.(string); string(value) == "null" && single && kind != "null" {
			delete(fields, name)
		}
	}
	return fields
}
