package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Target is a file that a command names, from the folder in which the command starts.
type Target struct {
	Path string
	// Pattern says that the path has wildcards or braces, and Itself that a link at its end is not followed.
	Pattern, Itself bool
}

// Targets are the files that a command's own words say it changes. Like Judge, it opens no script.
type Targets struct {
	// Destroyed are deleted or overwritten. Written are added to, made, built or moved.
	Destroyed, Written []Target
	// Unknown says that it deletes or empties a file that only running it would tell.
	Unknown bool
}

// TargetsOf reads a command.
func TargetsOf(command string) Targets {
	r := targetReader{dirs: []string{"."}}
	r.script(command, 0)
	return r.Targets
}

type targetReader struct {
	Targets
	// dirs are all the folders that the command may be in by now. lost says that it may be in another.
	dirs []string
	lost bool
}

// mostDirs bounds the folders that a command's cds are followed into.
const mostDirs = 32

func (r *targetReader) script(script string, depth int) {
	if depth > maxNesting || len(script) > maxCommand || strings.Count(script, "(")+strings.Count(script, "{") > maxBrackets {
		return
	}
	file, err := parse(script)
	if err != nil {
		return
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Redirect:
			switch words := readWords([]*syntax.Word{node.Word}); node.Op {
			case syntax.RdrOut, syntax.RdrClob, syntax.RdrAll:
				r.add(&r.Destroyed, words, false)
			case syntax.AppOut, syntax.AppAll:
				r.add(&r.Written, words, false)
			}
		case *syntax.CallExpr:
			r.command(readWords(node.Args), depth)
		}
		return true
	})
}

func (r *targetReader) command(words []word, depth int) {
	for len(words) > 0 {
		valued, wraps := wrappers[words[0].program()]
		if !wraps && !setting().MatchString(words[0].text) {
			break
		}
		if words = words[1:]; wraps {
			words = words[skipOptions(words, valued):]
		}
	}
	if len(words) < 2 {
		return
	}
	name, args := words[0].program(), words[1:]
	has := func(letters, long string) bool {
		return slices.ContainsFunc(args, func(w word) bool { return w.hasShort(letters) || w.isLong(long) })
	}
	if compiler().MatchString(name) {
		r.add(&r.Written, outputs(name, args), false)
	} else {
		r.add(&r.Destroyed, outputs(name, args), false)
	}
	switch files := operands(args); {
	case len(files) == 0:
	case name == "cd" || name == "pushd":
		r.enter(files[0])
	case name == "rm" || name == "grm" || name == "unlink", name == "shred" || name == "truncate":
		r.Unknown = r.Unknown || r.lost || slices.ContainsFunc(files, func(w word) bool { return w.computed && !strings.HasPrefix(w.text, "/tmp/") })
		r.add(&r.Destroyed, files, name != "shred" && name != "truncate")
	case name == "git" && files[0].text == "rm":
		r.add(&r.Destroyed, files[1:], true)
	case name == "tee" && has("a", "--append"), name == "touch":
		r.add(&r.Written, files, false)
	case name == "tee":
		r.add(&r.Destroyed, files, false)
	case (name == "sed" || name == "perl") && has("i", "--in-place"):
		r.add(&r.Destroyed, files[1:], false)
	case name == "cp" || name == "mv" || name == "install" || name == "ln":
		from, to := files[:len(files)-1], files[len(files)-1]
		if name == "mv" {
			r.add(&r.Written, from, true)
		}
		r.add(&r.Destroyed, []word{to}, name != "cp")
		for _, w := range from { // the last may be a folder
			r.add(&r.Destroyed, []word{{text: path.Join(to.text, path.Base(w.text)), pattern: w.pattern, computed: w.computed || to.computed || w.pattern}}, name != "cp")
		}
	case slices.Contains(shells, name) && has("c", "--command") && !files[0].computed:
		r.script(files[0].text, depth+1)
	}
}

// operands leaves out options. The value of one passes for a file that does not exist.
func operands(args []word) (files []word) {
	for i, w := range args {
		if w.text == "--" {
			return append(files, args[i+1:]...)
		} else if !strings.HasPrefix(w.text, "-") {
			files = append(files, w)
		}
	}
	return files
}

func (r *targetReader) enter(dir word) {
	if dir.computed || dir.pattern || len(r.dirs) > mostDirs {
		r.lost = true
		return
	}
	for _, from := range r.dirs {
		if to := within(from, dir.text); !slices.Contains(r.dirs, to) {
			r.dirs = append(r.dirs, to)
		}
	}
}

func within(dir, name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(dir, name)
}

func (r *targetReader) add(to *[]Target, words []word, itself bool) {
	for _, w := range words {
		for _, dir := range r.dirs {
			if !w.computed && w.text != "" && !strings.HasPrefix(w.text, "/dev/") {
				*to = append(*to, Target{within(dir, w.text), w.pattern, itself})
			}
		}
	}
}
