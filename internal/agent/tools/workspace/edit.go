package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/secret"
	"glassbox/internal/core/session"
)

type editArgs struct {
	Path       string `json:"path"`
	OldText    string `json:"old_text"`
	NewText    string `json:"new_text"`
	ReplaceAll bool   `json:"replace_all"`
}

func (w *Workspace) editFile(ctx context.Context, args editArgs, facts *session.Facts) (string, error) {
	args = args.masked(ctx)
	c, err := w.apply(ctx, args.Path, args.rewrite, facts)
	if err != nil {
		return "", failure("edit", args.Path, err)
	}
	plain, old := withLF(c.before), withoutCRLF(args.OldText)
	if n := strings.Count(plain, old); n > 1 {
		return fmt.Sprintf("Edited %s in %d places.", shown(c.rel), n), nil
	}
	return fmt.Sprintf("Edited %s at line %d.", shown(c.rel), lineAt(plain, strings.Index(plain, old))), nil
}

// masked lets old_text hold a value that the model knows, because it wrote it or was told.
func (a editArgs) masked(ctx context.Context) editArgs {
	a.OldText = secret.From(ctx).Mask(a.OldText)
	return a
}

func (a editArgs) rewrite(file *text) (string, error) {
	if file == nil {
		return "", fs.ErrNotExist
	}
	plain, old, replacement := withLF(file.body), withoutCRLF(a.OldText), withoutCRLF(a.NewText)
	switch old {
	case "":
		return "", errors.New("old_text is empty. To add text, give the line before it as old_text and repeat that line in new_text. To fill an empty file, use write_file")
	case replacement:
		return "", errors.New("old_text and new_text are the same")
	}
	first, last := strings.Index(plain, old), strings.LastIndex(plain, old)
	if first < 0 {
		return "", notFound(plain, old, replacement)
	}
	if first != last && !a.ReplaceAll {
		return "", ambiguous(plain, old)
	}
	if err := file.admits(replacement); err != nil {
		return "", err
	}
	if splitsCharacter(plain, old) {
		return "", errors.New("it is not in UTF-8, and a match may start in the middle of a character, since it comes straight after a byte that is not ASCII. Edit one place at a time, and there start old_text a character later")
	}
	// Only the lines that hold a match are written anew.
	start, end := strings.LastIndexByte(plain[:first], '\n')+1, len(plain)
	if i := strings.IndexByte(plain[last+len(old)-1:], '\n'); i >= 0 {
		end = last + len(old) + i
	}
	return splice(lines(file.body), lineAt(plain, start)-1, lineAt(plain, end-1), strings.ReplaceAll(plain[start:end], old, replacement)), nil
}

// splitsCharacter reports a match right after a byte that is not ASCII, in a file that is not UTF-8.
// In Shift-JIS, GBK and Big5, the second byte of a character can look like a digit, a letter or a backslash.
func splitsCharacter(plain, old string) bool {
	if old[0] < '0' || utf8.ValidString(plain) {
		return false
	}
	between := strings.Split(plain, old)
	return slices.ContainsFunc(between[:len(between)-1], func(s string) bool { return s != "" && s[len(s)-1] >= utf8.RuneSelf })
}

func lineAt(plain string, offset int) int { return strings.Count(plain[:offset], "\n") + 1 }

func ambiguous(plain, old string) error {
	const most = 10
	var places []string
	for at := 0; ; at++ {
		i := strings.Index(plain[at:], old)
		if i < 0 {
			break
		}
		if len(places) == most {
			places = append(places, "and more")
			break
		}
		at += i
		places = append(places, strconv.Itoa(lineAt(plain, at)))
	}
	return fmt.Errorf("old_text is there more than once, at lines %s. Add lines around it until it is unique, or set replace_all", strings.Join(places, ", "))
}
