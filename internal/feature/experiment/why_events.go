package experiment

import (
	"errors"
	"slices"
	"strings"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/experiment/cause"
	"glassbox/internal/feature/experiment/passage"
)

// Place is a source of a request, or a passage in it.
type Place struct {
	// CardID names the source as a model.Span does, and Schema means a tool's schema rather than its description.
	CardID string `json:"cardId"`
	Schema bool   `json:"schema,omitempty"`
	// Excerpt is the passage, which starts At that byte. Quoted is as in passage.Span.
	Excerpt string `json:"excerpt,omitempty"`
	At      int    `json:"at,omitempty"`
	Quoted  bool   `json:"quoted,omitempty"`
	// Whole is a tool or a call itself, and With are the cards that leave with it.
	Whole bool     `json:"whole,omitempty"`
	With  []string `json:"with,omitempty"`
}

func isTool(source string) bool { return strings.HasPrefix(source, model.SourceTool) }

func (p Place) at(words string, s passage.Span) Place {
	p.Excerpt, p.At, p.Quoted = words[s.Start:s.End], s.Start, s.Quoted
	return p
}

// in finds the place in its source's words, where it may have moved when an export masked a key.
func (p Place) in(words string) (s passage.Span, found bool) {
	if p.Excerpt == "" {
		return passage.Span{End: len(words)}, true
	} else if p.At < 0 || p.At > len(words) || !strings.HasPrefix(words[p.At:], p.Excerpt) {
		p.At = strings.Index(words, p.Excerpt)
	}
	return passage.Span{Start: p.At, End: p.At + len(p.Excerpt), Quoted: p.Quoted}, p.At >= 0
}

// words gives all of the source's. Those of Glassbox's own tools are not in the log, and cannot be edited; nor can a picture.
func (p Place) words(s *session.Session, input session.Point) (words string, editable bool) {
	if c := s.Cards[p.CardID]; c != nil {
		return c.Content, c.Metadata.Image == nil
	}
	for _, def := range input.Setup.CustomTools {
		if model.SourceTool+def.Name == p.CardID && p.Schema {
			return string(def.Schema), true
		} else if model.SourceTool+def.Name == p.CardID {
			return def.Description, true
		}
	}
	if p.CardID != model.SourceInstructions {
		return "", false
	}
	return input.Setup.Instructions, true
}

func (p Place) change(v engine.Variant, words string) {
	if p.Schema {
		v.Schemas[p.CardID] = words
	} else {
		v.Texts[p.CardID] = words
	}
}

// Search is what a Why fixes before its first call.
type Search struct {
	// Question stays in every request. Its Excerpt is the sentence that stays when the rest of it is suspected.
	Question  Place `json:"question"`
	MostCalls int   `json:"mostCalls"`
	// Unsent are the cards that a repair had left out of the step's request.
	Unsent []string `json:"unsent,omitempty"`
}

// Suspicion is where a search stood when it chose a request.
type Suspicion struct {
	// Left counts the pieces among which it is looking, of All, and Among names them once they are few.
	Left  int     `json:"left"`
	All   int     `json:"all"`
	Among []Place `json:"among,omitempty"`
	// Leads are those that it has settled on.
	Leads []Place `json:"leads,omitempty"`
}

// CauseClaimed fixes what a Why will test, before the runs that count as evidence for it.
type CauseClaimed struct {
	ID    string        `json:"id"`
	Tests []ClaimedPart `json:"tests,omitempty"`
	// Needs are as in cause.Claim.
	Needs []Place `json:"needs,omitempty"`
}

// ClaimedPart is a cause.Test, whose requests are arms.
type ClaimedPart struct {
	Place   Place `json:"place"`
	Group   int   `json:"group"`
	Open    bool  `json:"open,omitempty"`
	With    int   `json:"with"`
	Without int   `json:"without"`
}

// Claim is a CauseClaimed, with how many arms there were by then, and how many trials each of its own had.
type Claim struct {
	CauseClaimed
	Arms  int
	Stale map[int]int
}

func (*CauseClaimed) EventType() string { return "experiment.causeClaimed" }

func (e *CauseClaimed) Apply(s *session.Session, _ int64, _ *session.Change) error {
	x, err := touch(s, e.ID)
	if err != nil {
		return err
	} else if len(x.Claims) == cause.MostClaims || len(e.Tests) > cause.MostTests {
		return errors.New("it makes too many claims")
	}
	claim := Claim{CauseClaimed: *e, Arms: len(x.Arms), Stale: map[int]int{}}
	for _, t := range e.Tests {
		if min(t.With, t.Without) < 0 || max(t.With, t.Without) >= len(x.Arms) {
			return errors.New("it tests a request that is missing")
		}
		claim.Stale[t.With], claim.Stale[t.Without] = len(x.Arms[t.With].Trials), len(x.Arms[t.Without].Trials)
	}
	x.Claims = append(x.Claims, claim)
	return nil
}

// SearchEnded says why a Why made no further claim.
type SearchEnded struct {
	ID   string     `json:"id"`
	Stop cause.Stop `json:"stop"`
	// Bare is the arm without all that could be left out, or -1.
	Bare int `json:"bare"`
}

func (*SearchEnded) EventType() string { return "experiment.searchEnded" }

func (e *SearchEnded) Apply(s *session.Session, _ int64, _ *session.Change) error {
	x, err := touch(s, e.ID)
	if err != nil {
		return err
	} else if e.Bare >= len(x.Arms) || !slices.Contains(cause.Stops, e.Stop) {
		return errors.New("no search ends so")
	}
	x.Searched = e
	return nil
}
