// Package git is the deferred tool that changes the person's repository, which
// confined commands can only read. It runs git on the host, so it takes
// structured arguments and lets git start no other program.
package git

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/clip"
	"glassbox/internal/base/lazy"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

//go:embed git.json
var description []byte

const timeLimit = 2 * time.Minute

// Tool is the git tool. Its calls run one at a time.
type Tool struct {
	files *workspace.Workspace
	def   session.ToolDef
	mu    sync.Mutex
}

// New returns the tool for a workspace, which need not be in a repository.
func New(files *workspace.Workspace) *Tool {
	return &Tool{files: files, def: tool.Describe("git", description)}
}

// Def implements tool.Tool.
func (t *Tool) Def() session.ToolDef { return t.def }

type request struct {
	Action    string   `json:"action"`
	Paths     []string `json:"paths"`
	Message   string   `json:"message"`
	Branch    string   `json:"branch"`
	Create    bool     `json:"create"`
	Untracked bool     `json:"untracked"`
}

var plainWord = lazy.Regexp(`^[\w./=-]+$`)

// Preview returns the command that a call would run, for the person to approve.
func (t *Tool) Preview(args json.RawMessage) (string, error) {
	_, words, err := t.parse(args)
	if err != nil {
		return "", err
	}
	for i, word := range words {
		if !plainWord().MatchString(word) {
			words[i] = strconv.Quote(word)
		}
	}
	return "git " + strings.Join(words, " "), nil
}

// branchName excludes options, and forms like @{-1} that mean another branch than they show.
var branchName = lazy.Regexp(`^[\pL\pN_][\pL\pM\pN_./+#-]*$`)

// parse returns git's arguments. The model's text comes only after "--", as the value of an option, or checked.
func (t *Tool) parse(args json.RawMessage) (r request, words []string, err error) {
	if r, err = tool.Parse[request](t.def, args); err != nil {
		return r, nil, err
	}
	switch {
	case len(r.Paths) > 0 && r.Action != "add":
		return r, nil, errors.New("only add takes paths. To commit some files, add them first")
	case r.Message != "" && r.Action != "commit" && r.Action != "stash":
		return r, nil, errors.New("only commit and stash take a message")
	case (r.Branch != "" || r.Create) && r.Action != "switch":
		return r, nil, errors.New("only switch takes branch and create")
	case r.Untracked && r.Action != "stash":
		return r, nil, errors.New("only stash takes untracked")
	case strings.ContainsRune(r.Message, 0):
		return r, nil, errors.New("the message has a zero byte")
	}
	// switch and stash pop are quiet because their reports would look into nested repositories that were not inspected.
	switch r.Action {
	case "add":
		words, err = t.add(r.Paths)
	case "commit":
		if words = []string{"commit", "--message", r.Message}; strings.TrimSpace(r.Message) == "" {
			err = errors.New("commit needs a message")
		}
	case "switch":
		if words = []string{"switch", "--quiet", "--no-overwrite-ignore"}; r.Create {
			words = append(words, "--create")
		}
		if words = append(words, r.Branch); !branchName().MatchString(r.Branch) {
			err = errors.New("switch needs a plain branch name, such as fix/login")
		}
	case "stash":
		if words = []string{"stash", "push"}; r.Untracked {
			words = append(words, "--include-untracked")
		}
		if r.Message != "" {
			words = append(words, "--message", r.Message)
		}
		words = append(words, "--", ".")
	case "stash_pop":
		words = []string{"stash", "pop", "--quiet"}
	}
	return r, words, err
}

func (t *Tool) add(paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, errors.New(`add needs paths. Give ["."] for everything`)
	}
	words := []string{"add", "--"}
	for _, name := range paths {
		// A link is staged as itself, so only its folder is resolved.
		dir, base := path.Split(filepath.ToSlash(name))
		if base == ".." || filepath.Clean(name) == t.files.Dir() {
			dir, base = name, ""
		}
		rel, err := t.files.Resolve(dir)
		if err != nil {
			return nil, err
		}
		if name == "" || strings.ContainsRune(name, 0) {
			return nil, errors.New("a path is empty or not valid")
		}
		words = append(words, path.Join(rel, base))
	}
	return words, nil
}

// Run implements tool.Tool.
func (t *Tool) Run(ctx context.Context, call tool.Call) (string, error) {
	r, words, err := t.parse(call.Args)
	if err != nil {
		return "", err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	repo, err := open(ctx, t.files)
	if err != nil {
		return "", err
	}
	// Once staged or stashed, a file could be read from git's own folder.
	if r.Action == "add" || r.Action == "stash" {
		taken := []string{"ls-files", "-z", "--modified", "--exclude-standard"}
		if r.Action == "add" {
			taken = append(append(taken, "--others"), words[1:]...)
		} else if r.Untracked {
			taken = append(taken, "--others")
		}
		out, _ := repo.run(ctx, taken...)
		for _, name := range fields(out) {
			if err := t.files.Denied(name); err != nil {
				return "", fmt.Errorf("this would take in %s, and %w", name, err)
			}
		}
	}
	head, stash := repo.commitOf(ctx, "HEAD"), repo.commitOf(ctx, "refs/stash")
	said, err := repo.run(ctx, words...)
	switch {
	case r.Action == "switch" && err == nil:
		call.Facts.Changed = repo.names(ctx, "diff-tree", "--relative", head, "HEAD")
	case r.Action == "stash" && repo.commitOf(ctx, "refs/stash") != stash:
		call.Facts.Changed = repo.stashed(ctx, "refs/stash")
	case r.Action == "stash_pop" && stash != "":
		// A pop that ends in conflicts has changed files too.
		call.Facts.Changed = repo.stashed(ctx, stash)
	}
	if err != nil && strings.Contains(err.Error(), "filter") && repo.hasFilters {
		return "", fmt.Errorf("%w\nA file needs a git filter, such as LFS or git-crypt, and this tool starts none. Ask the person to do this step", err)
	}
	status, _ := repo.run(ctx, "status", "--short", "--branch", "--ignore-submodules=all", "--", ".")
	masker := secret.From(ctx)
	masker.Refresh()
	report := strings.TrimSpace(shorten(masker.Mask(said)) + repo.caveats(ctx, r.Action) + "Status now:\n" + shorten(status))
	if err != nil {
		return "", fmt.Errorf("%w\n%s", err, report)
	}
	return report, nil
}

func (r *repository) commitOf(ctx context.Context, name string) string {
	id, _ := r.run(ctx, "rev-parse", "--quiet", "--verify", name)
	return strings.TrimSpace(id)
}

// names runs a command that lists files. One that fails lists none.
func (r *repository) names(ctx context.Context, command string, args ...string) []string {
	out, _ := r.run(ctx, append([]string{command, "-r", "-z", "--name-only"}, args...)...)
	return fields(out)
}

// stashed lists a stash's files. Its third parent holds the untracked ones.
func (r *repository) stashed(ctx context.Context, stash string) []string {
	return slices.Concat(r.names(ctx, "diff-tree", "--relative", stash+"^", stash), r.names(ctx, "ls-tree", stash+"^3"))
}

func fields(out string) (all []string) {
	return slices.AppendSeq(all, strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 }))
}

func shorten(out string) string {
	out = strings.ToValidUTF8(out, "\ufffd")
	if head := clip.Head(out, tool.MaxText/4); head != out {
		return head + "\n[Cut. For the rest, run git status or git show in the shell.]\n"
	}
	return out
}
