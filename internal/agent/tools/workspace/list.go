package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

// listing gathers the rows of a result that is read in parts.
type listing struct {
	strings.Builder
	// skip is how many rows to pass over, and seen how many were passed or taken.
	skip, seen int
	full       bool
}

// add reports whether there is room for more.
func (l *listing) add(row string) bool {
	if l.seen >= l.skip {
		if l.full = l.full || l.Len()+len(row) >= tool.MaxText; l.full {
			return false
		}
		l.WriteString(row + "\n")
	}
	l.seen++
	return true
}

func (l *listing) result(ifNone string) string {
	switch {
	case l.full:
		return fmt.Sprintf("%s[There is more. Read on with offset=%d.]", l.String(), l.seen)
	case l.seen == 0:
		return ifNone
	case l.Len() == 0:
		return fmt.Sprintf("[The offset is past the end: there are %d in all.]", l.seen)
	}
	return strings.TrimSuffix(l.String(), "\n")
}

type listArgs struct {
	Path   string `json:"path"`
	Offset int    `json:"offset"`
}

func (w *Workspace) listDir(_ context.Context, args listArgs, _ *session.Facts) (string, error) {
	holder, rel, err := w.locate(args.Path)
	if err != nil {
		return "", failure("list", args.Path, err)
	}
	dir, err := holder.enter(rel, false)
	if errors.Is(err, ErrNotFolder) {
		err = errors.New("it is not a folder. Use read_file for a file")
	}
	if err != nil {
		return "", failure("list", args.Path, err)
	}
	defer dir.Close()
	entries, err := holder.list(dir, rel, -1)
	if err != nil {
		return "", failure("list", args.Path, err)
	}
	out := listing{skip: args.Offset}
	for _, e := range foldersFirst(entries) {
		if !out.add(e.row()) {
			break
		}
	}
	return out.result("[The folder is empty.]"), nil
}

func foldersFirst(entries []Entry) []Entry {
	folders := slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return !e.Info.IsDir() })
	return append(folders, slices.DeleteFunc(entries, func(e Entry) bool { return e.Info.IsDir() })...)
}

func (e Entry) row() string {
	name := shown(path.Base(e.Path))
	switch mode := e.Info.Mode(); {
	case mode.IsDir():
		return name + "/"
	case mode&fs.ModeSymlink != 0:
		target, _ := e.Target()
		return name + " -> " + shown(target)
	case !mode.IsRegular():
		return name + " (not a regular file)"
	}
	return fmt.Sprintf("%s (%s)", name, humanize.Bytes(uint64(e.Info.Size())))
}
