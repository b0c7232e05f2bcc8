//go:build unix

package binary

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

const (
	enter = "\r"
	down  = "\x1b[B"
	ctrlC = "\x03"
)

// terminal is a command in a pseudo-terminal.
type terminal struct {
	t      *testing.T
	cmd    *exec.Cmd
	keys   *os.File
	output chan string
	// printed is all output so far. That before read has been waited for.
	printed string
	read    int
}

func (h *home) terminal(args ...string) *terminal {
	term := &terminal{t: h.t, cmd: exec.Command(program, args...), output: make(chan string, 1024)}
	term.cmd.Env, term.cmd.Dir = h.with("TERM=xterm-256color").env, h.cwd
	var err error
	term.keys, err = pty.StartWithSize(term.cmd, &pty.Winsize{Rows: 30, Cols: 100})
	rig.Must(h.t, err)
	h.t.Cleanup(func() { _, _, _ = term.cmd.Process.Kill(), term.cmd.Wait(), term.keys.Close() })
	go func() {
		defer close(term.output)
		for buffer := make([]byte, 4096); ; {
			n, err := term.keys.Read(buffer)
			if term.output <- string(buffer[:n]); err != nil {
				return
			}
		}
	}()
	return term
}

// letters drops spaces too, since a renderer may move the cursor in their place.
func letters(text string) string { return strings.Join(strings.Fields(ansi.Strip(text)), "") }

// more reports false once the output has ended.
func (term *terminal) more() bool {
	term.t.Helper()
	select {
	case text, open := <-term.output:
		term.printed += text
		return open
	case <-time.After(time.Minute):
		term.t.Fatalf("the terminal fell silent after:\n%s", ansi.Strip(term.printed))
		return false
	}
}

// answer waits for the question to be shown, then types.
func (term *terminal) answer(question, keys string) {
	term.t.Helper()
	for !strings.Contains(letters(term.printed[term.read:]), letters(question)) {
		if !term.more() {
			term.t.Fatalf("it ended without showing %q:\n%s", question, ansi.Strip(term.printed))
		}
	}
	term.read = len(term.printed)
	_, err := term.keys.WriteString(keys)
	rig.Must(term.t, err)
}

// ends wants an exit status and last words, and that no secret was ever shown.
func (term *terminal) ends(status int, words string) {
	term.t.Helper()
	for term.more() {
	}
	_ = term.cmd.Wait()
	rig.Holds(term.t, letters(term.printed[term.read:]), letters(words), true)
	rig.Equal(term.t, term.cmd.ProcessState.ExitCode(), status)
	for _, secret := range []string{double.Key, passphrase} {
		rig.Holds(term.t, letters(term.printed), letters(secret), false)
	}
}

func pasted(text string) string { return ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd }

func TestConfigAsksAgainUntilItHasAKeyAndAPassphrase(t *testing.T) {
	h := newcomer(t)
	term := h.terminal("config")
	term.answer("Ollama (running now)", "/Anthropic"+enter)
	term.answer("Anthropic: key", "sk-wrong-0123456789"+enter)
	term.answer("Checking", "")
	term.answer("Anthropic: key", pasted(double.Key+"\n")+enter)
	term.answer("Which model", "/haiku-5"+enter)
	term.answer("Where should keys be kept?", down+down+enter)
	term.answer("Choose a passphrase", passphrase+enter)
	term.answer("Type the passphrase again", "a slip"+enter)
	term.answer("The two were not the same", passphrase+enter)
	term.answer("Type the passphrase again", passphrase+enter)
	term.ends(0, "saved in a file encrypted with your passphrase. The chosen model is "+haiku)
	rig.Equal(t, h.filesHolding(double.Key), nil)

	term = h.terminal("doctor")
	term.answer("It unlocks your stored keys", "not the right one"+enter)
	term.answer("That passphrase was not right", passphrase+enter)
	term.ends(0, "key: stored (encrypted)")
}

func TestCtrlCAtTheLastQuestionChangesNothing(t *testing.T) {
	h := newcomer(t)
	term := h.terminal("config")
	term.answer("Ollama (running now)", "/Anthropic"+enter)
	term.answer("Anthropic: key", double.Key+enter)
	term.answer("Which model", enter)
	term.answer("Where should keys be kept?", ctrlC)
	term.ends(130, "stopped")
	rig.Equal(t, h.filesHolding("anthropic"), nil)
}

func TestARunningOllamaIsChosenWithoutAKey(t *testing.T) {
	h := newcomer(t)
	term := h.terminal("config")
	term.answer("Ollama (running now)", "/Ollama"+enter)
	term.ends(0, "The chosen model is ollama/"+double.OllamaModel)
}

func TestKeyStdinIsMaskedInATerminal(t *testing.T) {
	h := newcomer(t)
	term := h.terminal("config", "--provider", "groq", "--key-stdin")
	term.answer("It is not shown", double.Key+enter)
	term.ends(0, "The key for groq works")
}
