package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/child"
	"glassbox/internal/base/fspath"
	"glassbox/internal/base/lazy"
)

// inert switches off each way in which these commands would start a program.
// Even one that the person set up usually runs files of the workspace, as a
// hook that calls the tests does, and the agent may have written those.
var inert = []string{
	"core.hooksPath=" + os.DevNull, "core.fsmonitor=", "commit.gpgSign=false", "gc.auto=0", "maintenance.auto=false",
	"submodule.recurse=false", "status.submoduleSummary=false", "commit.verbose=false", "safe.bareRepository=explicit",
	"color.ui=false", "core.quotePath=false",
}

// repository runs git in a folder, with every program that its settings name disarmed.
type repository struct {
	files       *workspace.Workspace
	dir, gitDir string
	overrides   []string
	// settings are the person's own, by key in git's lower case.
	settings   map[string]string
	hasFilters bool
}

// run returns what git printed. If git fails, that is in the error instead.
func (r *repository) run(ctx context.Context, args ...string) (string, error) {
	var words []string
	// With literal paths, stash takes "." for the whole repository, also from a folder inside it.
	if args[0] != "stash" {
		words = []string{"--literal-pathspecs"}
	}
	for _, setting := range slices.Concat(inert, r.overrides) {
		words = append(words, "-c", setting)
	}
	env := append(child.Env("GIT_AUTHOR_*", "GIT_COMMITTER_*", "EMAIL", "TZ", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM"),
		"LC_ALL=C", "GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=:")
	cmd, err := r.files.HostCommand(ctx, env, "git", append(words, args...)...)
	if err != nil {
		return "", err
	}
	var out, stderr strings.Builder
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = r.dir, &out, &stderr, 2*time.Second
	// When interrupted, git removes its lock files. When killed, it cannot.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	if err = r.files.Owner().Start(cmd); err == nil {
		err = cmd.Wait()
	}
	if err != nil {
		return "", fmt.Errorf("git %s failed (%w): %s", args[0], cmp.Or(ctx.Err(), err), strings.TrimSpace(shorten(stderr.String()+out.String())))
	}
	return out.String(), nil
}

func refusal(format string, args ...any) error {
	return fmt.Errorf("git was not run, because %s. Ask the person to do this step", fmt.Sprintf(format, args...))
}

// open inspects the repository anew for each call. The agent may have made it,
// or a nested one, and under some sandboxes it can write to .git.
func open(ctx context.Context, files *workspace.Workspace) (*repository, error) {
	top := files.Dir()
	for !fspath.Exists(filepath.Join(top, ".git")) {
		if top == filepath.Dir(top) {
			return nil, errors.New("the workspace is not in a git repository")
		}
		top = filepath.Dir(top)
	}
	r, err := inspect(ctx, files, top, 0)
	if err != nil {
		return nil, err
	}
	r.dir = files.Dir()
	for _, folder := range files.Hidden() {
		if held, err := r.run(ctx, "ls-files", "--cached", "--others", "--exclude-standard", "--", folder); held != "" || err != nil {
			return nil, refusal("%s, which is hidden from the agent, is in the repository and is not ignored", folder)
		}
	}
	return r, nil
}

func inspect(ctx context.Context, files *workspace.Workspace, top string, depth int) (*repository, error) {
	if depth > 8 {
		return nil, refusal("repositories are nested too deeply at %q", top)
	}
	r := &repository{files: files, dir: top, settings: map[string]string{}}
	out, err := r.run(ctx, "rev-parse", "--show-toplevel", "--absolute-git-dir")
	if err != nil {
		return nil, err
	}
	workTree, gitDir, _ := strings.Cut(strings.TrimSuffix(out, "\n"), "\n")
	if r.gitDir = filepath.FromSlash(gitDir); !sameFile(workTree, top) {
		return nil, refusal("the repository at %q is set to work on another folder", top)
	}
	if err := r.readSettings(ctx); err != nil {
		return nil, err
	}
	if err := r.checkFolder(); err != nil {
		return nil, err
	}
	// git looks into each nested repository with that one's settings, and passes ours on.
	index, err := r.run(ctx, "ls-files", "--stage", "-z")
	for _, row := range fields(index) {
		mode, name, _ := strings.Cut(row, "\t")
		if !strings.HasPrefix(mode, "160000") || !fspath.Exists(filepath.Join(top, name, ".git")) {
			continue
		}
		nested, err := inspect(ctx, files, filepath.Join(top, name), depth+1)
		if err != nil {
			return nil, err
		}
		r.overrides, r.hasFilters = append(r.overrides, nested.overrides...), r.hasFilters || nested.hasFilters
	}
	return r, err
}

var (
	namedProgram = lazy.Regexp(`(?s)^(filter|merge|hook)\.(.*)\.(?:clean|smudge|process|driver|command)$`)
	include      = lazy.Regexp(`(?s)^include(?:if\..*)?\.path$`)
)

func (r *repository) readSettings(ctx context.Context) error {
	out, err := r.run(ctx, "config", "--list", "--show-origin", "-z")
	if err != nil {
		return err
	}
	for pair := range slices.Chunk(fields(out), 2) {
		source, inFile := strings.CutPrefix(pair[0], "file:")
		if !inFile {
			continue
		}
		source = from(r.dir, source)
		key, value, _ := strings.Cut(pair[len(pair)-1], "\n")
		if r.settings[key] = value; include().MatchString(key) && !r.isOpenToAgent(source) {
			source = from(filepath.Dir(source), value)
		}
		if r.isOpenToAgent(source) {
			return refusal("it takes settings from %q, which is in the workspace", source)
		}
		m := namedProgram().FindStringSubmatch(key)
		if m == nil {
			continue
		}
		name := m[1] + "." + m[2]
		switch {
		case strings.Contains(name, "="):
			return refusal("its setting %q cannot be switched off", key)
		case m[1] == "filter":
			// To pass over a filter could commit a secret in the clear. Required and empty, it makes git stop.
			r.overrides, r.hasFilters = append(r.overrides, name+".clean=", name+".smudge=", name+".process=", name+".required=true"), true
		case m[1] == "merge":
			r.overrides = append(r.overrides, name+".driver=exit 1")
		default:
			r.overrides = append(r.overrides, name+".enabled=false", name+".command=:")
		}
	}
	return nil
}

func (r *repository) isOpenToAgent(file string) bool {
	inGit := strings.HasPrefix(file, r.gitDir+string(filepath.Separator)) || strings.Contains(filepath.ToSlash(file), "/.git/")
	return r.files.Holds(file) && !inGit
}

// checkFolder refuses a .git that leads to another project's repository, or
// through which git would write to some other file of the person's.
func (r *repository) checkFolder() error {
	if !r.files.Holds(r.gitDir) {
		// A linked work tree or a submodule is named by its repository in turn.
		back, _ := os.ReadFile(filepath.Join(r.gitDir, "gitdir"))
		if r.gitDir != filepath.Join(r.dir, ".git") && r.settings["core.worktree"] == "" &&
			!sameFile(filepath.Dir(from(r.gitDir, strings.TrimSpace(string(back)))), r.dir) {
			return refusal("%q points to a repository that does not name it as its own", filepath.Join(r.dir, ".git"))
		}
		return nil
	}
	return filepath.WalkDir(r.gitDir, func(name string, e fs.DirEntry, err error) error {
		rel, _ := filepath.Rel(r.gitDir, name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case e.IsDir() && (rel == "hooks" || rel == "modules" || rel == "lfs" || filepath.Dir(rel) == "objects"):
			return fs.SkipDir
		case e.Type()&fs.ModeSymlink != 0 && rel != "hooks", rel == "commondir":
			return refusal("%q leads to another place", name)
		}
		return nil
	})
}

// caveats says what the person's own git would have done besides.
func (r *repository) caveats(ctx context.Context, action string) (text string) {
	if action != "commit" {
		return ""
	}
	shared, _ := r.run(ctx, "rev-parse", "--git-common-dir")
	hooks := filepath.Join(from(r.dir, strings.TrimSpace(shared)), "hooks")
	if r.settings["core.hookspath"] != "" || slices.ContainsFunc([]string{"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"},
		func(hook string) bool { return fspath.Exists(filepath.Join(hooks, hook)) }) {
		text += "The repository's hooks were not run. Tell the person.\n"
	}
	if sign, set := r.settings["commit.gpgsign"]; set && !slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(sign)) {
		text += "The person signs commits, and this tool does not. Tell them.\n"
	}
	return text
}

// from makes a path of git's absolute.
func from(dir, name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		dir, _ = os.UserHomeDir()
		name = rest
	}
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}
