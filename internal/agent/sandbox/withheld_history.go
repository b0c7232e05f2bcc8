package sandbox

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A file that was ever staged or committed is also in git's objects, which cannot be hidden one by one. So where
// a repository holds a file that may not be read, commands get a copy of its objects in which that file is empty.

// histories are by the top of each repository.
type histories struct {
	mu    sync.Mutex
	byTop map[string]*history
}

// history is what is known of one repository.
type history struct {
	top, objects string
	// stamp is of its branches and index when it was last looked at, and tips are the commits that it had then.
	stamp, tips string
	// copy stands for its objects, and is "" while it holds nothing that is denied. copied has the start of each one's name.
	copy   string
	copied map[uint64]bool
}

// withholdHistory hides a repository's objects altogether if git cannot say what they hold.
func (l *local) withholdHistory(ctx context.Context, p *runSpec, unread []string) error {
	l.histories.mu.Lock()
	defer l.histories.mu.Unlock()
	var alternates []string
	p.substitutes = map[string]string{}
	for _, top := range l.tops(unread) {
		folders := eachPath(gitFolders(top), realPath)
		if folders == nil {
			continue
		}
		common := folders[len(folders)-1]
		h := l.historyOf(top, realPath(filepath.Join(common, "objects")))
		if p.view.at(h.objects) == hidden {
			continue
		}
		err := l.examine(ctx, h, stampOfRefs(folders))
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err == nil && h.copy == "" {
			continue
		}
		l.hide(p, h.objects)
		l.hide(p, realPath(filepath.Join(common, "lfs")))
		switch {
		case err != nil:
			fmt.Fprintf(p.Stderr, "glassbox: git's history in %s is withheld, because it could not be searched for files that a rule denies: %v\n", top, err)
		case l.jail.describe().Name == Bubblewrap:
			p.substitutes[h.objects] = h.copy
		default:
			p.view[h.copy], alternates = readable, append(alternates, strconv.Quote(h.copy))
			p.env["GIT_ALTERNATE_OBJECT_DIRECTORIES"] = strings.Join(alternates, ":")
		}
	}
	return nil
}

// tops lists the folders that may be a repository in a command's reach, outermost first.
func (l *local) tops(unread []string) []string {
	tops := []string{l.policy.Repository}
	for _, dir := range append([]string{l.policy.Workspace}, l.policy.Further...) {
		found, _ := repositories(dir, l.view)
		tops = append(tops, found...)
	}
	// That search is bounded.
	for _, dir := range unread {
		for ; l.view.at(dir) != hidden; dir = filepath.Dir(dir) {
			tops = append(tops, dir)
		}
	}
	slices.Sort(tops)
	return slices.Compact(tops)
}

func (l *local) historyOf(top, objects string) *history {
	h := l.histories.byTop[top]
	if h == nil || h.objects != objects {
		h = &history{top: top, objects: objects, copied: map[uint64]bool{}}
		if tips, err := os.ReadFile(l.cleanTipsFile(top)); err == nil {
			h.tips = string(tips)
		}
		if l.histories.byTop == nil {
			l.histories.byTop = map[string]*history{}
		}
		l.histories.byTop[top] = h
	}
	return h
}

// cleanTipsFile names the commits whose history holds nothing that these rules deny, so that the next session need not search it.
func (l *local) cleanTipsFile(top string) string {
	dir := l.policy.Cache
	if dir == "" {
		dir = l.own
	}
	return filepath.Join(dir, fmt.Sprintf("searched-%.8x", sha256.Sum256([]byte(top+"\x00"+l.policy.Rules.Key()))))
}

// stampOfRefs changes when a repository may have come to hold more. Git replaces a branch's file, which shows in its folder's time.
func stampOfRefs(folders []string) string {
	var stamp strings.Builder
	for _, data := range slices.Compact(folders) {
		for _, name := range []string{"HEAD", "index", "packed-refs", "refs", "reftable", "worktrees"} {
			_ = filepath.WalkDir(filepath.Join(data, name), func(path string, e fs.DirEntry, err error) error { // what is not there has no stamp
				if err == nil && (e.IsDir() || e.Name() == name) {
					if info, err := e.Info(); err == nil {
						fmt.Fprintln(&stamp, path, info.Size(), info.ModTime().UnixNano())
					}
				}
				return nil
			})
		}
	}
	return stamp.String()
}

// examine looks at what a repository has gained since the last look.
func (l *local) examine(ctx context.Context, h *history, stamp string) error {
	if h.stamp == stamp {
		return nil
	}
	var tips strings.Builder
	if err := l.askGit(ctx, h, "", &tips, "rev-list", "--no-walk", "--all"); err != nil {
		return err
	}
	allowed, denied, err := l.objectsSince(ctx, h)
	if err == nil && h.copy == "" && len(denied) > 0 {
		if h.copy, err = os.MkdirTemp(l.own, "objects-"); err == nil && h.tips != "" {
			h.tips = ""
			allowed, denied, err = l.objectsSince(ctx, h)
		}
	}
	if err == nil && h.copy != "" {
		err = l.copyObjects(ctx, h, allowed, denied)
	}
	if err != nil {
		return err
	}
	if h.stamp, h.tips = stamp, tips.String(); h.copy == "" {
		_ = os.WriteFile(l.cleanTipsFile(h.top), []byte(h.tips), 0o600) // or the next session searches again
	}
	return nil
}

// objectsSince lists the objects that the known tips do not lead to, a name on each line. The denied are all files.
func (l *local) objectsSince(ctx context.Context, h *history) (allowed, denied string, err error) {
	list, err := os.CreateTemp(l.own, "list-")
	if err != nil {
		return "", "", err
	}
	defer os.Remove(list.Name())
	defer list.Close()
	var known, open, suspects, kinds, files strings.Builder
	for tip := range strings.FieldsSeq(h.tips) {
		known.WriteString("^" + tip + "\n")
	}
	if err := l.askGit(ctx, h, known.String(), list, "rev-list", "--objects", "--all", "--reflog", "--indexed-objects", "--missing=allow-any", "--ignore-missing", "--stdin"); err != nil {
		return "", "", err
	}
	hides, lines := map[string]bool{"": false}, bufio.NewScanner(io.NewSectionReader(list, 0, 1<<62))
	for lines.Scan() {
		id, name, _ := strings.Cut(lines.Text(), " ")
		if _, judged := hides[name]; !judged {
			hides[name] = l.policy.Rules.Hides(filepath.Join(h.top, name))
		}
		switch {
		case h.copied[startOfID(id)]:
		case hides[name]:
			suspects.WriteString(id + "\n")
		default:
			open.WriteString(id + "\n")
		}
	}
	if err = lines.Err(); err == nil && suspects.Len() > 0 {
		err = l.askGit(ctx, h, suspects.String(), &kinds, "cat-file", "--batch-check=%(objecttype) %(objectname)")
	}
	for line := range strings.Lines(kinds.String()) {
		if kind, id, _ := strings.Cut(line, " "); kind == "blob" {
			files.WriteString(id)
		} else {
			open.WriteString(id)
		}
	}
	return open.String(), files.String(), err
}

func startOfID(id string) uint64 {
	start, _ := strconv.ParseUint(id[:min(len(id), 16)], 16, 64) // git wrote it
	return start
}

// copyObjects writes an empty file under the name of each denied one, because git stops at an object that is missing.
func (l *local) copyObjects(ctx context.Context, h *history, allowed, denied string) error {
	var empty bytes.Buffer
	packer := zlib.NewWriter(&empty)
	_, err := packer.Write([]byte("blob 0\x00"))
	err = errors.Join(err, packer.Close())
	for id := range strings.FieldsSeq(denied) {
		dir := filepath.Join(h.copy, id[:2])
		err = errors.Join(err, os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, id[2:]), empty.Bytes(), 0o600))
	}
	if err = errors.Join(err, os.MkdirAll(filepath.Join(h.copy, "pack"), 0o700)); err == nil && allowed != "" {
		err = l.askGit(ctx, h, allowed, io.Discard, "pack-objects", "--quiet", "--window=0", filepath.Join(h.copy, "pack", "pack"))
	}
	for id := range strings.FieldsSeq(allowed + denied) {
		h.copied[startOfID(id)] = err == nil
	}
	return err
}

// askGit runs the computer's own git in the sandbox, since the agent may have written the repository. It can write only to the copy.
func (l *local) askGit(ctx context.Context, h *history, input string, output io.Writer, args ...string) error {
	program := l.host.program("git", l.policy.Workspace)
	if program == "" {
		return errors.New("git is not on the PATH")
	}
	temp, err := os.MkdirTemp(l.own, "git-")
	if err != nil {
		return err
	}
	defer func() { _ = removeAll(temp) }()
	var said strings.Builder
	p := l.runSpec(Command{
		Argv: append([]string{program, "-C", h.top, "-c", "core.fsmonitor=", "--no-replace-objects"}, args...), Env: []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_NO_LAZY_FETCH=1"},
		Stdin: strings.NewReader(input), Stdout: output, Stderr: &said, Started: func() {}, ReadOnly: true,
	}, temp)
	p.view.freeze("")
	if args[0] == "pack-objects" {
		p.view[h.copy], p.env["GIT_OBJECT_DIRECTORY"], p.env["GIT_ALTERNATE_OBJECT_DIRECTORIES"] = writable, h.copy, strconv.Quote(h.objects)
	}
	code, err := l.jail.run(ctx, p)
	if err == nil && code != 0 {
		err = fmt.Errorf("git %s exited with %d: %.300s", args[0], code, strings.TrimSpace(said.String()))
	}
	return err
}
