package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

const (
	// maxChanged is the size of the largest file that can be changed.
	maxChanged = 20 << 20
	// maxDiff bounds the diff that is stored with a result.
	maxDiff = 256 << 10
)

// rewriter makes a file's new body from its text, which is nil if it does not exist.
type rewriter func(old *text) (string, error)

// change is a write that has been worked out and checked, but not made.
type change struct {
	rel string
	// info is nil for a new file.
	info fs.FileInfo
	// names has rel, and the file's other hard links.
	names []string
	// before and after are masked, as the model knows them. data has the real values.
	before, after string
	data          []byte
}

func (w *Workspace) prepare(ctx context.Context, name string, rewrite rewriter) (change, error) {
	rel, err := w.resolve(name)
	if err == nil {
		err = w.mayChange(rel)
	}
	if err != nil {
		return change{}, err
	}
	if slices.ContainsFunc(strings.Split(name, "/"), isGitName) {
		return change{}, errGit
	}
	if strings.HasSuffix(name, "/") {
		return change{}, errors.New("it names a folder. Folders are made when a file is written in them")
	}
	c := change{rel: rel, names: []string{rel}}
	var old text
	err = w.Visit(rel, func(e Entry) error {
		c.info = e.Info
		if c.names, err = (&linkFinder{w: w}).namesOf(ctx, e); err == nil {
			old, err = e.readToChange()
		}
		return err
	})
	masker, real := secret.From(ctx), old.body
	var restore func(string) (string, error)
	old.body, restore = masker.Editable(rel, real)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		c.info = nil
		c.after, err = rewrite(nil)
	case err == nil:
		c.before = old.body
		c.after, err = rewrite(&old)
	}
	if err == nil {
		real, err = restore(c.after)
	}
	if err == nil {
		c.after = masker.File(rel, real)
		c.data, err = old.encode(real)
	}
	return c, err
}

// readToChange honours a read-only file, which neither root nor a rename would.
func (e Entry) readToChange() (text, error) {
	if e.Info.Mode().IsRegular() && e.Info.Mode()&0o222 == 0 {
		return text{}, errors.New("it is read-only. Ask the person whether it may be changed")
	}
	file, err := e.open(os.O_RDWR)
	if err != nil {
		return text{}, err
	}
	defer file.Close()
	if e.Info.Size() > maxChanged {
		return text{}, fmt.Errorf("it is larger than %d MB. Change it with a command", maxChanged>>20)
	}
	t, err := readText(file, e.Info)
	t.declared = t.declaredIn(e.Path)
	return t, err
}

func (c change) isEmpty() bool { return c.info != nil && c.before == c.after }

func (c change) diff() string {
	from := shown("a/" + c.rel)
	if c.info == nil {
		from = "/dev/null"
	}
	return unified(from, shown("b/"+c.rel), readable(withLF(c.before)), readable(withLF(c.after)))
}

// apply prepares a change and makes it.
func (w *Workspace) apply(ctx context.Context, name string, rewrite rewriter, facts *session.Facts) (change, error) {
	w.writing.Lock()
	defer w.writing.Unlock()
	c, err := w.prepare(ctx, name, rewrite)
	if err != nil || c.isEmpty() {
		return c, err
	}
	if c.info == nil {
		err = w.create(c.rel, c.data)
	} else {
		err = w.Visit(c.rel, func(e Entry) error {
			switch {
			case !unchanged(c.info, e.Info):
				return errMoved
			case len(c.names) > 1:
				return e.overwrite(c.data, e.Info.Mode())
			}
			return e.replace(c.data, e.Info.Mode())
		})
	}
	if err != nil {
		return c, err
	}
	facts.Changed, facts.Diff = c.names, c.diff()
	if len(facts.Diff) > maxDiff {
		facts.Diff = clip.Head(facts.Diff, maxDiff) + "\n[The rest of this diff is left out.]\n"
	}
	return c, nil
}

// Preview returns the whole diff that a call of write_file or edit_file would
// make now, or the error that it would give. Other tools have none.
func (w *Workspace) Preview(ctx context.Context, toolName string, args json.RawMessage) (string, error) {
	c, err := w.prepareCall(ctx, toolName, args)
	if err != nil || c.rel == "" {
		return "", err
	}
	return c.diff(), nil
}

// Target returns the path that a call of write_file or edit_file names, with
// links followed. It is empty for other tools and for calls that will be refused for their path.
func (w *Workspace) Target(toolName string, args json.RawMessage) string {
	var named struct {
		Path string `json:"path"`
	}
	if toolName != "write_file" && toolName != "edit_file" || json.Unmarshal(args, &named) != nil {
		return ""
	}
	if rel, err := w.resolve(named.Path); err == nil && rel != "." && w.mayChange(rel) == nil {
		return rel
	}
	return ""
}

func (w *Workspace) prepareCall(ctx context.Context, toolName string, raw json.RawMessage) (change, error) {
	switch toolName {
	case "write_file":
		args, err := tool.Parse[writeArgs](describe(toolName), raw)
		if err != nil {
			return change{}, err
		}
		c, err := w.prepare(ctx, args.Path, args.rewrite)
		return c, failure("write", args.Path, err)
	case "edit_file":
		args, err := tool.Parse[editArgs](describe(toolName), raw)
		if err != nil {
			return change{}, err
		}
		c, err := w.prepare(ctx, args.Path, args.masked(ctx).rewrite)
		return c, failure("edit", args.Path, err)
	}
	return change{}, nil
}
