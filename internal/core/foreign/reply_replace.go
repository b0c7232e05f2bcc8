package foreign

import (
	"slices"
	"strings"
)

// Replace passes the reply's text and arguments through a function. Ids, names, signatures and reasoning,
// which a signature may cover, stay as they are.
func (r *Reply) Replace(replace func(string) string) *Reply {
	answer := parseTree(r.Body)
	replaceIn(answer, false, replace)
	return newReply(r.Format, answer)
}

// replaceIn looks for what the model said. Inside that, every string and number counts.
func replaceIn(t *tree, said bool, replace func(string) string) {
	switch {
	case t.is('['):
		for _, item := range t.list() {
			replaceIn(item, said, replace)
		}
	case t.is('{'):
		if kind := t.str("type"); !said && (t.get("thought").is('t') || kind == "thinking" || strings.HasPrefix(kind, "reasoning")) {
			return
		}
		for key, value := range t.members {
			words := slices.Contains([]string{"text", "input", "args", "arguments", "action", "operation"}, key) || key == "content" && value.is('"')
			replaceIn(value, said || words, replace)
		}
	case !said || t == nil:
	case t.is('"'):
		if text := replace(t.str()); text != t.str() {
			*t = *treeOf(text)
		}
	default:
		if number := parseTree([]byte(replace(t.String()))); number != nil {
			*t = *number
		}
	}
}
