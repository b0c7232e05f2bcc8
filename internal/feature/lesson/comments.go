package lesson

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Comments are the lines of comment in a lesson's file, by the field that each is about, such as "check.says".
// They go with their card or task, so that they are written back in their place however those are moved.
type Comments map[string][]string

// deepestField bounds the parts of a field's path. A comment on a deeper one goes to the field that holds it.
const deepestField = 8

// readFields visits each field and heading of a TOML text, with its path and the start of its line.
// An item of a list of tables has its place in the path, as in tasks.2.text. Comments after the last come with no path.
func readFields(text string, visit func(path []string, start int, comments []string)) {
	p := unstable.Parser{KeepComments: true}
	p.Reset([]byte(text))
	var table, comments []string
	items := map[string]int{}
	for p.NextExpression() {
		e := p.Expression()
		if comments = appendComments(comments, e); e.Kind == unstable.Comment {
			continue
		}
		var path []string
		if e.Kind == unstable.KeyValue {
			path = slices.Clone(table)
		}
		at := 0
		for keys := e.Key(); keys.Next() && len(path) < deepestField; {
			path, at = append(path, string(keys.Node().Data)), int(keys.Node().Raw.Offset)
			list := strings.Join(path, ".")
			if e.Kind == unstable.ArrayTable && keys.IsLast() {
				items[list]++
			}
			if items[list] > 0 {
				path = append(path, strconv.Itoa(items[list]-1))
			}
		}
		if e.Kind != unstable.KeyValue {
			table = path
		}
		visit(path, strings.LastIndexByte(text[:at], '\n')+1, comments)
		comments = nil
	}
	visit(nil, len(text), comments)
}

// appendComments adds those within an expression, and the one that ends its line.
func appendComments(comments []string, n *unstable.Node) []string {
	for ; n.Valid(); n = n.Next() {
		if n.Kind == unstable.Comment {
			comments = append(comments, strings.TrimSpace(string(n.Data)))
		}
		comments = appendComments(comments, n.Child())
	}
	return comments
}

func commentsIn(text string) Comments {
	all := Comments{}
	readFields(text, func(path []string, _ int, comments []string) {
		all.add("", Comments{strings.Join(path, "."): comments})
	})
	return all
}

// add takes in the comments of the card or task at a path, or with none those of the file.
func (c Comments) add(at string, more Comments) {
	for field, lines := range more {
		if path := strings.Trim(at+"."+field, "."); len(lines) > 0 {
			c[path] = append(c[path], lines...)
		}
	}
}

// takeItems moves out the comments of each of the file's cards or tasks, by its place.
func (c Comments) takeItems(list string) map[int]Comments {
	items := map[int]Comments{}
	for path, lines := range c {
		rest, within := strings.CutPrefix(path, list+".")
		place, field, _ := strings.Cut(rest, ".")
		if i, err := strconv.Atoi(place); within && err == nil {
			if items[i] == nil {
				items[i] = Comments{}
			}
			items[i][field] = lines
			delete(c, path)
		}
	}
	return items
}

// lineStarts gives where each field of a text, and each that holds one, first stands.
func lineStarts(text string) map[string]int {
	starts := map[string]int{"": len(text)}
	readFields(text, func(path []string, start int, _ []string) {
		for n := range path {
			field := strings.Join(path[:n+1], ".")
			if _, known := starts[field]; !known {
				starts[field] = start
			}
		}
	})
	return starts
}

// placeIn puts each comment above its field, or if that has gone above what held it. Those about no field come last.
func (c Comments) placeIn(text string) string {
	starts, above := lineStarts(text), map[int][]string{}
	for _, field := range slices.Sorted(maps.Keys(c)) {
		path := strings.SplitN(field, ".", 2*deepestField)
		for n := len(path); n >= 0; n-- {
			if start, found := starts[strings.Join(path[:n], ".")]; found {
				above[start] = append(above[start], c[field]...)
				break
			}
		}
	}
	var out strings.Builder
	done := 0
	for _, start := range slices.Sorted(maps.Keys(above)) {
		out.WriteString(text[done:start])
		for _, line := range above[start] {
			out.WriteString("#" + strings.ReplaceAll(strings.TrimPrefix(line, "#"), "\n", "\n#") + "\n")
		}
		done = start
	}
	return out.String() + text[done:]
}

// showIn moves the comments on a form's other settings into their text, where they can be read and changed.
func (c Comments) showIn(more string) string {
	shown := Comments{}
	for field := range lineStarts(more) {
		if lines, ok := c[field]; ok {
			shown[field] = lines
			delete(c, field)
		}
	}
	return strings.TrimSpace(shown.placeIn(more + "\n"))
}
