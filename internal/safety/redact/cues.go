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
	{"cue name", (*scan).statedName},
	{"cue name label", (*scan).labelledName},
	{"cue relation", (*scan).relationName},
	{"cue title", (*scan).titledName},
	{"cue title after", (*scan).nameBeforeTitle},
	{"cue perhaps", (*scan).possibleName},
	{"cue school", (*scan).statedSchool},
	{"cue school or quality", (*scan).schoolOrQuality},
	{"cue school perhaps", (*scan).possibleSchool},
	{"cue address", (*scan).statedAddress},
	{"cue postcode", (*scan).statedPostcode},
	{"cue email", (*scan).statedEmail},
	{"cue phone", (*scan).statedPhone},
	{"cue id", (*scan).statedID},
	{"cue card", (*scan).statedCard},
	{"cue birthday", (*scan).statedBirthday},
	{"cue birthday label", (*scan).labelledBirthday},
	{"cue handle", (*scan).statedHandle},
	{"cue handle perhaps", (*scan).possibleHandle},
	{"cue handle before", (*scan).handleBeforePlatform},
	{"cue secret", (*scan).statedSecret},
	{"cue secret for", (*scan).secretFor},
}

type step struct {
	words    set
	optional bool
}

type cue struct {
	steps []step
	read  func(*scan, hit)
}

// cues are filed under each word that can begin them.
var cues = sync.OnceValue(readCues)

func readCues() map[string][]cue {
	all := map[string][]cue{}
	for _, reader := range readers {
		for _, line := range section(reader.section) {
			c := cue{read: reader.read}
			for field := range strings.FieldsSeq(line) {
				field, optional := strings.CutSuffix(field, "?")
				c.steps = append(c.steps, step{setOf(strings.Split(field, "|")...), optional})
			}
			if c.steps[0].optional {
				panic("redact: a cue begins with an optional word: " + line)
			}
			for first := range c.steps[0].words() {
				all[first] = append(all[first], c)
			}
		}
	}
	return all
}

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
