package foreign

import (
	"strings"

	"glassbox/internal/core/model"
	"glassbox/internal/core/session"
)

// rewriter is one Rewrite under way.
type rewriter struct {
	*Request
	change  Change
	repairs model.Repairs
	weighs  bool
	// offered are the tools of the change, and withdrawn names those of the request that it lacks.
	offered   map[string]session.ToolDef
	withdrawn map[string]bool
	// sentTools and sentSystem are what was written ahead of the history.
	sentTools  []session.ToolDef
	sentSystem []string
	// asItCame is set when the items are the request's own parts, in order and unedited.
	asItCame bool
	// needsThought is set when the server wants reasoning_content on the agent's messages, if only empty.
	needsThought bool
}

// Rewrite gives the request with a change, and with the repairs that the change forces. What
// the agent itself sent is never repaired. With no change, Body is r.Body itself, unless it
// holds thinking that was made under another. It leaves r as it was, and is safe to call at once.
func (r *Request) Rewrite(c Change) (model.Rendered, error) {
	w := &rewriter{Request: r, change: c, offered: map[string]session.ToolDef{}, withdrawn: map[string]bool{}}
	for _, def := range c.Tools {
		w.offered[def.Name] = def
	}
	for _, def := range r.Tools {
		if _, offered := w.offered[def.Name]; !offered {
			w.withdrawn[def.Name] = true
		}
	}
	top := w.writeSettings()
	tools, toolItem, err := w.writeTools()
	if err != nil {
		return model.Rendered{}, err
	}
	settings, history := w.writeInstructions(toolItem)
	entries, binding := w.admitReasoning(w.arrange())
	w.moveMarkers(entries)
	switch history = append(history, w.writeHistory(entries)...); {
	case r.Format != Responses || r.history.is() || len(entries) > 1 || len(entries) == 1 && entries[0].message < 0:
		settings = append(settings, setting{r.historyName(), r.history.of(history)})
	case len(entries) == 1: // the input is one string, and stays so
		settings = append(settings, setting{r.historyName(), w.wordsBlock(entries[0], false)})
	}
	out := top.with(append(settings, tools...)...)
	if r.envelope.is() {
		settings = []setting{{"request", out}}
		if c.Model != "" && c.Model != r.Model {
			settings = append(settings, setting{"model", quoted(c.Model)})
		}
		out = r.envelope.with(settings...)
	}
	before, _, _ := strings.Cut(r.source, "{")
	if after := r.source[len(strings.TrimRight(r.source, " \t\r\n")):]; before != "" || after != "" {
		out = concat(verbatim(before), out, verbatim(after))
	}
	rendered := model.Rendered{Body: r.Body, Spans: out.spans, Repairs: w.repairs, Binding: binding, Weighs: w.weighs, MaxOutput: c.Tuning.MaxOutput}
	if out.text != r.source {
		rendered.Body = []byte(out.text)
	} else {
		inBody(rendered.Spans, r.joints)
	}
	return rendered, nil
}

// detaches reports whether a history that the provider held is sent in full.
func (w *rewriter) detaches() bool { return w.change.Detach && w.Continues != "" }

func addedMarkerBytes(marker string) int { return len(`,"":`) + len(cacheControl) + len(marker) }

func (w *rewriter) noteMarker() {
	w.repairs.Add("cache_marker", "The agent's cache marker was on something that is not sent, so it was put on the nearest thing that is.")
}

// moveMarkers hands the marker of a block that has left to the one before it, and the last block's to whatever is last.
func (w *rewriter) moveMarkers(entries []*entry) {
	sent := make([]*entry, len(w.blocks))
	var last, previous *entry
	takes := func(e *entry) bool {
		return e != nil && e.kind != thoughtBlock && e.kind != unknownBlock && e.place == inContent
	}
	for _, e := range entries {
		if e.part >= 0 {
			sent[e.part] = e
		}
		if takes(e) {
			last = e
		}
	}
	for i, b := range w.blocks {
		if takes(sent[i]) {
			previous = sent[i]
		}
		heir := previous
		if b.next == len(w.blocks) {
			heir = last
		}
		if sent[i] == nil && b.place != inResult && b.has(cacheControl) && heir != nil && !heir.has(cacheControl) && heir.marker == "" {
			heir.marker = b.get(cacheControl).Raw
			w.noteMarker()
		}
	}
}
