package foreign

import (
	"cmp"
	"slices"
)

type geminiAssembler struct {
	// envelope is what the server for Google logins puts around each chunk, or nil.
	response, envelope *tree
	candidates         map[string]*tree
}

func newGeminiAssembler() assembler {
	return &geminiAssembler{response: treeWith(), candidates: map[string]*tree{}}
}

// unwrapped is an answer without that envelope.
func unwrapped(answer *tree) *tree {
	if inner := answer.get("response"); inner.is('{') {
		return inner
	}
	return answer
}

func (a *geminiAssembler) add(chunk *tree) {
	if inner := unwrapped(chunk); inner != chunk {
		a.envelope, chunk = cmp.Or(a.envelope, treeWith()).update(chunk), inner
	}
	for _, c := range chunk.list("candidates") {
		index := cmp.Or(c.get("index"), treeOf(0)).String()
		if a.candidates[index] == nil {
			a.candidates[index] = treeWith("content", treeWith("role", "model", "parts", []*tree{}))
			a.response.push("candidates", a.candidates[index])
		}
		candidate := a.candidates[index].update(c, "content", "citationMetadata", "logprobsResult")
		candidate.extend("citationMetadata", c.get("citationMetadata"))
		candidate.extend("logprobsResult", c.get("logprobsResult"))
		content := candidate.get("content").update(c.get("content"), "parts")
		for _, part := range c.list("content", "parts") {
			switch last := lastTree(content.list("parts")); {
			case onlyText(part) && part.str("text") == "":
			case onlyText(part) && onlyText(last) && part.get("thought").is('t') == last.get("thought").is('t'):
				last.extend("text", part.get("text"))
			default:
				content.push("parts", part)
			}
		}
	}
	a.response.update(chunk, "candidates")
}

// onlyText is false for a signed part, which must go back as it came.
func onlyText(part *tree) bool {
	for key := range part.members {
		if key != "text" && key != "thought" {
			return false
		}
	}
	return part.get("text").is('"')
}

func (a *geminiAssembler) answer() (*tree, bool) {
	candidates := a.response.list("candidates")
	open := slices.ContainsFunc(candidates, func(c *tree) bool { return c.str("finishReason") == "" })
	whole := len(candidates) > 0 && !open || a.response.str("promptFeedback", "blockReason") != ""
	if a.envelope != nil {
		return a.envelope.set("response", a.response), whole
	}
	return a.response, whole
}
