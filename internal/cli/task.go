package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"glassbox/internal/base/secret"
	"glassbox/internal/base/textfile"
	"glassbox/internal/core/engine"

	"golang.org/x/term"
)

const (
	// A pipe is waited on for firstWait until it speaks, and then for pauseWait at a time. What comes later follows the task.
	firstWait = 3 * time.Second
	pauseWait = 10 * time.Second
	// mostInput is the most bytes that can decode to a message, since UTF-16 takes twice the room.
	mostInput = 2*engine.MaxText + 2
)

var errLongTask = fmt.Errorf("a task may hold at most %d MiB, with what is piped to it; put the rest in a file and name it", engine.MaxText>>20)

// readTask joins the words of the command line to what is piped in. A "-" at either end of them
// waits for the input's end. Otherwise rest is not nil while more input may come.
func readTask(ctx context.Context, args []string, resuming bool, log io.Writer) (task string, rest *input, err error) {
	dash := len(args) > 0 && (args[0] == "-" || args[len(args)-1] == "-")
	if task = strings.Join(args, " "); dash {
		task = strings.TrimSuffix(strings.TrimPrefix(task+" ", "- "), "- ")
	} else if len(args) == 0 && resuming {
		task = "Go on with the task."
	}
	var piped string
	if dash || !term.IsTerminal(int(os.Stdin.Fd())) {
		rest = readInput(os.Stdin)
		if piped, err = rest.take(ctx, firstWait, dash); err != nil {
			return "", nil, err
		}
		if rest.ended {
			rest = nil
		} else {
			fmt.Fprintln(log, "Standard input is open but silent, so the task starts without more of it. End the task with - to wait for it, or give </dev/null.")
		}
	}
	if task = strings.TrimSpace(task); task == "" {
		task = piped
	} else if strings.TrimSpace(piped) != "" {
		task += "\n\n" + quoteInput(piped)
	}
	switch {
	case strings.TrimSpace(task) == "":
		return "", nil, errors.New(`give a task, as in: glassbox run "Make the failing test pass"`)
	case len(task) > engine.MaxText:
		return "", nil, errLongTask
	}
	return task, rest, nil
}

// maskPiped masks the secrets of a message, but for the typed words that it starts with.
func maskPiped(m *secret.Masker, message, typed string) string {
	typed = strings.Trim(strings.TrimSpace(typed), "- ")
	if piped, ok := strings.CutPrefix(message, typed); ok {
		return typed + m.Mask(piped)
	}
	return m.Mask(message)
}

func quoteInput(text string) string {
	return "<stdin>\n" + strings.TrimSuffix(text, "\n") + "\n</stdin>"
}

// input is a stream that can be waited on for a time.
type input struct {
	// pieces is closed at the stream's end, after err is set.
	pieces chan []byte
	err    error
	ended  bool
}

func readInput(from io.Reader) *input {
	in := &input{pieces: make(chan []byte, 1)}
	go func() {
		defer close(in.pieces)
		for in.err == nil {
			piece := make([]byte, 64<<10)
			var n int
			if n, in.err = from.Read(piece); n > 0 {
				in.pieces <- piece[:n]
			}
		}
	}()
	return in
}

// take gives the text that comes until the stream ends or, unless toEnd is set, falls silent. It waits that long for the first of it.
func (in *input) take(ctx context.Context, wait time.Duration, toEnd bool) (string, error) {
	var data []byte
	for silent := false; !in.ended && !silent; wait = pauseWait {
		select {
		case <-ctx.Done():
			return "", context.Cause(ctx)
		case <-time.After(wait):
			silent = !toEnd
		case piece, open := <-in.pieces:
			if data, in.ended = append(data, piece...), !open; len(data) > mostInput {
				return "", errLongTask
			}
		}
	}
	if in.ended && !errors.Is(in.err, io.EOF) {
		return "", failure{fmt.Errorf("read standard input: %w", in.err)}
	} else if len(data) == 0 {
		return "", nil
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return "", fmt.Errorf("standard input: %w", err)
	}
	return text, nil
}
