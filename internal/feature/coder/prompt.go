package coder

import (
	"context"
	_ "embed"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"glassbox/internal/agent/harness"
	"glassbox/internal/agent/sandbox"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

//go:embed text/instructions.txt
var instructionsText string

// instructions are Glassbox's, and then any that the person adds.
func instructions(extra string) string {
	return strings.TrimSpace(strings.TrimSpace(instructionsText) + "\n\n" + extra)
}

const (
	factsAuthor = "session facts"
	// These are in bytes.
	maxMap    = 2_000
	maxSkills = 6_000
)

// programs are those that an agent would otherwise spend a step looking for.
var programs = []string{
	"git", "make", "go", "node", "npm", "pnpm", "yarn", "bun", "deno", "python3", "pytest", "uv", "cargo",
	"java", "mvn", "gradle", "gcc", "clang", "cmake", "ruby", "php", "dotnet", "rg", "jq",
}

func hasProgram(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

// survey is what a new session is told of its workspace, whichever sandbox it gets.
type survey struct {
	notes           []engine.Reminder
	passed          []Source
	programs, files string
}

func surveyOf(ctx context.Context, ws *sharedWorkspace) (s survey) {
	s.notes, s.passed = firstNotes(ctx, ws)
	s.programs = strings.Join(slices.DeleteFunc(slices.Clone(programs), func(name string) bool { return !hasProgram(name) }), ", ")
	s.files = secret.From(ctx).Mask(strings.TrimSpace(ws.files.Map(maxMap)))
	return s
}

// sessionFacts hold no clock time and no id, so that sessions of one day share their cache.
func sessionFacts(ws *sharedWorkspace, found survey, t session.Terms, box sandbox.Info) engine.Reminder {
	var text strings.Builder
	fmt.Fprintf(&text, "Date: %s\nSystem: %s/%s\n%s\n", time.Now().Format(time.DateOnly), runtime.GOOS, runtime.GOARCH, ws.placeText())
	if !box.Name.Remote() {
		fmt.Fprintf(&text, "Programs: %s\n", found.programs)
	}
	text.WriteString(termsText(t, box))
	if listing := ws.skills.Listing(maxSkills); listing != "" {
		fmt.Fprintf(&text, "\n\n%s", strings.TrimSpace(listing))
	}
	fmt.Fprintf(&text, "\n\nFiles at the start:\n%s", found.files)
	return engine.Reminder{Author: factsAuthor, Text: text.String()}
}

func (ws *sharedWorkspace) placeText() string {
	if top := ws.files.Repository(); top != "" {
		return "Workspace: " + ws.dir() + "\nIt is part of the repository " + top + ", the rest of which you can only read."
	}
	return "Workspace: " + ws.dir()
}

func termsText(t session.Terms, box sandbox.Info) string {
	lines := []string{"Commands run in a sandbox where only the workspace and $TMPDIR are writable, and .git is not."}
	if box.Name != sandbox.Bubblewrap {
		lines[0] = "Commands run in a sandbox where only the workspace and $TMPDIR are writable, so /tmp is not. Leave .git alone."
	}
	switch {
	case box.Name == sandbox.None:
		lines[0] = "Commands run on the person's machine with no sandbox."
	case box.Name.Remote():
		lines[0] = "Commands run in a remote sandbox, on a copy of the workspace at " + box.Dir + ". Your edits are uploaded before each one. What a command changes there stays there, so make lasting changes with the file tools. It has no .git, no ignored files and no secret files such as .env, and the check runs on the workspace's own version of each file."
		if t.AllowNetwork {
			lines[0] += " The network is on."
		} else {
			lines[0] += " The network is off."
		}
	case t.AllowNetwork:
		lines[0] += " The network is on."
	default:
		lines[0] += networkText(t)
	}
	if t.Check != "" && !t.NoCheck {
		lines = append(lines, "The project's check: "+t.Check)
	}
	return strings.Join(lines, "\n")
}

// pinned reports the cards that compaction leaves: what the session began with, and what the agent looked up in order to work.
func pinned(c *session.Card) bool {
	if c.Type == session.Reminder {
		return slices.Contains([]string{notesAuthor, ownNotesAuthor, factsAuthor, mcpAuthor, harness.SchemaAuthor}, c.Metadata.Author)
	}
	return c.Metadata.ToolName == searchTools
}
