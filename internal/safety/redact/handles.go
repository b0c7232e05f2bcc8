package redact

import "strings"

var (
	handle     = anchored(`@?[\pL\d_](?:[\w.-]*\w)?(?:#\d{4})?`)
	tagged     = anchored(`[a-z][\w.]{1,31}#\d{4}|u/[\w-]{3,20}`)
	platforms  = setOf("$platform")
	handleLead = setOf("$numberlead", "its", "it_'s", "im", "as", "called", ",", "(", "under")
)

// shapedHandle removes "@sam_lee", "sam#1234" and "u/sam_lee".
func (s *scan) shapedHandle(i int) {
	switch tok := s.at(i); {
	case s.glued(i) && s.at(i-1).class != syllable && s.at(i-1).class != symbol, !s.glued(i + 1):
	case tok.word == "@":
		end := s.past(handle, i)
		if end > i && s.at(i+1).class != number && s.at(i+1).class != syllable && s.at(i-1).word != gap && !s.isStudied(i+1, end) {
			s.remove(i, end, Handle)
		}
	case tok.class == word && s.at(i+1).among("#/_.") && !s.is(i, catalogued):
		s.remove(i, s.past(tagged, i), Handle)
	}
}

func (s *scan) statedHandle(h hit)   { s.cuedHandle(h, true) }
func (s *scan) possibleHandle(h hit) { s.cuedHandle(h, false) }

// handleBeforePlatform reads "I'm frogking12 on Xbox", but not "I'm hooked on Minecraft".
func (s *scan) handleBeforePlatform(h hit) {
	end := s.past(handle, h.end)
	w := s.at(h.end).word
	madeUp := end > h.end+1 && s.at(h.end+1).word != "-" || countDigits(w) > 0 || len(w) > 11
	if madeUp && s.at(end).word == "on" && s.is(end+1, platforms) {
		s.cuedHandle(h, true)
	}
}

// cuedHandle reads on from "my username is". Unless the cue is sure, the word
// must look like a handle: "my YouTube is blocked" names none.
func (s *scan) cuedHandle(h hit, sure bool) {
	i := h.end
	for range 3 {
		i = s.skip(i, handleLead)
	}
	if i >= len(s.tokens) || s.at(i).class == syllable {
		return
	}
	if s.linked[i] {
		if sure || s.is(h.start, firstPerson) {
			end := i + 1
			for s.linked[end] && s.glued(end) {
				end++
			}
			s.remove(i, end, Handle)
		}
		return
	}
	end := s.past(handle, i)
	if end == i {
		return
	}
	name := i
	if s.at(i).word == "@" {
		name++
	}
	value := s.folded[s.at(name).from:s.at(end-1).to]
	digits := countDigits(value)
	marked := strings.ContainsAny(value, "_.#") && digits+1 < len(value) || digits > 0 && s.at(name).class == word || sure && digits >= 5
	stated := sure || name > i || i > h.end && s.is(h.start, firstPerson) && (s.at(end).class == symbol || s.is(end, clauseOpener))
	switch {
	case len(value) < 3:
	case !marked && (!stated || digits > 0 || common(s.at(name).word) || wordLike(value)):
	case listedName(value):
		s.remove(i, end, Handle)
	default:
		s.remove(i, end, Handle)
		s.learn(name, end, Handle)
	}
}
