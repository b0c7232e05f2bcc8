package deny

import (
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/agent/tools/shell"
	"glassbox/internal/base/fspath"
)

// textRule has a pattern in which * stands for any text.
type textRule struct {
	*Rule
	pattern string
}

// stricter gives this rule in place of another, if it applies and refuses where the other only asks.
func (t textRule) stricter(other *Rule, applies bool) *Rule {
	if applies && (other == nil || other.Asks && !t.Asks) {
		return t.Rule
	}
	return other
}

// matches ignores case.
func matches(pattern, text string) bool {
	parts := strings.Split(strings.ToLower(pattern), "*")
	text, ok := strings.CutPrefix(strings.ToLower(text), parts[0])
	if !ok || len(parts) == 1 {
		return ok && text == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, text, ok = strings.Cut(text, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(text, parts[len(parts)-1])
}

// commandRules reads "git push *" and the older "git push:*", which both cover a bare "git push" too.
func commandRules(rule *Rule, pattern string) []textRule {
	pattern = strings.Join(strings.Fields(pattern), " ")
	if start, ok := strings.CutSuffix(pattern, ":*"); ok {
		start = strings.TrimSpace(start)
		return []textRule{{rule, start}, {rule, start + " *"}, {rule, pattern}}
	} else if start, ok := strings.CutSuffix(pattern, " *"); ok {
		return []textRule{{rule, start}, {rule, pattern}}
	}
	return []textRule{{rule, pattern}}
}

// Command gives the strictest rule against any part of a script, or nil. If none is sure to
// apply, it gives one that might, because the script works out what it runs only as it runs.
func (r *Rules) Command(script string) (found *Rule, sure bool) {
	if len(r.commands) == 0 {
		return nil, false
	}
	calls, texts := shell.Calls(script)
	var starts []string
	for _, c := range calls {
		if texts = append(texts, strings.Join(c.Words, " ")); c.Open {
			starts = append(starts, strings.ToLower(texts[len(texts)-1]))
		}
	}
	var possible *Rule
	for _, rule := range r.commands {
		found = rule.stricter(found, slices.ContainsFunc(texts, func(text string) bool { return matches(rule.pattern, text) }))
		fixed, _, _ := strings.Cut(strings.ToLower(rule.pattern), "*")
		possible = rule.stricter(possible, slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(fixed, start) }))
	}
	if found == nil || found.Asks && possible != nil && !possible.Asks {
		return possible, false
	}
	return found, true
}

// NamedBy gives the rule against reading a file that a script names, or nil. It serves with no sandbox, where a file cannot be hidden.
// With gitOnly it looks only at git's arguments, so that the model is given the reason and not an empty file.
func (r *Rules) NamedBy(script string, gitOnly bool) *Rule {
	if !r.HidesFiles() {
		return nil
	}
	calls, statements := shell.Calls(script)
	var names []string
	for _, c := range calls {
		for _, word := range c.Words[min(1, len(c.Words)):] {
			if _, name, ok := strings.Cut(word, ":"); ok && c.Words[0] == "git" {
				names = append(names, name)
			} else if !gitOnly || c.Words[0] == "git" && !slices.Contains(c.Words, "check-ignore") && fspath.Exists(r.places.Resolve(word)) {
				names = append(names, word)
			}
		}
	}
	for _, statement := range statements {
		if _, after, ok := strings.Cut(statement, "<"); ok && !gitOnly {
			name, _, _ := strings.Cut(strings.TrimSpace(after), " ")
			names = append(names, strings.Trim(name, `"';`))
		}
	}
	for _, name := range names {
		if name == "" {
			continue
		}
		file := r.places.Resolve(name)
		if rule := first(r.reads, file); rule != nil {
			return rule
		}
		if target, err := filepath.EvalSymlinks(file); err == nil {
			if rule := first(r.reads, target); rule != nil {
				return rule
			}
		}
	}
	return nil
}
