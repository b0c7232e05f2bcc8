//go:build model

package model

import (
	"bufio"
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"glassbox/internal/core/wire"
	"glassbox/internal/feature/recording"
	"glassbox/internal/testkit/rig"
)

var recordingLink = regexp.MustCompile(`(http://127\.0\.0\.1:\d+)/session/([^?]+)`)

func TestMovingACardChangesARecordedAgentsAnswer(t *testing.T) {
	const fact, question = "My dog is called Biscuit.", "What is my dog called?"
	install := exec.Command("../agents/install.sh", "python")
	install.Stderr = os.Stderr
	installed, err := install.Output()
	rig.Must(t, err)
	server, err := serve(t, setting(t, "GLASSBOX_TEST_MODEL"), 2048)
	rig.Must(t, err)

	// ask records the agent as it states the fact and asks twice, and lets attend work in the lab meanwhile.
	ask := func(hold string, attend func(g *glassbox, sessionID string)) (answers []string) {
		home, g := t.TempDir(), &glassbox{token: rand.Text()}
		python := filepath.Join(strings.TrimSpace(string(installed)), "python", "bin", "python")
		cmd := exec.CommandContext(t.Context(), setting(t, "GLASSBOX_TEST_BINARY"), "record", hold, "--", python, "testdata/sdk_agent.py", fact, question, question)
		cmd.Env = []string{"HOME=" + home, "GLASSBOX_HOME=" + home, "GLASSBOX_TOKEN=" + g.token, "OPENAI_BASE_URL=" + server.BaseURL, "OPENAI_API_KEY=" + server.Key}
		var out strings.Builder
		cmd.Stdout = &out
		pipe, err := cmd.StderrPipe()
		rig.Must(t, err)
		rig.Must(t, cmd.Start())
		said := bufio.NewReader(pipe)
		line, _ := said.ReadString('\n')
		link := recordingLink.FindStringSubmatch(line)
		if link == nil {
			t.Fatalf("Glassbox printed no link, but %q", line)
		}
		g.origin = link[1]
		attend(g, link[2])
		rest, _ := io.ReadAll(said)
		if err := cmd.Wait(); err != nil || !strings.Contains(string(rest), "Recorded 3 calls") {
			t.Fatalf("%v: %s", err, rest)
		}
		answers = strings.Split(strings.TrimSpace(out.String()), "\n")
		t.Logf("with %s it answered %q", hold, answers)
		return answers[1:]
	}
	knows := func(answer string) bool { return strings.Contains(answer, "Biscuit") }

	if answers := ask("--hold=false", func(*glassbox, string) {}); !knows(answers[0]) {
		t.Fatal("left alone, the agent does not know the name")
	}
	answers := ask("--hold=true", func(g *glassbox, id string) {
		lab := rig.Dial(t, g.origin, rig.Bearer(g.token))
		lab.Do(wire.SessionJoin{SessionID: id})
		lab.Do(recording.HoldCalls{Hold: recording.Hold{On: true, Words: question}})
		eventually(t, "the question to be held", 2*time.Minute, func() bool {
			state := get[wire.State](t, g, "/api/sessions/"+id)
			return len(state.ContextIDs) == 3 && get[recording.Recording](t, g, "/api/sessions/"+id+"/recording").Held != nil
		})
		lab.WaitFor(func(s wire.State) bool { return len(s.ContextIDs) == 3 })
		// The model's first answer goes too if it repeats the name.
		lab.Offstage(slices.DeleteFunc(slices.Clone(lab.State.ContextIDs), func(id string) bool { return !knows(lab.Card(id).Content) })...)
		lab.Start(recording.HoldCalls{})
	})
	if slices.ContainsFunc(answers, knows) || len(answers) != 2 {
		t.Error("with the card offstage, the agent still knows the name")
	}
}
