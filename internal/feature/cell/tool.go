package cell

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
	"glassbox/internal/feature/cell/runner"
)

// RunCode gives the agent the runner that the learner's cells use.
func (f Cells) RunCode() tool.Tool { return codeTool{tool.Describe("run_code", description), f.Runner} }

//go:embed run_code.json
var description []byte

type codeTool struct {
	def    session.ToolDef
	runner *runner.Runner
}

func (t codeTool) Def() session.ToolDef { return t.def }

var shortNames = map[string]string{"": "javascript", "js": "javascript", "py": "python"}

func (t codeTool) Run(ctx context.Context, call tool.Call) (string, error) {
	var args struct {
		Code, Language string
		Input          Lines
	}
	if json.Unmarshal(call.Args, &args) != nil || strings.TrimSpace(args.Code) == "" {
		return "", errors.New(`"code" must be a program, as text. Call run_code again like this: {"code": "console.log(6 * 7)"}`)
	}
	name := strings.ToLower(strings.TrimSpace(args.Language))
	language := runner.Language(cmp.Or(shortNames[name], name))
	result, err := t.runner.Run(ctx, runner.Request{Language: language, Code: args.Code, Input: args.Input})
	if err != nil {
		return "", err
	}
	e, output := result.Error, result.Transcript()
	if result.Drawing != nil {
		output += "(The picture is not shown to anyone. " + result.Drawing.Description + ")\n"
	}
	if e == nil {
		return cmp.Or(output, "The program finished and printed nothing. Print a value with console.log, or with print in Python."), nil
	}
	if e.Kind == runner.FailInput {
		e.Message, e.Explanation = "It asked for a line of input, and nobody can type one here.", `Put the value in a variable, or call run_code again with the lines to read, like this: "input": ["first", "second"]`
	}
	// The error comes first, since a long result is cut at its end.
	report := fmt.Sprintf("The %s program failed", language)
	if e.Line > 0 {
		report += fmt.Sprintf(" on line %d", e.Line)
	}
	report += ": " + e.Message + "\n" + e.Explanation
	if output != "" {
		report += "\nIt had printed:\n" + output
	}
	return "", errors.New(report)
}
