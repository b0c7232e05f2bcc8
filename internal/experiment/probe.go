package experiment

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"glassbox/internal/fault"
	"glassbox/internal/plainjson"
	"glassbox/internal/session"
)

const maxProbe = 2000

func checkProbe(p session.Probe) (session.Probe, error) {
	p.Contains, p.Tool = strings.TrimSpace(p.Contains), strings.TrimSpace(p.Tool)
	switch {
	case utf8.RuneCountInString(p.Contains) > maxProbe || utf8.RuneCountInString(p.Tool) > maxProbe:
		return p, fault.New(fault.TooLarge, "The words to look for may have at most %d characters. One or two key words work best.", maxProbe)
	case p.Contains != "" && plain(p.Contains) == "":
		return p, fault.New(fault.BadRequest, "The marks * _ and ` are ignored, so there is nothing to look for. Give a word or a number.")
	}
	return p, nil
}

// shows reports whether a reply has what the probe looks for, in its text or its tool calls. Reasoning is not read.
func shows(p session.Probe, reply session.Trial) bool {
	words := plain(p.Contains)
	inCall := func(c session.TrialCall) bool {
		return (p.Tool == "" || p.Tool == c.ToolName) &&
			(holds(plain(c.ToolName+" "+c.Args), words) || holds(plain(callText(c)), words))
	}
	return p.Tool == "" && holds(plain(reply.Text), words) || slices.ContainsFunc(reply.Calls, inCall)
}

// callText writes a call with its keys sorted and its escapes resolved, so that equal calls read the same.
func callText(c session.TrialCall) string {
	return c.ToolName + " " + plainjson.Canonical(c.Args)
}

var straightQuotes = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`)

// plain makes text comparable across case, spacing, Unicode forms and Markdown's
// emphasis, which a person who selects words on the screen cannot see.
func plain(text string) string {
	runes := []rune(straightQuotes.Replace(cases.Fold().String(norm.NFKC.String(text))))
	var kept strings.Builder
	for i, r := range runes {
		inWord := i > 0 && i+1 < len(runes) && isWordly(runes[i-1]) && isWordly(runes[i+1])
		if inWord || !strings.ContainsRune("*_`", r) {
			kept.WriteRune(r)
		}
	}
	return strings.Join(strings.Fields(kept.String()), " ")
}

func isWordly(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// holds is strings.Contains, except that a match may not cut a run of digits: 7 is not in 17.
func holds(text, part string) bool {
	digitAt := func(i int) bool { return i >= 0 && i < len(text) && text[i] >= '0' && text[i] <= '9' }
	for from := 0; part != ""; from++ {
		i := strings.Index(text[from:], part)
		if i < 0 {
			return false
		}
		from += i
		cutsStart, cutsEnd := digitAt(from-1) && digitAt(from), digitAt(from+len(part)-1) && digitAt(from+len(part))
		if !cutsStart && !cutsEnd {
			return true
		}
	}
	return true
}

// replyOf reads a step's take as if it were a trial.
func replyOf(s *session.Session, take *session.Take) session.Trial {
	reply := session.Trial{Truncated: take.Truncated}
	var texts []string
	for _, c := range s.Lookup(take.CardIDs) {
		switch c.Type {
		case session.Assistant:
			texts = append(texts, c.Content)
		case session.ToolCall:
			reply.Calls = append(reply.Calls, session.TrialCall{ToolName: c.Metadata.ToolName, Args: c.Content})
		}
	}
	reply.Text = strings.Join(texts, "\n")
	return reply
}
