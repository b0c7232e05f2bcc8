package foreign_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/core/foreign"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/testkit/double"
)

// walk is an agent that resends its own history, and a person whose changes to it stand.
type walk struct {
	*testing.T
	*rand.Rand
	client
	provider *double.Server
	history  []string
	request  *foreign.Request
	// cards has one for each of the request's parts.
	cards  []*session.Card
	change foreign.Change
	serial int
}

var token = regexp.MustCompile(`tok\d+x`)

func (w *walk) words() string {
	w.serial++
	return fmt.Sprintf("tok%dx", w.serial)
}

func pick[T any](w *walk, from []T) T { return from[w.IntN(len(from))] }

// read takes in the agent's next request. The parts that echo a reply keep that reply's cards.
func (w *walk) read(reply []session.Card, keys []foreign.Key) {
	known := len(w.cards)
	w.request = mustRead(w.T, w.format, string(w.body(w.history)))
	for i, p := range w.request.Parts[known:] {
		card := p.Card
		if i < len(reply) && keys[i] != p.Key {
			w.Fatalf("the echo of %+v has another key: %+v", reply[i], p.Card)
		} else if i < len(reply) {
			card = reply[i]
		}
		card.ID, card.Metadata.PairID = fmt.Sprint("card", known+i), card.Metadata.CallID
		w.cards, w.change.Items = append(w.cards, &card), append(w.change.Items, foreign.Item{Card: &card, Part: known + i})
	}
}

// hear takes in the reply to a request, and the agent's next request, which has more after it.
func (w *walk) hear(reply *foreign.Reply, to model.Rendered, more ...string) {
	var cards []session.Card
	var keys []foreign.Key
	for _, p := range reply.Parts {
		cards, keys = append(cards, p.Card), append(keys, p.Key)
	}
	foreign.Bind(cards, to)
	w.history = append(append(w.history, w.echo(reply)), more...)
	w.read(cards, keys)
}

func (w *walk) withdraw() {
	w.change = unchanged(w.request)
	for i := range w.change.Items {
		w.change.Items[i].Card = w.cards[i]
	}
}

func (w *walk) meddle() {
	c := &w.change
	insert := func(item foreign.Item) { c.Items = slices.Insert(c.Items, w.IntN(len(c.Items)+1), item) }
	if len(c.Items) == 0 {
		w.withdraw()
	}
	at := w.IntN(len(c.Items))
	switch item := c.Items[at]; w.IntN(12) {
	case 0, 1:
		c.Items = slices.Delete(c.Items, at, at+1)
	case 2, 3:
		c.Items = slices.Delete(c.Items, at, at+1)
		insert(item)
	case 4, 5:
		edited := *item.Card
		edited.ID, edited.Metadata.EditOf, edited.Metadata.Seal = w.words(), edited.ID, nil
		if edited.Metadata.Image == nil {
			edited.Content = pick(w, []string{w.words(), `{"q": "` + w.words() + `"}`, " "})
			c.Items[at].Card = &edited
		}
	case 6:
		card := &session.Card{ID: w.words(), Type: pick(w, session.CardTypes), Content: w.words()}
		card.Metadata = session.Metadata{ToolName: pick(w, []string{"look", "run", "no such"}), PairID: pick(w, []string{"new", item.Card.Metadata.PairID})}
		if card.Type == session.Document && w.IntN(2) == 0 {
			card.Content, card.Picture, card.Metadata.Image = "A picture", pixel, &session.Image{MediaType: "image/png"}
		}
		insert(foreign.Item{Card: card, Part: -1})
	case 7:
		c.Instructions = pick(w, []string{"", w.words(), w.words() + "\n\n" + c.Instructions, strings.Replace(c.Instructions, "Be kind.", w.words(), 1)})
	case 8:
		tools := append(slices.Clone(w.request.Tools), session.ToolDef{Name: "extra", Description: w.words(), Schema: []byte(schema)})
		if def := &tools[w.IntN(2)]; w.IntN(2) == 0 {
			def.Description, def.Schema = w.words(), []byte(`{"type": "object", "required": []}`)
		}
		c.Tools = slices.DeleteFunc(tools, func(session.ToolDef) bool { return w.IntN(3) == 0 })
	case 9: // as on a branch that has gone on from an earlier request
		for i := range c.Items[at:] {
			c.Items[at+i].Part = -1
		}
	case 10:
		c.Tuning = session.Tuning{Effort: pick(w, []string{"", "high"}), MaxOutput: 2000 * w.IntN(2)}
	default:
		w.withdraw()
	}
}

// check sees that what is offstage is not sent, and that what is in context is, under its own span.
func (w *walk) check(out model.Rendered) {
	spanned := checkSpans(w.T, out)
	onstage := w.change.Instructions
	for _, def := range w.change.Tools {
		onstage += def.Description
	}
	for _, item := range w.change.Items {
		onstage += item.Card.Content
		repaired := slices.ContainsFunc(out.Repairs, func(r session.Repair) bool { return slices.Contains(r.CardIDs, item.Card.ID) })
		if said := token.FindString(item.Card.Content); !strings.Contains(spanned[item.Card.ID], said) && (item.Card.Type != session.Reasoning || !repaired) {
			w.Fatalf("%+v is not sent: %v\n%s", item.Card, out.Repairs, out.Body)
		}
	}
	for _, said := range token.FindAllString(string(out.Body), -1) {
		if !strings.Contains(onstage, said) {
			w.Fatalf("%s is offstage, and was sent:\n%s", said, out.Body)
		}
	}
}

func (w *walk) run() {
	w.history = []string{fmt.Sprintf(pick(w, w.asks), w.words())}
	w.read(nil, nil)
	w.withdraw()
	var thought string
	touched := false
	for range 7 {
		if own := mustRewrite(w.T, w.request, unchanged(w.request)); !bytes.Equal(own.Body, w.request.Body) || len(own.Repairs) > 0 {
			w.Fatalf("no change gave %v\n%s\nfor\n%s", own.Repairs, own.Body, w.request.Body)
		}
		for range max(0, w.IntN(7)-3) {
			w.meddle()
			thought, touched = "", true
		}
		out := mustRewrite(w.T, w.request, w.change)
		if w.check(out); !touched && !bytes.Equal(out.Body, w.request.Body) {
			w.Fatalf("an untouched conversation was changed: %v", out.Repairs)
		} else if !bytes.Contains(out.Body, []byte(thought)) {
			w.Fatalf("%s was thought under the change that stands, and was left out: %v\n%s", thought, out.Repairs, out.Body)
		}

		answer := double.Reply{Reasoning: w.words(), Redacted: w.IntN(4) == 0}
		for range w.IntN(3) * min(1, len(w.change.Tools)) {
			answer.Calls = append(answer.Calls, double.Call{Name: pick(w, w.change.Tools).Name, Args: `{"q": "` + w.words() + `"}`})
		}
		if len(answer.Calls) == 0 || w.IntN(2) == 0 {
			answer.Text = w.words()
		}
		reply := w.send(w.T, w.provider, out.Body, answer)
		var results []string
		for _, p := range reply.Parts {
			if p.Card.Type != session.ToolCall {
				continue
			}
			result := strings.Replace(fmt.Sprintf(pick(w, w.answers), p.Card.Metadata.CallID, w.words()), "NAME", p.Card.Metadata.ToolName, 1)
			if strings.HasPrefix(p.Card.Content, `{"input"`) {
				result = strings.Replace(result, "function_call", "custom_tool_call", 1)
			}
			results = append(results, result)
		}
		if len(results) == 0 {
			results = []string{fmt.Sprintf(pick(w, w.asks), w.words())}
		} else if w.results != "" {
			results = []string{fmt.Sprintf(w.results, strings.Join(results, ","))}
		}
		w.hear(reply, out, results...)
		// A note that a repair put last is not there in the next request, so what was thought after it cannot stay.
		if thought = answer.Reasoning; slices.ContainsFunc(out.Repairs, func(r session.Repair) bool { return r.Kind == "missing_end" }) {
			thought = ""
		}
	}
}

func TestNoChangeToAConversationIsRefused(t *testing.T) {
	for name, c := range clients {
		for seed := range uint64(64) {
			t.Run(fmt.Sprint(name, " ", seed), func(t *testing.T) {
				(&walk{T: t, Rand: rand.New(rand.NewPCG(seed, 0)), client: c, provider: new(double.Server)}).run()
			})
		}
	}
}
