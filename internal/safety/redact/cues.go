package redact

import (
	"strings"
	"sync"
)

// hit is a cue found at tokens start to end. What it gives away begins at end.
type hit struct{ start, end int }

// readers says who reads on from each section of words/cues.txt.
var readers = []struct {
	section string
	read    func(*scan, hit)
}{
	{"cue name", cuedName(stated)},
	{"cue name label", cuedName(known)},
	{"cue relation", (*scan).relationName},
	{"cue title", (*scan).titledName},
	{"cue title after", (*scan).nameBeforeTitle},
	{"cue perhaps", cuedName(acting)},
	{"cue school", cuedSchool(true)},
	{"cue school perhaps", cuedSchool(false)},
	{"cue address", (*scan).statedAddress},
	{"cue postcode", (*scan).statedPostcode},
	{"cue email", (*scan).statedEmail},
	{"cue phone", (*scan).statedPhone},
	{"cue id", labelledNumber(ID, 4)},
	{"cue card", labelledNumber(Card, 6)},
	{"cue birthday", birthday(true)},
	{"cue birthday label", birthday(false)},
	{"cue handle", cuedHandle(true)},
	{"cue handle perhaps", cuedHandle(false)},
	{"cue handle before", (*scan).handleBeforePlatform},
	{"cue secret", (*scan).statedSecret},
}

type step struct {
	words    set
	optional bool
}

type cue struct {
	steps []step
	read  func(*scan, hit)
}

// cues are filed under each word that can begin them, so no first step is optional.
var cues = sync.OnceValue(func() map[string][]cue {
	all := map[string][]cue{}
	for _, reader := range readers {
		for _, line := range section(reader.section) {
			c := cue{read: reader.read}
			for field := range strings.FieldsSeq(line) {
				field, optional := strings.CutSuffix(field, "?")
				c.steps = append(c.steps, step{setOf(strings.Split(field, "|")...), optional})
			}
			for first := range c.steps[0].words().next {
				all[first] = append(all[first], c)
			}
		}
	}
	return all
})

// follow calls read for each way that the steps match from h.end on.
func (s *scan) follow(steps []step, h hit, read func(*scan, hit)) {
	if len(steps) == 0 {
		read(s, h)
		return
	}
	if end := s.skip(h.end, steps[0].words); end > h.end {
		s.follow(steps[1:], hit{h.start, end}, read)
	}
	if steps[0].optional {
		s.follow(steps[1:], h, read)
	}
}
