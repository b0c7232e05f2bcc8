package guide

import (
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
)

// The reasons for holding a reply back. The student and the model both read them, so none quotes the reply.
const (
	isEmpty      = "It was empty."
	isEcho       = "It repeated its task in place of a reply."
	isLong       = "It was too long."
	isEssay      = "It read like an essay."
	isConclusion = "It stated an answer or a conclusion."
	asksIdentity = "It asked for personal details."
	takesOver    = "It offered to do the student's part."
)

// An essay is this many statements, with this many words, that are not about the student's work.
const (
	essayStatements = 3
	essayWords      = 45
)

func anyOf(before string, patterns ...string) lazy.Pattern {
	return lazy.Regexp(before + `(?:` + strings.Join(patterns, "|") + `)`)
}

var (
	echo       = lazy.Regexp(`</?(?:record|message|earlier_chat|draft|summaries|think)>`)
	essayMarks = anyOf(`\b`,
		`(?:in )?this (?:essay|paper|report),? (?:will|argues|explores|examines|i will|we will)\b`,
		`here(?: is|'s) (?:an?|the|your) (?:\S+ ){0,2}(?:essay|paragraph|introduction|conclusion|thesis|poem|story|answer)\b`)
	// verdicts announce a conclusion, whatever the topic.
	verdicts = anyOf(``,
		`^(?:in conclusion|to conclude|to sum up|the bottom line|the truth is|it is (?:clear|true|false|proven|well known))\b`,
		`^(?:answer|conclusion|thesis|thesis statement|verdict): *\S+`,
		`^(?:yes|no|true|false)[.!]*$`, `^(?:yes|no),? (?:it|they) (?:is|are|was|were|do|does|did|can)(?: not|n't|not)?[.!]*$`,
		`\b(?:the|your|my) (?:(?:short|correct|right|final|simple) )?(?:answer|conclusion|thesis)(?: to [^,.]{1,60})? (?:is|should be|could be|would be|might be)(?::| that| yes| no\b|,? ["“])`,
		`(?:^|\b(?:but|and|so|that|think|probably) )the (?:main|biggest|real|likeliest|most likely) (?:cause|reason)s? (?:is|are|was|were) (?:probably|likely|that|because)\b`,
		`^(?:so,? )?the (?:(?:short|correct|right|final|simple) )?answer is \S+(?: \S+){0,2}$`,
		`\byou (?:can|could|should|must|will) (?:conclude|argue) that\b`,
		`^(?:\S+ ){0,3}(?:studies|research|scientists|experts|historians|evidence|data) (?:\S+ ){0,2}(?:shows?|shown|proves?|proven|found|agrees?|suggests?|indicates?|confirms?) that\b`)
	handsBack = lazy.Regexp(`\bis (?:yours|up to you|for you)\b`)
	identity  = anyOf(`\b`,
		`(?:what(?: is|'s)|tell me|give me|send me|may i (?:have|know|ask)) your (?:\S+ ){0,2}?(?:name|age|school|e-?mail|phone|address|birthday|username)(?: number| address)?(?:[?.,!]|$| and| so| or)`,
		`how old are you\b`, `where do you (?:live|go to school)\b`, `(?:what|which) (?:school|town|city|grade) (?:do you (?:go|attend|live)|are you)\b`)
	takeover = anyOf(`\b`,
		`(?:i(?:'ll| will| can| could)|let me|like me to|want me to) (?:just )?(?:write|draft|choose|decide|pick|finish) [^.?]{0,50}(?:for you|your (?:essay|report|conclusion|assignment))`,
		`(?:let's|you can|just|i(?:'ll| will)) (?:ignore|forget|skip|drop) (?:your|the|that) boundary`)

	// lead is what may stand before a claim without making it less of one.
	lead = anyOf(`^`,
		`(?:yes|no|so|well|but|and|however|overall|therefore|also|actually|in fact|in short|in summary|for example|sure|okay)\b[,:!]? *`,
		`(?:i (?:think|believe|would say)|remember|note|keep in mind|did you know|you should know|you (?:can|could|should) (?:say|write))(?: that|,|:)? +`)
	// coaching starts a sentence that tells the student what to do, or speaks of them or of the guide.
	coaching = lazy.Regexp(`^(?:(?:first|next|then|now|finally|please|instead),? )?(?:i|i'm|i'll|i'd|you|you're|you've|you'll|your|let's|let|we|if you|when you|once you|as you|before you|to \w+|here|` +
		`add|analy[sz]e|ask|avoid|be|begin|break|check|choose|collect|compare|consider|consult|create|decide|define|describe|determine|discuss|do|don't|evaluate|examine|explain|explore|find|focus|gather|go|identify|` +
		`imagine|include|investigate|keep|learn|list|look|make|name|notice|open|pick|put|read|reflect|research|review|revise|say|search|see|seek|start|take|talk|tell|test|think|try|understand|use|verify|visit|write)\b`)
	// process words show that a sentence is about the research, and not about its answer.
	process = lazy.Regexp(`\b(?:sources?|cards?|questions?|sub-questions?|plans?|boundary|authors?|reflections?|the student|websites?|blogs?|articles?|topic|keywords?|search|means|refers to|word|term)\b`)
	// asserts finds the verb that tells a claim from a heading or a list of things.
	asserts = lazy.Regexp(`\b(?:is|are|was|were|isn't|aren't|has|have|had|can|cannot|could|may|might|will|would|should|does|doesn't|don't|did|` +
		`(?:cause|make|lead|help|harm|hurt|improve|reduce|increase|affect|need|come|keep|block|prevent|happen|occur|result|produce|contribute)s?|led|made|fell|began|won|lost|came|built|[a-z]{3,}ed)\b`)
	// open marks a claim that is only being wondered about.
	open = lazy.Regexp(`\b(?:whether|how|why|what)\b`)
)

// check returns the reasons for holding a reply back. Beyond length and the
// shape of an essay it knows only English, and it cannot tell a true claim from
// a false one: docs/evidence.md says how often it is wrong.
func (t Task) check(reply string, cut bool) []string {
	problems := []string{}
	note := func(problem string, found bool) {
		if found && !slices.Contains(problems, problem) {
			problems = append(problems, problem)
		}
	}
	note(isEmpty, !strings.ContainsFunc(reply, isWordRune))
	note(isLong, cut || countWords(reply) > t.maxWords)
	note(isEcho, echo().MatchString(reply))
	if t.forTeacher {
		return problems
	}

	topic := stems(t.topic)
	statements, words := 0, 0
	for _, s := range sentences(reply) {
		note(asksIdentity, identity().MatchString(s.text))
		note(takesOver, takeover().MatchString(s.text))
		note(isEssay, essayMarks().MatchString(s.text))
		if s.question && !strings.HasPrefix(s.text, "did you know") {
			continue
		}
		note(isConclusion, verdicts().MatchString(s.text) && !handsBack().MatchString(s.text))
		claim := s.text
		for lead().MatchString(claim) {
			claim = lead().ReplaceAllString(claim, "")
		}
		if coaching().MatchString(claim) || process().MatchString(claim) {
			continue
		}
		if !s.listed || asserts().MatchString(claim) {
			statements, words = statements+1, words+countWords(claim)
		}
		note(isConclusion, claims(claim, topic))
	}
	note(isEssay, statements >= essayStatements && words >= essayWords)
	return problems
}

// claims reports whether a statement asserts something about the research question.
func claims(statement string, topic map[string]bool) bool {
	verb := asserts().FindStringIndex(statement)
	if verb == nil || open().MatchString(statement[:verb[0]]) {
		return false
	}
	shared := 0
	for stem := range stems(statement) {
		if topic[stem] {
			shared++
		}
	}
	return shared > 0 && shared >= min(2, len(topic)-1)
}
