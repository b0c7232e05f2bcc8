//go:build model

package model

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/testkit/rig"
)

var digits = regexp.MustCompile(`\d+`)

// mentions is for what must be absent: it finds the text even inside a longer number, or spaced out.
func mentions(text, part string) bool {
	return strings.Contains(strings.NewReplacer(",", "", " ", "", "-", "").Replace(text), part)
}

// states is for what must be present: the very number, with or without commas, and no digit more.
func states(text, number string) bool {
	return slices.Contains(digits.FindAllString(strings.ReplaceAll(text, ",", ""), -1), number)
}

func TestAFactIsKnownOnlyWhileItsCardIsInContext(t *testing.T) {
	l := start(t, setting(t, "GLASSBOX_TEST_MODEL")).newSession(t)
	fact := strconv.Itoa(1_000_000 + rand.IntN(9_000_000))
	l.say("My ticket number is " + fact + ".")
	l.say("What is my ticket number?")
	l.insist("repeat the fact", func(reply string) bool { return states(reply, fact) })
	knowing := l.lastStep()
	if !strings.Contains(l.sent(), fact) || !knowing.UsageReported || knowing.Usage.OutputTokens == 0 {
		t.Fatalf("the step sent %s and reported %+v", l.sent(), knowing.Usage)
	}

	all := slices.Clone(l.state.ContextIDs)
	without := slices.DeleteFunc(slices.Clone(all), func(id string) bool { return mentions(l.card(id).Content, fact) })
	t.Logf("%d of %d cards hold the fact and go offstage", len(all)-len(without), len(all))
	l.do(engine.ContextUpdate{ContextIDs: without})
	reply := l.take(engine.StepRetry{})
	if mentions(reply, fact) || strings.Contains(l.sent(), fact) || !strings.Contains(l.sent(), "What is my ticket number?") {
		t.Fatalf("with the fact offstage, the step sent %s and got %q", l.sent(), reply)
	}
	if step := l.lastStep(); step.StepNumber != knowing.StepNumber || len(step.Takes) != len(knowing.Takes)+1 {
		t.Errorf("Retry gave step %d with %d takes, after step %d with %d", step.StepNumber, len(step.Takes), knowing.StepNumber, len(knowing.Takes))
	}

	t.Log("the fact's card comes back")
	l.do(engine.ContextUpdate{ContextIDs: all[:2]})
	l.insist("know the fact again", func(reply string) bool { return states(reply, fact) })
}

var knownToCallTools = regexp.MustCompile(`^local/(qwen3-|smollm2-1\.7b$)`)

func TestAToolRoundTrip(t *testing.T) {
	g := start(t, setting(t, "GLASSBOX_TEST_TOOL_MODEL"))
	if g.local.NoTools {
		if knownToCallTools.MatchString(g.local.Model) {
			t.Fatalf("Glassbox says that %s cannot use tools", g.local.Model)
		}
		wantToolsLeftOut(t, g)
		t.Skipf("\n######## NO TOOL ROUND TRIP WAS TESTED: %s cannot use tools. ########", g.local.Model)
	}
	l := g.newSession(t, "calculator")
	a, b := 100+rand.IntN(900), 100+rand.IntN(900)
	product := strconv.Itoa(a * b)
	l.say(fmt.Sprintf("Use the calculator to work out %d * %d.", a, b))
	l.insist("call the calculator", func(string) bool {
		calls := l.lastStep().ToolCalls
		return len(calls) == 1 && calls[0].ToolName == "calculator" && mentions(string(calls[0].Args), fmt.Sprintf(`"%d*%d"`, a, b))
	})
	if l.state.Next.Action != "tools" || len(l.lastStep().ToolResults) != 0 {
		t.Fatalf("the call did not wait for Continue: %+v", l.state.Next)
	}

	l.take(engine.StepExecute{})
	if results := l.lastStep().ToolResults; len(results) != 1 || results[0].IsError || !states(results[0].Result, product) {
		t.Fatalf("the calculator gave %+v, want %s", results, product)
	}
	l.insist("tell the result", func(reply string) bool { return states(reply, product) })
	if !mentions(l.sent(), `"role":"tool"`) || !states(l.sent(), product) {
		t.Errorf("the result is not in the request: %s", l.sent())
	}
}

// llama-server drops tools without a word when the template has no place for them.
func TestAModelWithoutToolsIsSaidToBeSo(t *testing.T) {
	model := setting(t, "GLASSBOX_TEST_MODEL")
	if !strings.HasSuffix(strings.ToLower(model), "smollm2-360m.gguf") {
		t.Skip("needs SmolLM2-360M, which is known to have no place for tools")
	}
	g := start(t, model)
	if !g.local.NoTools {
		t.Errorf("the setup status is %+v", g.local)
	}
	wantToolsLeftOut(t, g)
}

func wantToolsLeftOut(t *testing.T, g *glassbox) {
	l := g.newSession(t, "calculator")
	l.say("Say hello.")
	l.take(engine.StepExecute{})
	repairs := l.lastStep().Repairs
	told := slices.ContainsFunc(repairs, func(r session.Repair) bool { return r.Kind == "no_tools" })
	if !told || strings.Contains(l.sent(), "calculator") {
		t.Errorf("the step sent %s, with the repairs %+v", l.sent(), repairs)
	}
}

func TestTheServerEndsWhenGlassboxIsKilled(t *testing.T) {
	g := start(t, setting(t, "GLASSBOX_TEST_MODEL"))
	running := func() bool {
		commands, err := exec.Command("ps", "-A", "-ww", "-o", "args=").Output()
		rig.Must(t, err)
		return strings.Contains(string(commands), g.modelPath)
	}
	if !running() {
		t.Fatal("no process serves the model")
	}
	rig.Must(t, g.process.Kill())
	eventually(t, "llama-server to end", time.Minute, func() bool { return !running() })
}
