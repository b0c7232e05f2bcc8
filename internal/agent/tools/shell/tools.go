package shell

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"glassbox/internal/base/secret"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

//go:embed describe/*.json
var descriptions embed.FS

const (
	defaultTimeout = 2 * time.Minute
	// MaxSeconds is the longest that a call may wait.
	MaxSeconds = 3600
	// settling is how long a new job is watched, so that one that fails at once says so.
	settling = 300 * time.Millisecond
)

// Bash returns the bash tool. It asks the person about each host that a command wants and Access does not list.
func (s *Shell) Bash() tool.Tool { return define("bash", s.bash) }

// Extras returns read_job, stop_job and read_output. They start nothing, and
// results tell the model to reach them through call_tool.
func (s *Shell) Extras() []tool.Tool {
	return []tool.Tool{define("read_job", s.readJob), define("stop_job", s.stopJob), define("read_output", s.readOutput)}
}

type shellTool struct {
	def session.ToolDef
	run func(context.Context, tool.Call) (string, error)
}

func (t shellTool) Def() session.ToolDef { return t.def }

func (t shellTool) Run(ctx context.Context, call tool.Call) (string, error) { return t.run(ctx, call) }

// define panics if the embedded description is missing or malformed.
func define(name string, run func(context.Context, tool.Call) (string, error)) tool.Tool {
	data, _ := descriptions.ReadFile("describe/" + name + ".json")
	return shellTool{tool.Describe(name, data), run}
}

// Request is a call of the bash tool.
type Request struct {
	Command string
	// Timeout is zero for none.
	Timeout             time.Duration
	Background, Network bool
}

// Parse reads the bash tool's arguments as the tool does, so that what is judged is what runs.
func Parse(args json.RawMessage) (Request, error) {
	var a struct {
		Command    string
		Seconds    float64
		Background bool
		Network    bool
	}
	err := decode(args, map[string]any{"command": &a.Command, "timeout_seconds": &a.Seconds, "background": &a.Background, "network": &a.Network})
	switch {
	case err != nil:
	case strings.TrimSpace(a.Command) == "":
		err = errors.New(`"command" is missing or empty`)
	case len(a.Command) > maxCommand:
		err = fmt.Errorf(`"command" is over %d bytes; write it to a file and run that`, maxCommand)
	case strings.ContainsRune(a.Command, 0):
		err = errors.New(`"command" contains a NUL character`)
	case a.Seconds < 0 || a.Seconds > MaxSeconds:
		err = fmt.Errorf(`"timeout_seconds" is in seconds, from 1 to %d; use background for longer`, MaxSeconds)
	}
	if err != nil {
		return Request{}, fmt.Errorf(`not run: %w. Call bash like this: {"command": "ls"}`, err)
	}
	r := Request{Command: a.Command, Timeout: seconds(a.Seconds), Background: a.Background, Network: a.Network}
	if r.Timeout == 0 && !r.Background {
		r.Timeout = defaultTimeout
	}
	return r, nil
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

// decode matches names exactly. encoding/json would take "Network" for
// "network", where whoever asked for permission may not have.
func decode(args json.RawMessage, fields map[string]any) error {
	var given map[string]json.RawMessage
	if json.Unmarshal(args, &given) != nil {
		return errors.New("the arguments must be a JSON object")
	}
	for name, value := range given {
		field, known := fields[name]
		if !known {
			return fmt.Errorf("there is no argument %.40q", name)
		}
		if json.Unmarshal(value, field) == nil {
			continue
		}
		switch field.(type) {
		case *string:
			return fmt.Errorf("%q must be text in quotes", name)
		case *bool:
			return fmt.Errorf("%q must be true or false", name)
		}
		return fmt.Errorf("%q must be a whole number", name)
	}
	return nil
}

func (s *Shell) bash(ctx context.Context, call tool.Call) (string, error) {
	r, err := Parse(call.Args)
	if err != nil {
		return "", err
	}
	if !r.Background {
		result, err := s.foreground(ctx, r, call)
		if err != nil {
			return "", failure{result.Text, err}
		}
		call.Facts.ExitCode = &result.ExitCode
		return result.Text, nil
	}
	p, err := s.background(r)
	if err != nil {
		return "", err
	}
	select {
	case <-p.started:
	case <-p.done:
	case <-ctx.Done():
	}
	if p.attend(ctx, call, time.After(settling)); ctx.Err() != nil {
		p.stop()
		<-p.done
		return "", ctx.Err()
	}
	return report(ctx, p, call.Facts)
}

// failure tells the model the output as well as the cause.
type failure struct {
	text  string
	cause error
}

func (f failure) Error() string { return f.text }

func (f failure) Unwrap() error { return f.cause }

// report gives a job's state, and its output since the last report.
func report(ctx context.Context, p *process, facts *session.Facts) (string, error) {
	// Asked first, so that an ended job's output is all there.
	ended := p.ended()
	output := p.news(secret.From(ctx), func() string { return p.id })
	notes := p.keeper.news(facts)
	if !ended {
		facts.Job = p.id
		return fmt.Sprintf(`%s is running. Use call_tool to run read_job or stop_job with {"id": %[1]q}.%s`, p.id, notes+output), nil
	}
	text := fmt.Sprintf("%s has ended. %s%s", p.id, p.status(output), notes+output)
	switch {
	case p.err == nil:
		facts.ExitCode = new(p.code)
	case !errors.Is(p.err, context.Canceled):
		return "", failure{text, p.err}
	}
	return text, nil
}

// named finds the process that a call's "id" names, and reads its other arguments.
func (s *Shell) named(call tool.Call, fields map[string]any) (*process, error) {
	var id string
	fields["id"] = &id
	if err := decode(call.Args, fields); err != nil {
		return nil, err
	}
	return s.find(id)
}

func (s *Shell) readJob(ctx context.Context, call tool.Call) (string, error) {
	var wait float64
	p, err := s.named(call, map[string]any{"wait_seconds": &wait})
	if err != nil {
		return "", err
	}
	if wait < 0 || wait > MaxSeconds {
		return "", fmt.Errorf(`"wait_seconds" must be from 0 to %d`, MaxSeconds)
	}
	if p.attend(ctx, call, time.After(seconds(wait))); ctx.Err() != nil {
		return "", ctx.Err()
	}
	return report(ctx, p, call.Facts)
}

func (s *Shell) stopJob(ctx context.Context, call tool.Call) (string, error) {
	p, err := s.named(call, map[string]any{})
	if err != nil {
		return "", err
	}
	p.stop()
	<-p.done
	return report(ctx, p, call.Facts)
}

func (s *Shell) readOutput(ctx context.Context, call tool.Call) (string, error) {
	name, offset := "stdout", int64(0)
	p, err := s.named(call, map[string]any{"stream": &name, "offset": &offset})
	if err != nil {
		return "", err
	}
	from := map[string]*stream{"stdout": &p.stdout, "stderr": &p.stderr}[name]
	if from == nil {
		return "", errors.New(`"stream" must be "stdout" or "stderr"`)
	}
	return from.part(secret.From(ctx), offset, !p.ended())
}
