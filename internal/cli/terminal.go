package cli

import (
	"context"
	"errors"
	"os"

	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"
	"golang.org/x/term"
)

// errInterrupted is Ctrl+C or a signal.
var errInterrupted = errors.New("interrupted")

// errLeft is the same, where the screen has already said all there is to say.
var errLeft = errors.New("left")

// canAsk reports whether a person can see a question and answer it.
func canAsk() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb"
}

// ask shows one question on standard error, and leaves the terminal as it was.
func ask(ctx context.Context, question huh.Field) error {
	// Esc leaves, as it does the terminal's other lists, also during a search.
	keys := huh.NewDefaultKeyMap()
	keys.Quit.SetKeys("ctrl+c", "esc")
	keys.Select.SetFilter.Unbind()
	keys.Select.ClearFilter.Unbind()
	err := huh.NewForm(huh.NewGroup(question)).WithKeyMap(keys).WithOutput(os.Stderr).WithTheme(huh.ThemeFunc(theme)).RunWithContext(ctx)
	if ctx.Err() != nil || errors.Is(err, huh.ErrUserAborted) {
		return errInterrupted
	}
	return err
}

// theme uses the terminal's own text colour and its green, which suit any background.
func theme(dark bool) *huh.Styles {
	t := huh.ThemeBase(dark)
	green := lipgloss.NewStyle().Foreground(lipgloss.Green)
	t.Focused.Base = t.Focused.Base.BorderForeground(lipgloss.Green)
	t.Focused.Title = t.Focused.Title.Bold(true)
	t.Focused.SelectSelector, t.Focused.SelectedOption = green.SetString("> "), green.Bold(true)
	t.Focused.ErrorMessage = t.Focused.ErrorMessage.Foreground(lipgloss.Red)
	plain := lipgloss.NewStyle()
	t.Help.ShortKey, t.Help.ShortDesc, t.Help.ShortSeparator = plain, plain.Faint(true), plain.Faint(true)
	return t
}

func askSecret(ctx context.Context, title, help string, check func(string) error) (secret string, err error) {
	input := huh.NewInput().Title(title).Description(help).EchoMode(huh.EchoModePassword).Value(&secret)
	if check != nil {
		input.Validate(check)
	}
	err = ask(ctx, input)
	return secret, err
}
