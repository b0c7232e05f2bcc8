package shell

import (
	"path"
	"slices"
	"strings"
)

// RewritesHistory names a git command in a script that can discard commits, stashes or staged work, or gives "". Like Judge, it opens no script.
func RewritesHistory(script string) string {
	if !strings.Contains(script, "git") {
		return ""
	}
	calls, _ := Calls(script)
	for _, c := range calls {
		if len(c.Words) == 0 || path.Base(c.Words[0]) != "git" {
			continue
		}
		args := make([]word, len(c.Words)-1)
		for i := range args {
			args[i].text = c.Words[i+1]
		}
		if start := gitCommandAt(args); start < len(args) && discards(args[start].text, args[start+1:]) {
			return "git " + args[start].text
		}
	}
	return ""
}

// gitCommandAt is the index of the word that follows git's own options.
func gitCommandAt(args []word) (start int) {
	for ; start < len(args) && strings.HasPrefix(args[start].text, "-"); start++ {
		if slices.Contains([]string{"-C", "-c", "--git-dir", "--work-tree", "--namespace"}, args[start].text) && start+1 < len(args) {
			start++
		}
	}
	return start
}

func discards(command string, args []word) bool {
	has := func(letters string, words ...string) bool {
		return slices.ContainsFunc(args, func(w word) bool {
			name, _, _ := strings.Cut(w.text, "=")
			return w.hasShort(letters) || slices.Contains(words, name)
		})
	}
	switch command {
	case "reset", "rebase", "filter-branch", "filter-repo", "update-ref", "prune":
		return true
	case "commit":
		return has("", "--amend")
	case "branch":
		return has("DfMC", "--force")
	case "tag":
		return has("df", "--delete", "--force")
	case "checkout":
		return has("B")
	case "switch":
		return has("C", "--force-create")
	case "stash":
		return has("", "drop", "clear", "pop") // undo would take back what a pop had brought, and the stash would be gone
	case "reflog":
		return has("", "expire", "delete")
	case "gc":
		return has("", "--prune")
	}
	return false
}
