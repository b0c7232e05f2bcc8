package foreign_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"glassbox/internal/core/foreign"
	"glassbox/internal/core/model"
)

func mustRead(t testing.TB, f foreign.Format, body string) *foreign.Request {
	t.Helper()
	r, err := foreign.Read(f, []byte(withPixel(body)))
	if err != nil {
		t.Fatal(err, body)
	}
	return r
}

// unchanged names all that a request holds. Its cards are c0, c1 and so on.
func unchanged(r *foreign.Request) foreign.Change {
	c := foreign.Change{Instructions: r.Instructions, Tools: r.Tools, Tuning: r.Tuning}
	for i, p := range r.Parts {
		p.Card.ID = fmt.Sprint("c", i)
		c.Items = append(c.Items, foreign.Item{Card: &p.Card, Part: i})
	}
	return c
}

func mustRewrite(t testing.TB, r *foreign.Request, c foreign.Change) model.Rendered {
	t.Helper()
	out, err := r.Rewrite(c)
	if err != nil || !json.Valid(out.Body) {
		t.Fatalf("%v\n%s\nfor\n%s", err, out.Body, r.Body)
	}
	return out
}

// checkSpans gives each source's bytes.
func checkSpans(t testing.TB, out model.Rendered) map[string]string {
	t.Helper()
	spanned, end := map[string]string{}, 0
	for _, s := range out.Spans {
		if s.Start < end || s.End <= s.Start || s.End > len(out.Body) || s.Marker > s.End-s.Start {
			t.Fatalf("%+v is out of place in %+v", s, out.Spans)
		}
		end = s.End
		spanned[s.Source] += string(out.Body[s.Start:s.End])
	}
	return spanned
}
