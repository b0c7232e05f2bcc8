package tutor

import (
	"cmp"
	"slices"
	"strings"

	"glassbox/internal/base/lazy"

	"glassbox/internal/feature/cell/runner"
	"glassbox/internal/feature/cell/signal"
)

// piece is a stretch of a reply: prose, or the inside of a code block.
type piece struct {
	raw string
	// For a code block, info follows its opening fence and code is what it holds.
	fenced     bool
	info, code string
}

var (
	opening    = lazy.Regexp("^([ \t>]*)(?:[-*] |\\d+\\. )?(`{3,}|~{3,})[ \t]*([^`\\s]*)[^`]*$")
	lineNumber = lazy.Regexp(`(?m)^ *\d+ ?\| ?`)
)

// split takes a block that is never closed to run to the end.
func split(reply string) (pieces []piece) {
	var now piece
	var margin, fence string
	for line := range strings.Lines(reply) {
		m := opening().FindStringSubmatch(line)
		switch {
		case !now.fenced && m != nil:
			pieces, now = append(pieces, now), piece{raw: line, fenced: true, info: strings.ToLower(m[3])}
			margin, fence = m[1], m[2]
		case now.fenced && m != nil && m[3] == "" && strings.HasPrefix(m[2], fence):
			now.raw += line
			pieces, now = append(pieces, now), piece{}
		case now.fenced:
			now.raw, now.code = now.raw+line, now.code+strings.TrimPrefix(line, margin)
		default:
			now.raw += line
		}
	}
	return append(pieces, now)
}

var inlineCode = lazy.Regexp("`[^`\n]+`")

// CodeIn lists all that a learner could copy from a reply: its blocks, its
// inline code and, as a model may use no marks at all, the rest of it.
func CodeIn(reply string) (found []string) {
	for _, p := range split(reply) {
		if p.fenced {
			found = append(found, p.code, lineNumber().ReplaceAllString(p.code, ""))
			continue
		}
		for _, span := range inlineCode().FindAllString(p.raw, -1) {
			found = append(found, strings.Trim(span, "`"))
		}
		if bare := bareCode(p.raw); bare != "" {
			found = append(found, bare)
		}
	}
	return slices.Compact(found)
}

var (
	fenceNames = map[string]runner.Language{
		"js": runner.JavaScript, "javascript": runner.JavaScript, "mjs": runner.JavaScript, "node": runner.JavaScript,
		"py": runner.Python, "python": runner.Python, "python3": runner.Python,
	}
	codeLine = lazy.Regexp(`(?m)^[ \t]*(?:(?:const|let|var) [\w$\[{]|(?:async )?(?:function|def)\b.*\(|class \w+.*[:{]|(?:for|while|if) ?\(|for \w+ in |(?:await )?[\w$.]+\(|[\w$.]+ [-+*]?= |[})\]]+[;,)]*$).*$`)
)

// bareCode is the stretch from the first line that looks like code to the last.
func bareCode(prose string) string {
	at := codeLine().FindAllStringIndex(prose, -1)
	if at == nil {
		return ""
	}
	return prose[at[0][0]:at[len(at)-1][1]]
}

// program gives a block's code if it is a program, and not output, a trace or another language.
func (p piece) program(assumed runner.Language) (runner.Language, string) {
	code := strings.Trim(p.code, "\r\n")
	// A block copied from a run's card starts with a number. Elsewhere, 1 | 2 is code.
	if at := lineNumber().FindStringIndex(code); at != nil && at[0] == 0 {
		code = lineNumber().ReplaceAllString(code, "")
	}
	if language, named := fenceNames[p.info]; named {
		return language, code
	}
	if p.fenced && p.info == "" && codeLine().MatchString(code) {
		return assumed, code
	}
	return "", ""
}

// Starter finds the program in a reply to AskStarter, and gives all the rest of the reply as words. The code is empty if there is none.
func Starter(reply string, asked runner.Language) (language runner.Language, code, words string) {
	pieces := split(reply)
	at := 0
	for _, p := range pieces {
		if language, code = p.program(asked); strings.TrimSpace(code) != "" {
			return language, code, strings.TrimSpace(reply[:at] + reply[at+len(p.raw):])
		}
		at += len(p.raw)
	}
	if len(pieces) > 1 {
		return asked, "", reply
	}
	code = bareCode(reply)
	return asked, code, strings.TrimSpace(strings.Replace(reply, code, "", 1))
}

// Explanation is a reply about a run, checked against it.
type Explanation struct {
	// Text is the whole reply, with each citation of a step that exists made a link to #trace-N.
	Text string
	// Cited are the steps that it links to, and Unlinked counts the citations of steps that do not exist.
	Cited    []int
	Unlinked int
	// Question and Experiment are a suggestion, and the whole program that tries it. Either may be empty.
	Question, Experiment string
	Concepts             []string
}

var (
	conceptLine = lazy.Regexp(`(?im)concepts?[*_]*:[*_ \t]*((?:.+)|(?:\n+[-*] .+)*)$`)
	tagBreak    = lazy.Regexp(`[,;\n]| and `)
	question    = lazy.Regexp(`(?i)what (?:happens|would happen|will happen) (?:if|when)\b[^?\n]{0,300}\?`)
)

// Read checks a reply. What it finds is copied and never cut out, so no misreading can lose the model's words.
// Unless an explanation was asked for, the reply may be about something else, and only a citation in brackets counts.
func Read(reply string, language runner.Language, code string, steps int, asked bool) Explanation {
	var e Explanation
	var text strings.Builder
	for _, p := range split(reply) {
		if p.fenced {
			if asked && e.Experiment == "" {
				e.Experiment = experiment(p, language, code)
			}
			text.WriteString(p.raw)
			continue
		}
		if asked {
			for _, m := range conceptLine().FindAllStringSubmatch(p.raw, -1) {
				e.Concepts = signal.Known(append(tagBreak().Split(m[1], -1), e.Concepts...))
			}
			e.Question = cmp.Or(e.Question, question().FindString(p.raw))
		}
		text.WriteString(e.cite(p.raw, steps, asked))
	}
	e.Text = text.String()
	return e
}
