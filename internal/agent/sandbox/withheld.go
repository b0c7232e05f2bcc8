package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"glassbox/internal/base/fault"
)

// maxWithheld keeps a command's mounts well below what bubblewrap takes.
const maxWithheld = 1000

// withhold takes from one command what the person's rules deny. It only ever narrows the view.
func (l *local) withhold(p *runSpec) error {
	if l.policy.Withheld == nil {
		return nil
	}
	unread, unwritten := l.policy.Withheld()
	if n := len(unread) + len(unwritten); n > maxWithheld {
		return fault.New(Unavailable, "The command did not run: the deny rules cover %d files, and the sandbox can withhold %d. Have the rules name their folders instead.", n, maxWithheld)
	}
	for _, path := range eachPath(unwritten, realPath) {
		if p.view.at(path) == writable {
			p.view[path], p.fixed = readable, append(p.fixed, path)
		}
	}
	var attributes strings.Builder
	for _, path := range eachPath(unread, realPath) {
		if p.view.at(path) == hidden {
			continue
		}
		for inner := range p.view {
			if within(inner, path) && !within(inner, l.home) && !within(inner, l.own) {
				delete(p.view, inner)
			}
		}
		p.view[path], p.fixed = hidden, append(p.fixed, path)
		attributes.WriteString(withoutDiff(path))
	}
	if attributes.Len() == 0 {
		return nil
	}
	// Git gives up on a tracked file that has become a device, and would print a hidden one's old text as a change.
	dir, err := os.MkdirTemp(l.own, "withheld-")
	if p.blank = filepath.Join(dir, "blank"); err == nil {
		err = errors.Join(os.WriteFile(p.blank, nil, 0o400), os.WriteFile(filepath.Join(dir, "attributes"), []byte(attributes.String()), 0o400))
	}
	if err != nil {
		return notStarted(err)
	}
	p.view[dir] = readable
	p.env["GIT_CONFIG_PARAMETERS"] = "'core.attributesFile=" + strings.ReplaceAll(filepath.Join(dir, "attributes"), "'", `'\''`) + "'"
	return nil
}

// withoutDiff gives the lines of attributes by which git takes a path for binary, in the repository that holds it.
func withoutDiff(path string) string {
	for top := filepath.Dir(path); top != filepath.Dir(top); top = filepath.Dir(top) {
		if exists(filepath.Join(top, ".git")) {
			pattern := strings.NewReplacer(`\`, "?", `"`, "?", "[", "?", "\n", "?").Replace(strings.TrimPrefix(path, top))
			return fmt.Sprintf("\"%s\" -diff\n\"%[1]s/**\" -diff\n", pattern)
		}
	}
	return ""
}
