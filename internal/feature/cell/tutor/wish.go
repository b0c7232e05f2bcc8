package tutor

import (
	"strings"

	"glassbox/internal/base/lazy"
)

const (
	// A wish counts only at the end of a clause, or before words that keep it a wish to code.
	clauseEnd = `(?: (?:please|now|myself|too|first|instead|then|here|for myself|a bit|a little))*\s*(?:[.,;:!?]|$)`
	thatOne   = `(?: (?:it|that|this|this one|that one))?`
	inCode    = `in (?:a )?(?:code|code cell|javascript|js|python)`
	anyCode   = `(?:(?:some|a (?:bit|piece|snippet|few lines) of|a little|my own|my|the|this|that) )?(?:code|(?:javascript|js|python)(?: code)?)`
	aProgram  = `(?:a|my own|my|this|that|the) (?:(?:little|small|short|quick|simple|javascript|js|python) )*(?:program|snippet|(?:javascript|js|python) script)`
	aCell     = `(?:(?:a|an|the|another|my) )?(?:(?:new|blank|empty|fresh) )?(?:(?:code|coding|javascript|js|python) )+(?:cell|editor|playground|sandbox)`
	// A command counts only at the start of a clause, so that "Jupyter fails to open a cell" does not.
	clauseStart = `(?:^|[.,;:!?] )(?:(?:and|now|ok|okay|please|just|so|then|(?:can|could|would|will) you) )*`
	iWant       = `(?:let me|(?:can|could|may) (?:i|we)|(?:i|we)(?: (?:just |really )?(?:want|need)|'d like|'d love| would like| would love) to|i wanna|let'?s)(?: (?:please|just|now))?`
	// After code has been named, these may follow it and leave it a wish.
	aboutCode = `(?: (?:out|for me|with you|of my own))?(?: ` + inCode + `)?(?:` + clauseEnd + `| (?:about|so|that|which|to (?:try|test|see|check|run|play|experiment))\b)`
	// People also implement policies and plans, so the verb counts only with something that is programmed.
	programmed = `(?:\w*sort(?:ing)?|search|recursion|fibonacci|factorial|fizzbuzz|inheritance|memoization|(?:algorithm|function|closure|loop|array|queue|stack|heap|tree|trie|graph|linked list|hash ?(?:map|table)|cache|iterator|generator|parser|counter|timer|calculator)s?)`
)

var (
	wish = lazy.Regexp(`\b(?:` + strings.Join([]string{
		iWant + ` (?:(?:run|execute|test|write|type|try(?: out)?|play(?: around)? with|experiment with|step through)(?: and run)? (?:` + anyCode + aboutCode + `|` + aProgram + `(?: ` + inCode + `)?` + clauseEnd + `)` +
			`|(?:open|start|have|get|use)(?: up)? ` + aCell + aboutCode +
			`|run (?:it|that|this)(?: ` + inCode + `)?` + clauseEnd +
			`|do some (?:coding|programming)` + clauseEnd + `|` +
			`try` + thatOne + `(?: out)?(?: ` + inCode + `)?` + clauseEnd +
			`|experiment(?: with (?:it|that|this|the code))?` + clauseEnd +
			`|write (?:it|that|this|the code|some code)` + clauseEnd +
			`|code(?:` + thatOne + `(?: up)?` + clauseEnd + `| (?:a|an|my own) ))`,
		`show me how to code(?: |` + clauseEnd + `)`,
		`show me how to implement(?:` + thatOne + clauseEnd + `|(?: [\w'-]+){0,4} ` + programmed + `(?:` + clauseEnd + `| (?:with|without|using|that|from)\b)|[^.!?]{0,60} ` + inCode + `\b)`,
		`(?:show|explain|see|try|write|demonstrate)\b[^.!?]{0,60} in code(?:` + clauseEnd + `| (?:how|what|why)\b)`,
	}, "|") + `)|` + clauseStart + `(?:in code` + clauseEnd + `|(?:a )?(?:new )?code cell(?: please|, please)?[.!]?$` +
		`|(?:open(?: up| me)?|start|create|make(?: me)?|add|give me|bring up|i (?:want|need)|i'd like) ` + aCell + aboutCode + `|open (?:a|the)(?: new| blank)? cell` + clauseEnd + `)|\b(?:look|work|that|this|it)(?: like)? in code\s*\?`)
	refusal = lazy.Regexp(`\b(?:don't|do not|dont|doesn't|won't|wouldn't|didn't|never|not|no need to)\b[^.,;!?]*$`)
	quoted  = lazy.Regexp("(?s)```.*?(?:```|$)|`[^`]*`|\"[^\"]*\"|“[^”]*”")
)

// longestWish keeps a pasted text that happens to hold a phrase from opening a cell.
const longestWish = 400

// WantsCell reports whether a message asks to try something in code.
func WantsCell(message string) bool {
	if len(message) > longestWish {
		return false
	}
	text := strings.NewReplacer("’", "'", "\n", ". ").Replace(strings.ToLower(quoted().ReplaceAllString(message, " quoted ")))
	text = strings.Join(strings.Fields(text), " ")
	at := wish().FindStringIndex(text)
	return at != nil && !refusal().MatchString(text[:at[0]])
}
