package tui

import (
	"fmt"
	"strings"
	"unicode"

	"glassbox/internal/tui/look"

	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/dustin/go-humanize/english"
)

// Text beyond either limit stands in the editor as a label.
const (
	mostInlineLines = 12
	mostInlineBytes = 2000
)

// editor is a text area that loses nothing. The area would turn tabs into spaces,
// drop control characters and slow down under a long text, so it holds a label
// in place of such a paste.
type editor struct {
	textarea.Model
	// pastes are labels and their texts, in pairs.
	pastes []string
}

func newEditor() editor {
	e := editor{Model: textarea.New()}
	e.ShowLineNumbers, e.DynamicHeight, e.MinHeight = false, true, 1
	e.CharLimit, e.MaxWidth, e.MaxContentHeight = 0, 0, 1<<30
	e.KeyMap.InsertNewline = key.NewBinding(key.WithKeys("shift+enter", "alt+enter", "ctrl+j"))
	e.KeyMap.Paste.SetEnabled(false) // the terminal pastes
	e.KeyMap.CopySelection.SetEnabled(false)
	e.SetVirtualCursor(false)
	e.Focus()
	return e
}

func (e *editor) fit(l look.Look, height int) {
	state := textarea.StyleState{Prompt: l.You.Bold(true), Placeholder: l.Dim, Selection: lipgloss.NewStyle().Reverse(true)}
	e.SetStyles(textarea.Styles{Focused: state, Blurred: state, Cursor: textarea.CursorStyle{Shape: tea.CursorBlock, Blink: true}})
	e.SetPromptFunc(2, func(p textarea.PromptInfo) string {
		if p.LineNumber == 0 {
			return look.YouMark
		}
		return "  "
	})
	e.MaxHeight = max(1, height/3)
	e.SetWidth(l.Width - 1)
	e.refresh()
}

// refresh has the area scroll to its cursor, which it does only when it is updated.
func (e *editor) refresh() { e.Model, _ = e.Update(nil) }

func (e *editor) press(k tea.KeyPressMsg) { e.Model, _ = e.Update(k) }

func (e *editor) insert(text string) {
	odd := strings.ContainsFunc(text, func(r rune) bool {
		return r != '\n' && unicode.IsControl(r) || r == unicode.ReplacementChar || unicode.Is(unicode.Bidi_Control, r)
	})
	if lines := strings.Count(strings.TrimRight(text, "\n"), "\n") + 1; odd || lines > mostInlineLines || len(text) > mostInlineBytes {
		label := fmt.Sprintf("[paste %d: %s]", len(e.pastes)/2+1, english.Plural(lines, "line", ""))
		e.pastes, text = append(e.pastes, label, text), label
	}
	e.Model, _ = e.Update(tea.PasteMsg{Content: text})
}

// text is what would be sent.
func (e *editor) text() string { return strings.NewReplacer(e.pastes...).Replace(e.Value()) }

func (e *editor) set(text string) {
	e.Reset()
	e.pastes = nil
	e.insert(text)
}

// restore puts text back, ahead of whatever has been typed since.
func (e *editor) restore(text string) {
	if text == "" {
		return
	}
	if since := e.text(); since != "" {
		text += "\n" + since
	}
	e.set(text)
}

// before is the cursor's line up to the cursor.
func (e *editor) before() string {
	line := []rune(strings.Split(e.Value(), "\n")[e.Line()])
	return string(line[:min(e.Column(), len(line))])
}

// erase removes text that ends at the cursor.
func (e *editor) erase(text string) {
	for keep := len(e.Value()) - len(text); len(e.Value()) > keep && e.Column() > 0; {
		e.press(tea.KeyPressMsg{Code: tea.KeyBackspace})
	}
}

func (e *editor) atTop() bool { return e.Line() == 0 && e.LineInfo().RowOffset == 0 }

func (e *editor) atBottom() bool {
	info := e.LineInfo()
	return e.Line() == e.LineCount()-1 && info.RowOffset >= info.Height-1
}

func (e *editor) lines() []string { return strings.Split(e.View(), "\n") }
