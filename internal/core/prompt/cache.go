package prompt

import (
	"fmt"
	"slices"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// Call is a request as a cache sees it.
type Call struct {
	Sample
	Effort string
	// Age is how long ago it was sent, in seconds.
	Age int64
}

// History is what a cache may still hold.
type History struct {
	// Calls are recent calls to the same model, oldest first.
	Calls []Call
	// Previous indexes the one that the next request grew from.
	Previous int
	// OtherModel is set when the branch's last call went to another model.
	OtherModel bool
	// EditOf gives the card that a card replaced, if any.
	EditOf func(cardID string) string
}

// OtherModel is why a change of model loses the cache.
const OtherModel = "The cache starts cold: each model has its own, and the last step used another."

// Forecast says how far the provider's cache should reach into the next
// request. A cache matches from the start, so nothing after a change is reused.
func Forecast(cache *model.Cache, m *Meter, next Call, h History) session.CacheForecast {
	say := func(reason, format string, args ...any) session.CacheForecast {
		return session.CacheForecast{Reason: reason, Message: fmt.Sprintf(format, args...)}
	}
	if cache == nil && !h.OtherModel {
		return say("unknown", "Nothing is known about this provider's cache.")
	}
	var calls []Call
	if cache != nil {
		calls = slices.DeleteFunc(slices.Clone(h.Calls), func(c Call) bool { return cache.Seconds > 0 && c.Age > int64(cache.Seconds) })
	}
	switch {
	case len(calls) == 0 && h.OtherModel:
		return say("model_changed", OtherModel)
	case next.Tokens < cache.MinTokens:
		return say("too_short", "Too short to cache: this model caches only from %d tokens.", cache.MinTokens)
	case len(h.Calls) == 0:
		return say("first", "This is the first call, so the cache starts cold.")
	case len(calls) == 0:
		return say("expired", "The cache has probably expired: it lasts about %d minutes unused.", (cache.Seconds+59)/60)
	case cache.LastOnly:
		calls = calls[len(calls)-1:]
	}

	f := say("extends", "The request starts as an earlier one did, so that part should come from the cache.")
	reach := 0
	for _, c := range calls {
		n, tokens := shared(c, next), c.Tokens
		if n < len(c.Items) {
			if cache.Marked {
				n = min(n, head(next.Items))
			}
			tokens = m.Tokens(next.Items[:n], 0)
		}
		if n > reach && tokens >= cache.MinTokens {
			reach, f.Tokens, f.Through = n, min(tokens, next.Tokens), next.Items[n-1].Source
		}
	}
	previous := h.Calls[h.Previous]
	if n := shared(previous, next); n < len(previous.Items) && reach <= n && reach < len(next.Items) {
		f.Reason = "changed"
		f.CutAt, f.Message = cut(previous, next, n, h.EditOf)
	} else if reach == 0 {
		return say("too_short", "Nothing is cached yet: earlier requests were under this model's minimum of %d tokens.", cache.MinTokens)
	}
	return f
}

// Cut names the first change between two requests, as Forecast does. The message is empty if next only adds to previous.
func Cut(previous, next Call, editOf func(cardID string) string) (source, message string) {
	if n := shared(previous, next); n < len(previous.Items) {
		return cut(previous, next, n, editOf)
	}
	return "", ""
}

// head counts the tools and the instructions, which come first. They are
// cached as one, since providers differ in which of the two leads.
func head(items []Item) int {
	if i := slices.IndexFunc(items, func(item Item) bool {
		return !isTool(item) && item.Source != model.SourceInstructions && item.Source != model.SourceClass
	}); i >= 0 {
		return i
	}
	return len(items)
}

// shared counts the items with which two requests start alike.
func shared(a, b Call) int {
	n := head(a.Items)
	if !slices.Equal(a.Items[:n], b.Items[:head(b.Items)]) {
		return 0
	}
	for a.Effort == b.Effort && n < min(len(a.Items), len(b.Items)) && a.Items[n].same(b.Items[n]) {
		n++
	}
	return n
}

// same looks past the bytes of an item that has none, since the provider holds it.
func (item Item) same(other Item) bool {
	return item == other || item.Source == other.Source && min(item.Bytes, other.Bytes) == 0
}

// cut names the change at which next leaves previous, after n shared items.
func cut(previous, next Call, n int, editOf func(string) string) (source, message string) {
	tools := func(c Call) []Item {
		return slices.DeleteFunc(slices.Clone(c.Items), func(item Item) bool { return !isTool(item) })
	}
	holds := func(c Call, item Item) bool {
		return slices.ContainsFunc(c.Items, func(other Item) bool { return other.Source == item.Source })
	}
	switch {
	case !slices.Equal(tools(previous), tools(next)):
		return model.SourceInstructions, "The tools changed. They come first, so the whole cache is lost."
	case !slices.Equal(previous.Items[:head(previous.Items)], next.Items[:head(next.Items)]):
		return model.SourceInstructions, "The instructions changed. They come first, so the whole cache is lost."
	case n == len(next.Items):
		return "", "The cache is cut at the end: a card was moved out."
	}
	was, is := previous.Items[n], next.Items[n]
	why := "cards were reordered"
	switch {
	case previous.Effort != next.Effort:
		why = "the effort changed"
	case was.Source == is.Source:
		why = "a repair sends this card differently"
	case editOf(is.Source) == was.Source:
		why = "a card was edited"
	case !holds(next, was):
		why = "a card was moved out"
	case !holds(previous, is):
		why = "a card was moved in"
	}
	return is.Source, "The cache is cut here: " + why + "."
}
