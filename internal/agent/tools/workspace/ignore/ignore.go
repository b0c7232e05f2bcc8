// Package ignore reads .gitignore files, with no need of git.
package ignore

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// File is the name of the files that hold rules.
const File = ".gitignore"

// Rules are in rising order of precedence. They never change, so a folder's
// can be shared by the folders in it.
type Rules []rule

type rule struct {
	glob string
	// A path in the workspace becomes one relative to the rule's file by losing
	// strip, or by gaining prefix if that file lies above the workspace.
	strip, prefix string
	// anchored rules match that path, and the others its last name.
	anchored, negated, foldersOnly, literal bool
}

// With adds the rules of the file in a folder of the workspace. They must be
// asked only about paths below that folder.
func (r Rules) With(folder string, file []byte) Rules {
	return r.with(strings.TrimPrefix(folder+"/", "./"), "", file)
}

// dialect turns git's patterns into doublestar's, which gives braces a meaning
// and has no named classes.
var dialect = strings.NewReplacer(
	`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`,
	"[:digit:]", "0-9", "[:alpha:]", "a-zA-Z", "[:alnum:]", "a-zA-Z0-9", "[:lower:]", "a-z", "[:upper:]", "A-Z", "[:xdigit:]", "0-9a-fA-F",
)

func (r Rules) with(strip, prefix string, file []byte) Rules {
	r = slices.Clip(r)
	for line := range strings.Lines(strings.TrimPrefix(string(file), "\ufeff")) {
		line = strings.TrimRight(line, "\r\n")
		glob := strings.TrimRight(line, " ")
		if strings.HasSuffix(glob, `\`) && glob != line {
			glob += " "
		}
		if glob == "" || glob[0] == '#' {
			continue
		}
		next := rule{strip: strip, prefix: prefix}
		glob, next.negated = strings.CutPrefix(glob, "!")
		glob, next.foldersOnly = strings.CutSuffix(glob, "/")
		next.anchored = strings.Contains(glob, "/")
		// To git, "a/**" is what is in a, and not a itself.
		if strings.HasSuffix(glob, "/**") {
			glob += "/*"
		}
		next.glob = dialect.Replace(strings.TrimPrefix(glob, "/"))
		next.literal = !strings.ContainsAny(next.glob, `*?[\`)
		if doublestar.ValidatePattern(next.glob) {
			r = append(r, next)
		}
	}
	return r
}

// Match reports whether the rules ignore a path whose folders are not ignored.
func (r Rules) Match(name string, isFolder bool) bool {
	base := path.Base(name)
	for i := len(r) - 1; i >= 0; i-- {
		rule, subject := &r[i], base
		if rule.foldersOnly && !isFolder {
			continue
		}
		if rule.anchored {
			subject = rule.prefix + strings.TrimPrefix(name, rule.strip)
		}
		if rule.matches(subject) {
			return !rule.negated
		}
	}
	return false
}

func (r *rule) matches(subject string) bool {
	if r.literal {
		return r.glob == subject
	}
	if suffix, ok := strings.CutPrefix(r.glob, "*"); ok && !r.anchored && !strings.ContainsAny(suffix, `*?[\`) {
		return strings.HasSuffix(subject, suffix)
	}
	return doublestar.MatchUnvalidated(r.glob, subject)
}

// Outer returns the rules that reach a workspace from the repository that
// holds it: .git/info/exclude, and the files in the folders above. If they
// ignore the workspace itself, it is no part of that repository and has none.
func Outer(dir string) Rules {
	top := dir
	for {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			break
		}
		if top == filepath.Dir(top) {
			return nil
		}
		top = filepath.Dir(top)
	}
	rules, _ := between(top, dir)
	return rules
}

// Tracks reports whether a folder is part of the repository at top, which it is unless that ignores it.
func Tracks(top, dir string) bool {
	_, tracked := between(top, dir)
	return tracked
}

func between(top, dir string) (rules Rules, tracked bool) {
	below := func(folder string) string {
		rel, _ := filepath.Rel(folder, dir)
		return strings.TrimPrefix(filepath.ToSlash(rel)+"/", "./")
	}
	exclude := ReadRegular(filepath.Join(top, ".git", "info", "exclude"))
	rules, fromTop := Rules{}.with("", below(top), exclude), Rules{}.With(".", exclude)
	for folder, rel := top, "."; folder != dir; {
		file := ReadRegular(filepath.Join(folder, File))
		rules, fromTop = rules.with("", below(folder), file), fromTop.With(rel, file)
		next, _, _ := strings.Cut(below(folder), "/")
		folder, rel = filepath.Join(folder, next), path.Join(rel, next)
		if fromTop.Match(rel, true) {
			return nil, false
		}
	}
	return rules, true
}

// ReadRegular is empty for anything but a regular file of ordinary size.
func ReadRegular(name string) []byte {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return nil
	}
	data, _ := os.ReadFile(name)
	return data
}
