package prompt

import (
	"strings"
	"testing"

	"glassbox/internal/core/model"
)

// call is a request of the instructions and the named cards, each about 100 tokens.
func call(sources string) Call {
	var c Call
	for source := range strings.FieldsSeq("instructions " + sources) {
		c.Items = append(c.Items, Item{Source: source, Shape: shapes(source + strings.Repeat(" word", 95))})
	}
	c.Tokens = NewMeter(usualTokenizer, nil).Tokens(c.Items, 0)
	return c
}

func TestForecast(t *testing.T) {
	automatic, marked := &model.Cache{Seconds: 300}, &model.Cache{Marked: true}
	old, harder := call("a"), call("a b c d")
	old.Age, harder.Effort = 301, "high"
	for _, c := range []struct {
		cache                         *model.Cache
		past                          []Call
		next                          Call
		reason, through, cutAt, words string
	}{
		{nil, []Call{call("a")}, call("a b"), "unknown", "", "", ""},
		{automatic, nil, call("a"), "first", "", "", "cold"},
		{automatic, []Call{old}, call("a b"), "expired", "", "", "5 minutes"},
		{&model.Cache{MinTokens: 512}, []Call{call("a")}, call("a b"), "too_short", "", "", "512"},
		{&model.Cache{MinTokens: 250}, []Call{call("a")}, call("a b"), "too_short", "", "", "earlier requests"},
		{automatic, []Call{call("a b")}, call("a b c"), "extends", "b", "", ""},
		{automatic, []Call{call("a b c")}, call("a c"), "changed", "a", "c", "moved out"},
		{automatic, []Call{call("a b c")}, call("a x b c"), "changed", "a", "x", "moved in"},
		{automatic, []Call{call("a b c")}, call("a b2 c"), "changed", "a", "b2", "edited"},
		{automatic, []Call{call("a b c")}, call("a c b"), "changed", "a", "c", "reordered"},
		{automatic, []Call{call("a b c")}, harder, "changed", "instructions", "a", "effort"},
		{marked, []Call{call("a b c")}, call("a b d"), "changed", "instructions", "d", "moved out"},
		{marked, []Call{call("a"), call("a b c")}, call("a b d"), "changed", "a", "d", "moved out"},
		{automatic, []Call{call("a b c"), call("a c")}, call("a b c d"), "extends", "c", "", ""},
		{&model.Cache{LastOnly: true}, []Call{call("a b c"), call("a c")}, call("a b c d"), "changed", "a", "b", "moved in"},
	} {
		h := History{Calls: c.past, Previous: len(c.past) - 1, EditOf: func(id string) string { return map[string]string{"b2": "b"}[id] }}
		f := Forecast(c.cache, NewMeter(usualTokenizer, nil), c.next, h)
		if f.Reason != c.reason || f.Through != c.through || f.CutAt != c.cutAt || !strings.Contains(f.Message, c.words) || (f.Tokens > 0) != (c.through != "") {
			t.Errorf("want %s through %q cut at %q (%s), got %+v", c.reason, c.through, c.cutAt, c.words, f)
		}
	}
}
