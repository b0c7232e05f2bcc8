package skill

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/lazy"

	"go.yaml.in/yaml/v4"
)

// frontMatter has the fields that are used. Any other, allowed-tools included,
// has no effect: a file in a project cannot grant permissions.
type frontMatter struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description"`
	Manual      bool   `yaml:"disable-model-invocation"`
}

var (
	fenced = lazy.Regexp(`(?s)\A\s*---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|\z)`)
	// bare finds a value with no quotes, and the indented lines that it runs on to.
	bare      = lazy.Regexp(`(?m)^([\w-]+):[ \t]+([^"'|>#\s].*(?:\n[ \t]+\S.*)*)`)
	validName = lazy.Regexp(`^[\pL\pN][\pL\pM\pN _.:-]{0,63}$`)
)

// parse takes the text of a SKILL.md, with "\n" line ends.
func parse(text string) (head frontMatter, body string, err error) {
	m := fenced().FindStringSubmatch(text)
	if m == nil {
		return head, "", errors.New("it must start with a name and a description between two lines of ---")
	}
	// The line that is added makes the parser's line numbers those of the file.
	if err := yaml.Unmarshal([]byte("\n"+bare().ReplaceAllStringFunc(m[1], asMeant)), &head); err != nil {
		return head, "", fmt.Errorf("its front matter is not valid (%.200s)", clip.OneLine(err.Error()))
	}
	head.Name, head.Description = strings.TrimSpace(head.Name), clip.OneLine(head.Description)
	if head.Description == "" {
		return head, "", errors.New("it has no description, which tells the agent when to use it")
	}
	return head, strings.TrimSpace(text[len(m[0]):]), nil
}

// asMeant quotes a value that people write as prose and YAML would refuse, such
// as "argument-hint: [file] [line]". A description is always prose: YAML would
// end "Uses colour #12" at the #.
func asMeant(entry string) string {
	m := bare().FindStringSubmatch(entry)
	if m[1] != "description" && yaml.Unmarshal([]byte(entry), &frontMatter{}) == nil || m[1] == "disable-model-invocation" {
		return entry
	}
	return m[1] + ": " + strconv.Quote(clip.OneLine(m[2])) + strings.Repeat("\n", strings.Count(entry, "\n"))
}
