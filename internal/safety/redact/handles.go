package redact

var (
	handle = anchored(`@?[\pL\d_](?:[\w.-]*\w)?(?:#\d{4})?`)
	tagged = anchored(`@[a-z_](?:[\w.-]*\w)?|[a-z][\w.]{1,31}#\d{4}|u/[\w-]{3,20}`)
	// madeUp is a handle that is no word, for its marks or its digits.
	madeUp     = anchored(`@\w+|[\w.]*\pL[\w.]*[_.#\d]\w*|[\d_]+\pL\w*`)
	platforms  = setOf("$platform")
	handleLead = setOf("$numberlead", "its", "it_'s", "im", "as", "called", ",", "(", "under")
)

// shapedHandle removes "@sam_lee", "sam#1234" and "u/sam_lee".
func (s *scan) shapedHandle(i int) {
	before := s.at(i - 1)
	if s.glued(i+1) && (!s.glued(i) || before.class == symbol || before.class == syllable) && before.word != gap && !s.is(i, catalogued) {
		if end := s.past(tagged, i); !s.isStudied(i+1, end) {
			s.remove(i, end, Handle)
		}
	}
}

// handleBeforePlatform reads "I'm frogking12 on Xbox", but not "I'm hooked on Minecraft".
func (s *scan) handleBeforePlatform(h hit) {
	if end := s.past(handle, h.end); s.at(end).word == "on" && s.is(end+1, platforms) {
		cuedHandle(len(s.at(h.end).word) > 11)(s, h)
	}
}

// cuedHandle reads on from "my username is". Unless the cue is sure, the word
// must look like a handle or end its clause: "my YouTube is blocked today" names none.
func cuedHandle(sure bool) func(*scan, hit) {
	return func(s *scan, h hit) {
		i := s.valueAt(h.end, handleLead)
		end, w, own := s.past(handle, i), s.at(i).word, s.is(h.start, firstPerson)
		for s.linked[i] && s.linked[end] && s.glued(end) {
			end++
		}
		said := sure || own && i > h.end && (s.at(end).class == symbol || s.is(end, clauseOpener))
		switch {
		case end == i || s.at(i).class == syllable || s.linked[i] && !sure && !own:
		case s.past(madeUp, i) > i || sure && countDigits(w) >= 5 || said && len(w) > 2 && s.at(i).class == word && unusualWord(w):
			s.remove(i, end, Handle)
			if i = s.skip(i, atWords); end-i > 1 || !listedName(s.at(i).word) {
				s.learn(i, end, term{kind: Handle})
			}
		}
	}
}
