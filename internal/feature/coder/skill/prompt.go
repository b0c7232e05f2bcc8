package skill

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/lazy"
)

// Prompt is the text of a prompt file or a skill, for the person to call by name.
type Prompt struct {
	Description, Takes, Body string
	// Ignored are the fields that ask for what a file cannot have.
	Ignored []string
	// names are what the body calls its arguments.
	names      []string
	background bool
}

// fields reads what it can of front matter, and gives the rest of the text.
func fields(text string) (head map[string]any, body string, _ error) {
	m := fenced().FindStringSubmatch(text)
	if m == nil {
		return nil, strings.TrimSpace(text), nil
	}
	if err := yaml.Unmarshal([]byte("\n"+bare().ReplaceAllStringFunc(strings.ReplaceAll(m[1], "\u00a0", " "), asMeant)), &head); err != nil {
		return nil, "", fmt.Errorf("its front matter is not valid (%.200s)", clip.OneLine(err.Error()))
	}
	return head, strings.TrimSpace(text[len(m[0]):]), nil
}

func words(value any, between string) string {
	list, isList := value.([]any)
	if value == nil {
		return ""
	} else if !isList {
		return clip.OneLine(fmt.Sprint(value))
	}
	var all []string
	for _, item := range list {
		all = append(all, words(item, between))
	}
	return strings.Join(all, between)
}

// ParsePrompt takes the text of a prompt file, whose front matter is optional.
func ParsePrompt(text string) (p Prompt, _ error) {
	head, body, err := fields(text)
	if err != nil {
		return p, err
	}
	first, _, _ := strings.Cut(body, "\n")
	p = Prompt{Body: body, Takes: words(head["argument-hint"], ", "), names: strings.Fields(words(head["arguments"], " "))}
	p.background = head["user-invocable"] == false
	p.Description = clip.Head(cmp.Or(words(head["description"], " "), clip.OneLine(strings.TrimLeft(first, "# "))), maxDescription)
	if _, isList := head["argument-hint"].([]any); isList {
		p.Takes = "[" + p.Takes + "]"
	}
	for _, key := range []string{"allowed-tools", "model", "hooks", "context"} {
		if head[key] != nil {
			p.Ignored = append(p.Ignored, key)
		}
	}
	return p, nil
}

// PathsOf gives the patterns to which a file of .claude/rules is limited, or "".
func PathsOf(text string) string {
	head, _, _ := fields(text) // what cannot be read limits nothing
	return words(head["paths"], ", ")
}

var (
	placeholder = lazy.Regexp(`\$ARGUMENTS\[(\d)\]|\$(\d)\b(?:[.,]\d)?|\$([A-Za-z_]\w*)`)
	argument    = lazy.Regexp(`"([^"]*)"|'([^']*)'|“([^”]*)”|(\S+)`)
	codeBlock   = lazy.Regexp("(?s)```.*?```")
	inlineShell = lazy.Regexp("(?m)(?:^|\\s)!`[^`\n]+`|^\\s*```!")
)

// Fill puts arguments into the body, in one pass so that they stay as they were typed. Files count
// them from $1, or from $0 if they use that. A place for which there is no argument stays as it is.
func (p Prompt) Fill(arguments string) string {
	var each []string
	for _, m := range argument().FindAllStringSubmatch(arguments, -1) {
		each = append(each, strings.Join(m[1:], ""))
	}
	first := 1
	for _, m := range placeholder().FindAllString(codeBlock().ReplaceAllString(p.Body, ""), -1) {
		if m == "$0" || m == "$ARGUMENTS[0]" {
			first = 0
		}
	}
	text := placeholder().ReplaceAllStringFunc(p.Body, func(found string) string {
		m := placeholder().FindStringSubmatch(found)
		i := slices.Index(p.names, m[3])
		switch n, _ := strconv.Atoi(m[1] + m[2]); {
		case m[3] == "ARGUMENTS":
			return arguments
		case m[1] != "":
			i = n
		case found == "$"+m[2]:
			i = n - first
		}
		if i < 0 || i >= len(each) {
			return found
		}
		return each[i]
	})
	if inlineShell().MatchString(p.Body) {
		text += "\n\n[The commands that are marked with ! have not been run. Run them with bash first, and use their output.]"
	}
	return text
}

// Prompt reads a skill anew, with a word on its folder.
func (s *Set) Prompt(ctx context.Context, skill Skill) (Prompt, error) {
	text, err := s.read(ctx, skill, fileName)
	if err != nil {
		return Prompt{}, err
	}
	p, err := ParsePrompt(text)
	p.Body = fmt.Sprintf("%s\n\n[%s]", skill.placed(p.Body), s.whereabouts(ctx, skill))
	return p, err
}
