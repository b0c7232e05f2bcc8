package tape

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/secret"
)

// Difference is where a request first leaves the recording.
type Difference struct {
	// At is the recorded call that is most like the request.
	At   Call
	What string
	// Recorded and Now are excerpts from around the difference. A side that has nothing there is empty.
	Recorded, Now string
}

func (d *Difference) Error() string {
	text := fmt.Sprintf("the agent left the recording at %s: %s", d.At, d.What)
	if d.Recorded != "" {
		text += "\n  recorded: " + d.Recorded
	}
	if d.Now != "" {
		text += "\n  now:      " + d.Now
	}
	return text
}

// explain takes a request that fits no call. It returns the nearest call if all that differs is values which only
// their other places mark as such, as with a process id in a kill command. Otherwise it returns the first difference.
func (t *Tape) explain(live []passage, fields []*field, setupSize int) (*entry, error) {
	e := t.nearest(fields, setupSize)
	if e == nil {
		return nil, &Difference{At: Call{Step: 1}, What: "the recording has no call to play"}
	}
	r, err := e.read()
	if err != nil {
		return nil, fmt.Errorf("the request of %s cannot be read: %w", e, err)
	}
	setup, cards := passagesOf(r, t.options)
	recorded, was := slices.Concat(setup, cards), e.fields()
	known, aliases := maps.Clone(t.renames), map[int]*field{}
	for i := range min(len(was), len(fields)) {
		if was[i].fits(fields[i]) {
			known.learn(was[i], fields[i])
		}
	}
	for i := range max(len(recorded), len(live)) {
		if i < len(recorded) && i < len(live) {
			if was[i].fits(fields[i]) {
				continue
			}
			renamed := recorded[i]
			if renamed.text = known.apply(renamed.text); renamed.field().fits(fields[i]) {
				aliases[i] = &field{shape: was[i].shape, values: slices.Clone(was[i].values), models: was[i].models}
				for k, v := range was[i].values {
					aliases[i].values[k].text = known.apply(v.text)
				}
				continue
			}
			// An export blanks a password also where nothing marks it as one.
			if blanked := live[i]; secret.Blanked(renamed.text) {
				if blanked.text = secret.BlankLike(blanked.plain(), renamed.plain()); renamed.field().fits(blanked.field()) {
					aliases[i] = &field{shape: was[i].shape, values: was[i].values, models: was[i].models}
					continue
				}
			}
			recorded[i] = renamed
		}
		if i >= len(recorded) && e.played {
			return nil, &Difference{At: e.Call, What: "the agent went on where the recorded conversation ends, with " + live[len(live)-1].String(), Now: excerpt(live[len(live)-1].plain(), 0)}
		}
		return nil, differ(e.Call, recorded[i:], live[i:])
	}
	switch {
	case e.Reply == nil:
		return nil, ErrFailed
	case e.played:
		return nil, &Difference{At: e.Call, What: "the agent sent this request once more than it did in the recording"}
	}
	for i, alias := range aliases {
		t.live[live[i].hash()], fields[i] = alias, alias
	}
	return e, nil
}

// nearest is the call with the least that differs. It is one that waits to be played, unless another is clearly nearer.
func (t *Tape) nearest(fields []*field, setupSize int) (best *entry) {
	setup, cards := map[uint64]bool{}, fields[setupSize:]
	for _, f := range fields[:setupSize] {
		setup[f.shape] = true
	}
	least := 0
	for _, e := range t.entries {
		// A changed card costs two, and so does a changed setting. A played call lacks at least the two cards that came since.
		theirs := e.cards.fields()
		distance := max(len(theirs), len(cards)) - min(len(theirs), len(cards)) + setupSize
		for i := range min(len(theirs), len(cards)) {
			if !theirs[i].fits(cards[i]) {
				distance += 2
			}
		}
		for _, f := range e.setup.fields() {
			if distance++; setup[f.shape] {
				distance -= 2
			}
		}
		if e.played || e.Reply == nil {
			distance += 5
		}
		if best == nil || distance < least {
			best, least = e, distance
		}
	}
	return best
}

// differ words the difference between two lists whose first passages are not alike. One list may be empty.
func differ(at Call, recorded, live []passage) *Difference {
	// lacks says whether a list has no such passage: a setting or tool by its name, a card by its place.
	lacks := func(list []passage, p passage) bool {
		return len(list) == 0 || p.card == 0 && !slices.ContainsFunc(list, func(q passage) bool { return q.name == p.name })
	}
	whole := func(p passage) string { return strings.TrimPrefix(p.String(), "the description of ") }
	switch {
	case len(recorded) > 0 && lacks(live, recorded[0]):
		return &Difference{At: at, What: "the request lacks " + whole(recorded[0]), Recorded: excerpt(recorded[0].plain(), 0)}
	case lacks(recorded, live[0]):
		return &Difference{At: at, What: "the request adds " + whole(live[0]), Now: excerpt(live[0].plain(), 0)}
	}
	was, now := recorded[0], live[0]
	a, b := was.plain(), now.plain()
	i, k := firstDifference(a, b, was.measured)
	d := &Difference{At: at, What: "there is a change in " + was.String(), Recorded: excerpt(a, i), Now: excerpt(b, k)}
	switch {
	case was.name != now.name:
		d.What = fmt.Sprintf("%s has become %s", was, now.name)
	case was.picture != now.picture:
		d.What = "there is another picture in " + was.String()
	}
	return d
}

// firstDifference gives an offset into each text, passing over the values that may differ.
func firstDifference(a, b string, measured bool) (i, k int) {
	as, bs := findValues(a, measured), findValues(b, measured)
	for i < len(a) && k < len(b) {
		inA, inB := len(as) > 0 && as[0].from == i, len(bs) > 0 && bs[0].from == k
		switch {
		case inA && inB && as[0].mayBecome(bs[0]):
			i, k, as, bs = as[0].to, bs[0].to, as[1:], bs[1:]
		case inA || inB || a[i] != b[k]:
			return i, k
		default:
			i, k = i+1, k+1
		}
	}
	return i, k
}

// excerpt quotes the text around an offset, on one line.
func excerpt(text string, at int) string {
	const before, after = 40, 80
	from, to := max(at-before, 0), min(at+after, len(text))
	for from > 0 && !utf8.RuneStart(text[from]) {
		from--
	}
	for to < len(text) && !utf8.RuneStart(text[to]) {
		to++
	}
	quoted := fmt.Sprintf("%q", text[from:to])
	if from > 0 {
		quoted = "…" + quoted
	}
	if to < len(text) {
		quoted += "…"
	}
	return quoted
}
