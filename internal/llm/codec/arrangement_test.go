package codec_test

import (
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/testkit/double"
)

// arranged builds a request from cards of the named types, all of one tool pair.
func arranged(types ...session.CardType) (model.Request, model.Repairs, error) {
	var cards []*session.Card
	for _, kind := range types {
		c := &session.Card{ID: string(kind), Type: kind, Content: `{"from":"` + string(kind) + `"}`}
		c.Metadata.PairID, c.Metadata.CallID, c.Metadata.ToolName = "pair", "shortid01", "add"
		cards = append(cards, c)
	}
	return prompt.Build(session.Setup{}, []session.ToolDef{addTool}, cards)
}

// acceptedEverywhere holds that every provider takes the cards, with one repair and each card's words.
func acceptedEverywhere(t *testing.T, repair string, types ...session.CardType) {
	req, repairs, err := arranged(types...)
	if err != nil || len(repairs) != 1 || repairs[0].Kind != repair {
		t.Fatalf("repairs %+v, %v", repairs, err)
	}
	eachFormat(t, func(t *testing.T, connect maker, s *double.Server) {
		r, _ := (&talk{Request: clone(req)}).step(t, connect(s.URL))
		for _, kind := range types {
			wantIn(t, strings.ReplaceAll(string(r.Body), `\`, ""), `{"from":"`+string(kind)+`"}`)
		}
	})
}

func TestACallWithoutItsResultGetsAPlaceholder(t *testing.T) {
	acceptedEverywhere(t, "missing_result", session.User, session.ToolCall, session.Reminder)
}

func TestAResultWithoutItsCallIsSentAsText(t *testing.T) {
	acceptedEverywhere(t, "orphan_result", session.User, session.ToolResult)
}

func TestAnAssistantMessageEndsAtItsCalls(t *testing.T) {
	acceptedEverywhere(t, "moved_text", session.User, session.ToolCall, session.Assistant, session.ToolResult)
}

func TestAContextThatEndsOnTheAssistantIsNeverSentAsPrefill(t *testing.T) {
	_, _, err := arranged(session.User, session.Assistant)
	wantFault(t, err, fault.NothingToAnswer)
}
