package deny

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/base/fspath"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// pathRule is a pattern of .gitignore's kind, from one folder.
type pathRule struct {
	*Rule
	// dir and pattern are as written, for looking on the disk. An empty pattern is dir itself.
	dir, pattern string
	// under is dir with a final slash, and glob the pattern, both folded.
	under, glob string
	// anywhere says that the pattern is a name at any depth, and exception that it takes back what earlier ones cover.
	anywhere, folderOnly, exception bool
}

// fold makes names equal that some disks do not tell apart.
func fold(name string) string { return strings.ToLower(norm.NFC.String(filepath.ToSlash(name))) }

func (r *Rules) pathRules(rule *Rule, base, pattern string) (rules []pathRule, _ error) {
	pattern, exception := strings.CutPrefix(pattern, "!")
	if !doublestar.ValidatePattern(pattern) {
		return nil, errors.New("its pattern has a bracket that is not closed")
	} else if strings.Contains(pattern, "$") || windowsPath(pattern) {
		return nil, errors.New("a path takes forward slashes and no variable. Start it with ./, ~/ or //")
	}
	trimmed := strings.TrimSuffix(strings.TrimSuffix(pattern, "/**"), "/")
	folderOnly := trimmed != pattern
	roots := append([]string{r.places.Workspace}, r.places.Others...)
	switch {
	case strings.HasPrefix(pattern, "//"):
		rules = r.anchored(rule, "/", trimmed)
	case strings.HasPrefix(pattern+"/", "~/"):
		if r.places.Home == "" {
			return nil, errors.New("the home folder is not known")
		}
		rules = r.anchored(rule, r.places.Home, trimmed[1:])
	case strings.HasPrefix(pattern, "/"):
		rules = slices.Concat(r.anchored(rule, base, trimmed), r.anchored(rule, r.places.Workspace, trimmed))
		// One slash too few is a common slip, and here it can mean nothing else.
		if slices.ContainsFunc(append(roots, r.places.Home), func(root string) bool { return root != "" && strings.HasPrefix(pattern, root+"/") }) {
			rules = append(rules, r.anchored(rule, "/", trimmed)...)
		}
	default:
		name := strings.TrimPrefix(path.Clean(trimmed), "**/")
		for _, root := range roots {
			if strings.Contains(name, "/") || name == "." || name == ".." {
				rules = append(rules, r.anchored(rule, root, trimmed)...)
			} else {
				rules = append(rules, pathRule{Rule: rule, dir: root, pattern: "**/" + name, under: folder(root), glob: fold(name), anywhere: true})
			}
		}
	}
	for i := range rules {
		rules[i].folderOnly, rules[i].exception = folderOnly, exception
	}
	return rules, nil
}

// windowsPath knows a backslash that escapes nothing.
func windowsPath(pattern string) bool {
	_, after, found := strings.Cut(pattern, `\`)
	return found && (after == "" || !strings.ContainsAny(after[:1], `*?[]{}()!# \`) || strings.HasPrefix(after, "**"))
}

func folder(dir string) string { return strings.TrimSuffix(fold(dir), "/") + "/" }

// anchored gives a pattern from a folder, both as it is written and with the links in its fixed start followed.
func (*Rules) anchored(rule *Rule, base, pattern string) (rules []pathRule) {
	fixed, rest := doublestar.SplitPattern(path.Clean("./" + pattern))
	if !strings.ContainsAny(rest, `*?[{\`) {
		fixed, rest = path.Join(fixed, rest), ""
	}
	dir := filepath.Join(base, fixed)
	for _, dir := range slices.Compact([]string{dir, fspath.Real(dir)}) {
		rules = append(rules, pathRule{Rule: rule, dir: dir, pattern: rest, under: folder(dir), glob: fold(rest)})
	}
	return rules
}

// covers judges a path itself, and not the folders above it.
func (p *pathRule) covers(name, folded string) bool {
	rel, inside := strings.CutPrefix(folded, p.under)
	if p.anywhere {
		rel = rel[strings.LastIndexByte(rel, '/')+1:]
	}
	if p.glob == "" && folded != p.under[:len(p.under)-1] || p.glob != "" && (!inside || !doublestar.MatchUnvalidated(p.glob, rel)) {
		return false
	}
	if p.folderOnly {
		info, err := os.Lstat(name)
		return err != nil || !info.Mode().IsRegular()
	}
	return true
}

// covering gives a rule that covers a path itself. In each list the last that applies decides.
func covering(lists [][]pathRule, name string) *Rule {
	folded := fold(name)
	for _, list := range lists {
		for i := len(list) - 1; i >= 0; i-- {
			if p := &list[i]; p.covers(name, folded) {
				if p.exception {
					break
				}
				return p.Rule
			}
		}
	}
	return nil
}

// first gives a rule that covers a path, or a folder above it.
func first(lists [][]pathRule, name string) *Rule {
	for ; name != filepath.Dir(name); name = filepath.Dir(name) {
		if rule := covering(lists, name); rule != nil {
			return rule
		}
	}
	return nil
}

func holdsAny(lists [][]pathRule) bool {
	return slices.ContainsFunc(lists, func(list []pathRule) bool { return len(list) > 0 })
}

// HidesFiles reports whether any rule denies reading a path.
func (r *Rules) HidesFiles() bool { return holdsAny(r.reads) }

// Hides reports whether a rule denies reading a path.
func (r *Rules) Hides(name string) bool { return first(r.reads, name) != nil }

// GuardsFiles reports whether any rule denies reading or changing a path.
func (r *Rules) GuardsFiles() bool { return r.HidesFiles() || holdsAny(r.edits) }

// FreezesFiles reports whether a rule that someone wrote denies changing a path.
func (r *Rules) FreezesFiles() bool {
	return slices.ContainsFunc(slices.Concat(r.edits...), func(p pathRule) bool { return slices.Contains(r.Understood, p.Rule) })
}

// Guard is a workspace.Guard. What may not be read may not be changed either.
func (r *Rules) Guard(name string, write bool) error {
	rule := first(r.reads, name)
	if rule == nil && write {
		rule = first(r.edits, name)
	}
	if rule == nil {
		return nil
	}
	return fmt.Errorf("it is denied by the rule %s. %s", rule, Advice)
}

// Advice ends a refusal. It is meant for the model.
const Advice = "Do not try another way; tell the person if the task needs it"

// Withheld lists what is on the disk now and may not be read, and what may only be read. A folder stands for all that is in it.
func (r *Rules) Withheld() (unread, unwritten []string) {
	roots := append([]string{r.places.Workspace}, r.places.Others...)
	judge := func(name string, by func([][]pathRule, string) *Rule) (hidden bool) {
		if hidden = by(r.reads, name) != nil; hidden {
			unread = append(unread, name)
		} else if by(r.edits, name) != nil {
			unwritten = append(unwritten, name)
		}
		return hidden
	}
	deep := false
	for _, p := range slices.Concat(slices.Concat(r.reads...), slices.Concat(r.edits...)) {
		names := []string{"."}
		if strings.Contains(p.pattern, "**") {
			deep = true
			continue
		} else if p.pattern != "" {
			names, _ = doublestar.Glob(os.DirFS(p.dir), p.pattern, doublestar.WithCaseInsensitive()) // the pattern is valid
		}
		for _, name := range names {
			if name = filepath.Join(p.dir, name); fspath.Exists(name) {
				judge(name, first)
			}
		}
	}
	for _, root := range roots {
		if judge(root, first) || !deep {
			continue
		}
		_ = filepath.WalkDir(root, func(name string, e fs.DirEntry, err error) error { // a command cannot list it either
			if err == nil && name != root && (slices.Contains(roots, name) || judge(name, covering) || e.Name() == ".git") && e.IsDir() {
				return fs.SkipDir
			}
			return nil
		})
	}
	slices.Sort(unread)
	slices.Sort(unwritten)
	return slices.Compact(unread), slices.Compact(unwritten)
}
