package trace

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"strings"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

//go:embed text/analyser.txt
var analyserInstructions string

// What the analyser is shown is bounded, so that it fits a small model. Each cut is marked.
const (
	MostSessions     = 20
	mostFindings     = 30
	mostInstructions = 4000
)

// Brief starts the analyser sub-agent: a session with no tools, whose one message holds the findings of
// others. It calls no model, so the person can read what would be sent. The caller releases it.
func Brief(ctx context.Context, e *engine.Engine, sessions []*engine.Session) (*engine.Session, error) {
	if len(sessions) == 0 || len(sessions) > MostSessions {
		return nil, fault.New(fault.BadRequest, "The analyser reads from 1 to %d sessions at a time.", MostSessions)
	}
	var brief strings.Builder
	var owner, model string
	shown := map[string]bool{}
	for _, live := range sessions {
		t, err := Of(live, "")
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(&brief, "# Session %s: %s\n", t.SessionID, excerpt(t.Title))
		live.Read(func(v engine.View) {
			setup := v.Session.Active.Setup
			owner, model = v.Session.Owner, setup.SelectedModel
			writeSetup(&brief, setup, v.Session.Workspace, shown[setup.Instructions])
			shown[setup.Instructions] = true
		})
		writeFindings(&brief, t)
	}
	brief.WriteString("What should be changed?")

	opening := engine.Opening{Title: "Trace analysis", Created: session.Created{Owner: owner, Budget: e.Budget}}
	opening.Setup.Instructions, opening.Setup.SelectedModel = strings.TrimSpace(analyserInstructions), cmp.Or(e.Models.Default(engine.OnBehalfOf(ctx, owner)), model)
	analyser, err := e.CreateOpen(ctx, opening)
	if err != nil {
		return nil, err
	}
	err = analyser.Do(ctx, engine.MessageSend{Content: new(brief.String())}, func() {})
	if err != nil {
		analyser.Release()
		return nil, err
	}
	return analyser, nil
}

func writeSetup(out *strings.Builder, setup session.Setup, w *session.Workspace, repeated bool) {
	fmt.Fprintf(out, "Model: %s. Tools: %s.\n", setup.SelectedModel, strings.Join(setup.EnabledTools, ", "))
	if w != nil {
		fmt.Fprintf(out, "A coding agent. Permission: %s. Network: %t. Check: %q.\n", w.Permission, w.AllowNetwork, excerpt(w.Check))
	}
	switch text := setup.Instructions; {
	case repeated:
		out.WriteString("Instructions: as above.\n")
	case len(text) > mostInstructions:
		fmt.Fprintf(out, "<instructions>\n%s\n[The rest is left out.]\n</instructions>\n", clip.Head(text, mostInstructions))
	default:
		fmt.Fprintf(out, "<instructions>\n%s\n</instructions>\n", text)
	}
}

func writeFindings(out *strings.Builder, t Timeline) {
	fmt.Fprintf(out, "%d steps, %d model calls, %d tool calls, %d findings.\n", len(t.Steps), t.Totals.ModelCalls, t.Totals.ToolCalls, len(t.Findings))
	for i, f := range t.Findings {
		if i == mostFindings {
			fmt.Fprintf(out, "[%d more are left out.]\n", len(t.Findings)-i)
			break
		}
		fmt.Fprintf(out, "- %s\n", Line(f))
	}
	out.WriteString("\n")
}

// Steps names the first few of some steps.
func Steps(steps []int) string {
	const most = 8
	where := strings.ReplaceAll(strings.Trim(fmt.Sprint(steps[:min(len(steps), most)]), "[]"), " ", ", ")
	if len(steps) > most {
		where += ", …"
	}
	if len(steps) > 1 {
		return "steps " + where
	}
	return "step " + where
}

// Line puts a finding in one line of words.
func Line(f Finding) string {
	where := Steps(f.Steps)
	if f.Count > 1 {
		where = fmt.Sprintf("%d times, %s", f.Count, where)
	}
	return fmt.Sprintf("%s (%s): %s", strings.ReplaceAll(f.Kind, "_", " "), where, f.Text)
}
