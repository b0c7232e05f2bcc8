//go:build unix

package binary

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"glassbox/internal/testkit/rig"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/term"
)

// screen is a command in a pseudo-terminal of 80 by 24, behind an emulator, so a test reads what a person would.
type screen struct {
	*vt.Emulator
	t         *testing.T
	cmd       *exec.Cmd
	keys, tty *os.File
	output    chan []byte
	before    term.State
	raw       []byte
}

func (h *home) screen(args ...string) *screen {
	s := &screen{Emulator: vt.NewEmulator(80, 24), t: h.t, cmd: exec.Command(program, args...), output: make(chan []byte, 1024)}
	s.cmd.Env, s.cmd.Dir = h.with("TERM=xterm-256color", "GLASSBOX_LOG_LEVEL=warn").env, h.cwd
	var err error
	s.keys, s.tty, err = pty.Open()
	rig.Must(h.t, err)
	rig.Must(h.t, pty.Setsize(s.keys, &pty.Winsize{Rows: 24, Cols: 80}))
	s.before = s.modes()
	s.cmd.Stdin, s.cmd.Stdout, s.cmd.Stderr, s.cmd.SysProcAttr = s.tty, s.tty, s.tty, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	rig.Must(h.t, s.cmd.Start())
	h.t.Cleanup(func() { _, _, _ = s.cmd.Process.Kill(), s.keys.Close(), s.Close() })
	rig.Must(h.t, s.tty.Close())
	go func() { _, _ = io.Copy(s.keys, s.Emulator) }() // its answers to the program's queries
	go func() {
		defer close(s.output)
		for err := error(nil); err == nil; {
			buffer, n := make([]byte, 4096), 0
			n, err = s.keys.Read(buffer)
			s.output <- buffer[:n]
		}
	}()
	return s
}

func (s *screen) modes() term.State {
	state, err := term.GetState(int(s.keys.Fd()))
	rig.Must(s.t, err)
	return *state
}

// text is the scrollback and the screen.
func (s *screen) text() string {
	var text strings.Builder
	for _, line := range s.Scrollback().Lines() {
		text.WriteString(line.String() + "\n")
	}
	return text.String() + s.String()
}

func (s *screen) count(words string) int { return strings.Count(letters(s.text()), letters(words)) }

func (s *screen) more() bool {
	s.t.Helper()
	select {
	case data, open := <-s.output:
		s.raw = append(s.raw, data...)
		_, _ = s.Write(data)
		return open
	case <-time.After(time.Minute):
		s.t.Fatalf("the terminal fell silent at:\n%s", s.text())
		return false
	}
}

// until reads on until the words are there that many times.
func (s *screen) until(words string, times int) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); s.count(words) != times; {
		if !s.more() || time.Now().After(deadline) {
			s.t.Fatalf("%q is not there %d times:\n%s", words, times, s.text())
		}
	}
}

func (s *screen) sees(words string) { s.t.Helper(); s.until(words, 1) }

func (s *screen) press(keys string) {
	_, err := s.keys.WriteString(keys)
	rig.Must(s.t, err)
}

// idle waits for an empty input with no step running.
func (s *screen) idle() { s.t.Helper(); s.sees("Ask for a change") }

// enter types a line once the agent is idle, and waits for what it brings.
func (s *screen) enter(line, outcome string) {
	s.t.Helper()
	s.idle()
	before := s.count(outcome)
	s.press(line + enter)
	s.until(outcome, before+1)
}

// ends wants an exit status, and the terminal as it was found.
func (s *screen) ends(status int) {
	s.t.Helper()
	for s.more() {
	}
	_ = s.cmd.Wait()
	rig.Equal(s.t, s.cmd.ProcessState.ExitCode(), status)
	raw := string(s.raw)
	pasting := strings.LastIndex(raw, ansi.SetModeBracketedPaste) > strings.LastIndex(raw, ansi.ResetModeBracketedPaste)
	if s.modes() != s.before || s.CursorHidden() || s.IsAltScreen() || pasting || s.count("Ask for a change") > 0 {
		s.t.Errorf("the terminal was not left as it was found:\n%s", s.text())
	}
}
