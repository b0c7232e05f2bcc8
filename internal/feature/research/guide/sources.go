package guide

import (
	"slices"
	"strings"
)

const unverified = " (unverified)"

// namedSource finds the usual ways of naming a source. The guide cannot open one, so any may be made up.
var namedSource = anyOf(``,
	`!?\[[^\]\n]*\]\([^)\s]+\)`,
	`\b(?:https?://|www\.|10\.\d{4,9}/)[^\s<>()]*[^\s<>().,;:!?"'”*]`,
	`\b[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.(?:com|org|net|gov|edu|int|io|ac\.uk|co\.uk)\b(?:/[^\s<>()]*[^\s<>().,;:!?"'”*])?`,
	`\p{Lu}\p{Ll}+(?: (?:and|&) \p{Lu}\p{Ll}+| et al\.?)? \((?:19|20)\d\d\)`,
	`\(\p{Lu}\p{Ll}+(?: (?:and|&) \p{Lu}\p{Ll}+| et al\.?)?, (?:19|20)\d\d\)`,
	`\p{Lu}\p{Ll}+ et al\.?`,
	`\b[Tt]itle: [^\n(]*[^\s(.,]`,
	`["“]\p{Lu}[\pL'’:,-]*(?: (?:\p{Lu}[\pL'’:,-]*|of|the|and|a|an|in|on|for|to))* \p{Lu}[\pL'’-]*[.,]?["”]`,
	`(?:\p{Lu}\pL+ )*(?:Journal|Institutes?|University|Academy|Association|Society|Centers?|Centre|Department|Museum|Library) (?:of|for) (?:the )?\p{Lu}\pL+(?: (?:and )?\p{Lu}\pL+)*`,
	`(?:\p{Lu}\pL+ )+(?:Journal|Institute|University|Academy|Association|Society|Foundation|Organi[sz]ation|Agency|Administration|Clinic|Museum|Times|Encyclopa?edia)\b`,
	`\b(?:Wikipedia|Britannica|PubMed|JSTOR|Google Scholar|Khan Academy|National Geographic|Scientific American|Smithsonian|WebMD|NASA|NOAA|WHO|CDC|NIH|NHS|EPA|IPCC|BBC|UNESCO|UNICEF)\b`,
	`[Aa]ccording to (?:the )?\p{Lu}\pL+(?: \p{Lu}\pL+)*`)

// sameSource is what stands between two parts of one citation, such as a title and its author or address.
var sameSource = anyOf(``, `^[*_]*(?:['’]s|:| [-–—]| by| at| from| in| on)? [(*_]*(?:the )?$`)

// mention is where a reply names one source, in one part or several.
type mention struct {
	end   int
	names []string
}

func nameIn(found string) string {
	name := strings.Trim(found, `"“”.,`)
	if _, rest, ok := strings.Cut(name, "ccording to "); ok {
		name = strings.TrimPrefix(rest, "the ")
	}
	if _, rest, ok := strings.Cut(name, "itle: "); ok {
		name = strings.Trim(rest, `"“”*`)
	}
	return name
}

// mentions leaves out the student's own sources.
func mentions(reply, known string) (all []mention) {
	known = strings.ToLower(known)
	for _, at := range namedSource().FindAllStringIndex(reply, -1) {
		name := nameIn(reply[at[0]:at[1]])
		if name == "Source" || strings.Contains(known, strings.ToLower(strings.TrimPrefix(name, "The "))) {
			continue
		}
		if last := len(all) - 1; last >= 0 && sameSource().MatchString(reply[all[last].end:at[0]]) {
			all[last] = mention{at[1], append(all[last].names, name)}
		} else {
			all = append(all, mention{at[1], []string{name}})
		}
	}
	return all
}

// markSources marks each source once, where the reply first names it.
func markSources(reply, known string) (marked string, names []string) {
	var out strings.Builder
	names = []string{}
	done := 0
	for _, m := range mentions(reply, known) {
		before := len(names)
		for _, name := range m.names {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		out.WriteString(reply[done:m.end])
		if done = m.end; len(names) > before && !strings.HasPrefix(strings.ToLower(strings.TrimLeft(reply[done:], "*_")), unverified) {
			out.WriteString(unverified)
		}
	}
	return out.String() + reply[done:], names
}
