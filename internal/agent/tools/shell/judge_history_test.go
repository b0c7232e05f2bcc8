package shell

import (
	"strings"
	"testing"
)

func TestWhatDiscardsGitsRecordIsNamed(t *testing.T) {
	for command := range strings.SplitSeq(`git reset --hard HEAD~2|cd a && git -c a=b commit --amend -m x|sh -c 'git stash drop'|git branch -D old|git rebase main|`+
		`git tag -d v1|git checkout -B main|git switch -C main|git gc --prune=now|git reflog expire --all|/usr/bin/git update-ref -d x`, "|") {
		if RewritesHistory(command) == "" {
			t.Errorf("%s passes", command)
		}
	}
	for command := range strings.SplitSeq(`git status|git commit -m reset|git branch -d merged|git checkout -b new|git stash list|git tag v1|git reflog|echo git reset|git`, "|") {
		if how := RewritesHistory(command); how != "" {
			t.Errorf("%s is taken for %s", command, how)
		}
	}
}
