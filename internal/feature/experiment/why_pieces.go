package experiment

import (
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/core/check"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment/cause"
	"glassbox/internal/feature/experiment/passage"
)

// layout is a request as the pieces that Why can leave out. The question is none of them, and stays in every request.
type layout struct {
	pieces []cause.Piece
	// spans place each piece in texts[piece.Text]. A head's is all of its text.
	spans []passage.Span
	texts []text
	// members are each unit's sources, which leave when all its pieces have.
	members  [][]string
	question Place
	// answers are the units after the question in which the model only spoke.
	answers map[int]bool
}

// text is the words of one source.
type text struct {
	Place
	words string
	// pieces counts its own.
	pieces int
	// stays is set if the source is sent even with none of them: a tool, a result, the question.
	stays bool
}

// layOut reads the take's unchanged request. Cards never change, so it needs no lock.
func layOut(trial *engine.Trial, instructions string, cards []*session.Card, given []string) *layout {
	l, sent := &layout{answers: map[int]bool{}}, sourcesOf(trial)
	for _, span := range trial.Spans {
		i := slices.IndexFunc(trial.Tools, func(def session.ToolDef) bool { return model.SourceTool+def.Name == span.Source })
		if i < 0 {
			continue
		}
		def := trial.Tools[i]
		l.members = append(l.members, []string{span.Source})
		l.addHead(span.Source, def.Description, slices.Contains(given, def.Name))
		l.add(text{Place: Place{CardID: span.Source}, words: def.Description, stays: true}, passage.Split(def.Description))
		l.add(text{Place: Place{CardID: span.Source, Schema: true}, words: string(def.Schema), stays: true}, passage.Descriptions(string(def.Schema)))
	}
	if sent[model.SourceInstructions] {
		l.members = append(l.members, []string{model.SourceInstructions})
		l.addProse(model.SourceInstructions, instructions, false)
	}
	cards = slices.DeleteFunc(slices.Clone(cards), func(c *session.Card) bool { return !sent[c.ID] })
	// A request may end with the start of the answer.
	for len(cards) > 0 && speaks(cards[len(cards)-1]) {
		cards = cards[:len(cards)-1]
	}
	question := questionAmong(cards)
	for _, unit := range unitsOf(cards) {
		if l.members = append(l.members, nil); unit[0] == question {
			l.addQuestion(question)
		} else {
			l.addCards(unit)
			l.answers[len(l.members)-1] = l.question.CardID != "" && !slices.ContainsFunc(unit, func(c *session.Card) bool { return !speaks(c) })
		}
	}
	return l
}

func sourcesOf(trial *engine.Trial) map[string]bool {
	sent := make(map[string]bool, len(trial.Spans))
	for _, span := range trial.Spans {
		sent[span.Source] = true
	}
	return sent
}

// givenTools are those whose call is being explained.
func givenTools(sought check.Check, reply Trial) (names []string) {
	for _, call := range reply.Calls {
		if sought.Calls == check.AnyTool {
			names = append(names, call.ToolName)
		}
	}
	return append(names, sought.Calls)
}

func speaks(c *session.Card) bool { return c.Type == session.Assistant || c.Type == session.Reasoning }

// questionAmong is the person's last message or, with none, the last other card from their side.
func questionAmong(cards []*session.Card) (question *session.Card) {
	for _, c := range slices.Backward(cards) {
		if c.Type == session.User {
			return c
		} else if question == nil && !speaks(c) && c.Metadata.PairID == "" {
			question = c
		}
	}
	return question
}

// unitsOf keeps together what could not be sent apart: a call, its result and the words that led up to it, or an answer and its reasoning.
func unitsOf(cards []*session.Card) (units [][]*session.Card) {
	pairs := map[string]int{}
	for i, c := range cards {
		unit, paired := pairs[c.Metadata.PairID]
		switch last := len(units) - 1; {
		case paired && c.Metadata.PairID != "":
		case i > 0 && speaks(cards[i-1]) && (c.Type == session.ToolCall || speaks(c) && cards[i-1].Type == session.Reasoning):
			unit = last
		default:
			unit, units = last+1, append(units, nil)
		}
		pairs[c.Metadata.PairID], units[unit] = unit, append(units[unit], c)
	}
	return units
}

func (l *layout) addCards(unit []*session.Card) {
	call := slices.IndexFunc(unit, func(c *session.Card) bool { return c.Type == session.ToolCall })
	if call >= 0 {
		l.addHead(unit[call].ID, unit[call].Content, false)
	}
	for i, c := range unit {
		l.members[len(l.members)-1] = append(l.members[len(l.members)-1], c.ID)
		switch {
		case c.Metadata.Image != nil:
			l.add(text{Place: Place{CardID: c.ID}, words: c.Content}, []passage.Span{{End: len(c.Content)}})
		case i != call && c.Type != session.Reasoning:
			l.addProse(c.ID, c.Content, c.Type == session.ToolResult && call >= 0)
		}
	}
}

// addQuestion holds back the sentence that asks: the last that ends in a question mark, or else the last.
func (l *layout) addQuestion(c *session.Card) {
	l.question = Place{CardID: c.ID}
	spans := passage.Split(c.Content)
	if len(spans) < 2 || c.Metadata.Image != nil {
		return
	}
	asks := len(spans) - 1
	for i, s := range spans {
		if last, _ := utf8.DecodeLastRuneInString(c.Content[:s.End]); strings.ContainsRune("?？؟", last) {
			asks = i
		}
	}
	l.question = l.question.at(c.Content, spans[asks])
	first := len(l.pieces)
	l.add(text{Place: Place{CardID: c.ID}, words: c.Content, stays: true}, slices.Delete(spans, asks, asks+1))
	l.texts[len(l.texts)-1].pieces++
	for i := first; i < len(l.pieces); i++ {
		l.pieces[i].Aside = true
	}
}

func (l *layout) addHead(source, words string, given bool) {
	l.add(text{Place: Place{CardID: source, Whole: true}, words: words}, []passage.Span{{End: len(words)}})
	head := &l.pieces[len(l.pieces)-1]
	head.Head, head.Given = true, given
}

func (l *layout) addProse(source, words string, stays bool) {
	spans := passage.Split(words)
	if len(spans) == 0 && !stays {
		spans = []passage.Span{{End: len(words)}}
	}
	l.add(text{Place: Place{CardID: source}, words: words, stays: stays}, spans)
}

func (l *layout) add(t text, spans []passage.Span) {
	for range spans {
		l.pieces = append(l.pieces, cause.Piece{Unit: len(l.members) - 1, Text: len(l.texts)})
	}
	t.pieces = len(spans)
	l.texts, l.spans = append(l.texts, t), append(l.spans, spans...)
}

// stranded lists the pieces of answers that would end the request, and so leave the model nothing to answer.
func (l *layout) stranded(without cause.Set) (pieces []int) {
	for i, p := range slices.Backward(l.pieces) {
		if !without[i] && !l.answers[p.Unit] {
			break
		} else if !without[i] {
			pieces = append(pieces, i)
		}
	}
	return pieces
}

// variant is the request without some pieces, and without those that this strands.
func (l *layout) variant(of Subject, without cause.Set) engine.Variant {
	without = without.Plus(l.stranded(without))
	v := newVariant(of)
	changes := make([][]passage.Change, len(l.texts))
	remains, headless := map[int]bool{}, map[int]bool{}
	for i, p := range l.pieces {
		if remains[p.Unit] = remains[p.Unit] || !without[i]; without[i] {
			changes[p.Text], headless[p.Unit] = append(changes[p.Text], passage.Change{Span: l.spans[i]}), headless[p.Unit] || p.Head
		}
	}
	for unit, some := range remains {
		for _, source := range l.members[unit] {
			v.Without[source] = !some || headless[unit]
		}
	}
	for i, t := range l.texts {
		switch {
		case len(changes[i]) == 0 || v.Without[t.CardID]:
		case len(changes[i]) == t.pieces && !t.stays:
			v.Without[t.CardID] = true
		default:
			t.change(v, passage.Apply(t.words, changes[i]))
		}
	}
	return v
}

func newVariant(of Subject) engine.Variant {
	return engine.Variant{StartSeq: of.StartSeq, Model: of.Model, Without: map[string]bool{}, Texts: map[string]string{}, Schemas: map[string]string{}}
}

// place says where a part lies. It is one piece, all of a text, or a head with its unit.
func (l *layout) place(part []int) Place {
	p := l.pieces[part[0]]
	t := l.texts[p.Text]
	if p.Head {
		t.With = slices.DeleteFunc(slices.Clone(l.members[p.Unit]), func(source string) bool { return source == t.CardID })
	} else if span := l.spans[part[0]]; len(part) == 1 && (t.pieces > 1 || span.Quoted || t.Schema || isTool(t.CardID)) {
		return t.at(t.words, span)
	}
	return t.Place
}

func (l *layout) places(parts [][]int) (places []Place) {
	for _, part := range parts {
		places = append(places, l.place(part))
	}
	return places
}
