package signal

import (
	"slices"
	"strings"
	"unicode"
)

type concept struct {
	name string
	// spellings are other ways that a model writes the name, and marks the tokens that prove its use.
	spellings, marks string
}

var concepts = []concept{
	{name: "variables"},
	{name: "types", spellings: "coercion,type coercion"},
	{name: "conditions", spellings: "conditionals", marks: "if switch"},
	{name: "loops", spellings: "iteration", marks: "for while"},
	{name: "functions", marks: "function def lambda"},
	{name: "scope", spellings: "scoping,hoisting"},
	{name: "closures"},
	{name: "call stack"},
	{name: "recursion"},
	{name: "arrays", spellings: "lists"},
	{name: "objects", spellings: "dictionaries"},
	{name: "references", spellings: "memory"},
	{name: "classes", spellings: "class", marks: "class"},
	{name: "errors", spellings: "exceptions,error handling", marks: "try throw raise"},
	{name: "event loop"},
	{name: "timers", marks: "setTimeout setInterval"},
	{name: "promises", marks: "Promise"},
	{name: "microtasks", marks: "queueMicrotask"},
	{name: "async/await", spellings: "async,await", marks: "await"},
	{name: "generators", marks: "yield"},
}

// Concepts is the fixed list, from the ground up.
func Concepts() []string {
	return inOrder(func(concept) bool { return true })
}

func inOrder(wanted func(concept) bool) (names []string) {
	for _, c := range concepts {
		if wanted(c) {
			names = append(names, c.name)
		}
	}
	return names
}

// Known keeps the tags that are on the list, however they are spelt, and drops the rest.
func Known(tags []string) []string {
	plain := func(name string) string {
		return strings.TrimSuffix(strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, name), "s")
	}
	return inOrder(func(c concept) bool {
		return slices.ContainsFunc(strings.Split(c.name+","+c.spellings, ","), func(spelling string) bool {
			return spelling != "" && slices.ContainsFunc(tags, func(tag string) bool { return plain(tag) == plain(spelling) })
		})
	})
}

func conceptsIn(code Code) []string {
	used := map[string]bool{}
	for _, t := range code {
		name, _, _ := strings.Cut(t, ".")
		used[name] = true
	}
	return inOrder(func(c concept) bool {
		return slices.ContainsFunc(strings.Fields(c.marks), func(mark string) bool { return used[mark] })
	})
}

// Tag notes the concepts that a model named for a run.
func (h *History) Tag(runID string, tags []string) {
	if p := h.programs[runID]; p != nil {
		p.tags = append(p.tags, tags...)
	}
}

// Concepts gives the tags of the signal's program. Until a model has named one, its keywords stand in.
func (s Signal) Concepts() []string {
	if tags := Known(s.program.tags); len(tags) > 0 {
		return tags
	}
	return inOrder(func(k concept) bool { return slices.Contains(s.program.seen, k.name) })
}
