package workspace

import (
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"glassbox/internal/core/session"
)

type writeArgs struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

func (w *Workspace) writeFile(ctx context.Context, args writeArgs, facts *session.Facts) (string, error) {
	c, err := w.apply(ctx, args.Path, args.rewrite, facts)
	if err != nil {
		return "", failure("write", args.Path, err)
	}
	size := english.Plural(lineCount(withLF(c.after)), "line", "")
	switch {
	case c.info == nil:
		return fmt.Sprintf("Created %s (%s).", shown(c.rel), size), nil
	case c.isEmpty():
		return fmt.Sprintf("Nothing changed: %s already has this text. Its encoding and line ends are always kept.", shown(c.rel)), nil
	}
	return fmt.Sprintf("Replaced %s (%s, was %d).", shown(c.rel), size, lineCount(withLF(c.before))), nil
}

func (a writeArgs) rewrite(old *text) (string, error) {
	if old == nil {
		return a.Content, nil
	}
	content := a.Content
	if old.marked {
		content = strings.TrimPrefix(content, byteOrderMark)
	}
	if err := old.admits(content); err != nil {
		return "", err
	}
	if !strings.ContainsAny(old.body, "\r\n") {
		return content, nil
	}
	raw := lines(old.body)
	return splice(raw, 0, len(raw), withoutCRLF(content)), nil
}

// withoutCRLF leaves a lone "\r" in a model's text as the character that it is.
func withoutCRLF(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }
