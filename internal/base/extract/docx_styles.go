package extract

import (
	"cmp"
	"strconv"
	"strings"
)

// value is an element that says everything in its w:val attribute.
type value struct {
	Val string `xml:"val,attr"`
}

func (v value) integer() int {
	n, _ := strconv.ParseInt(v.Val, 10, 32)
	return int(n)
}

// on reads a switch, which is on by being present unless it says otherwise.
func (v *value) on() bool { return v != nil && v.Val != "0" && v.Val != "false" && v.Val != "off" }

type paragraphProperties struct {
	Style   value     `xml:"pStyle"`
	List    listPlace `xml:"numPr"`
	Deleted *value    `xml:"rPr>del"`
}

type listPlace struct {
	ID    value `xml:"numId"`
	Level value `xml:"ilvl"`
}

func (p listPlace) isList() bool { return p.ID.integer() != 0 }

type docxStyle struct {
	ID      string        `xml:"styleId,attr"`
	Name    value         `xml:"name"`
	BasedOn value         `xml:"basedOn"`
	List    listPlace     `xml:"pPr>numPr"`
	Run     runProperties `xml:"rPr"`
}

const listLevels = 9

type listLevel struct {
	Index   int   `xml:"ilvl,attr"`
	Start   value `xml:"start"`
	Format  value `xml:"numFmt"`
	Pattern value `xml:"lvlText"`
}

// counter numbers items, since a document stores how to number them and not the numbers.
type counter struct {
	levels [listLevels]listLevel
	seen   [listLevels]int
}

// list counts on from other lists with the same counter, except that its first
// item at a level takes the number in restart, if there is one.
type list struct {
	*counter
	restart [listLevels]value
}

// docxStyles knows which paragraphs are headings and list items.
type docxStyles struct {
	styles map[string]docxStyle
	lists  map[string]*list
}

func readStyles(f *officeFile, links map[string][]string) (*docxStyles, error) {
	var parts struct {
		Styles    []docxStyle `xml:"style"`
		Templates []struct {
			ID     string      `xml:"abstractNumId,attr"`
			Levels []listLevel `xml:"lvl"`
		} `xml:"abstractNum"`
		Lists []struct {
			ID        string `xml:"numId,attr"`
			Template  value  `xml:"abstractNumId"`
			Overrides []struct {
				Index int   `xml:"ilvl,attr"`
				Start value `xml:"startOverride"`
			} `xml:"lvlOverride"`
		} `xml:"num"`
	}
	for _, kind := range []string{"styles", "numbering"} {
		if err := f.unmarshal(cmp.Or(links[kind]...), &parts); err != nil {
			return nil, err
		}
	}
	if len(parts.Templates)+len(parts.Lists) > 50_000 {
		return nil, errTooComplex
	}
	s := &docxStyles{styles: map[string]docxStyle{}, lists: map[string]*list{}}
	for _, style := range parts.Styles {
		s.styles[style.ID] = style
	}
	counters := map[string]*counter{}
	for _, template := range parts.Templates {
		counters[template.ID] = &counter{}
		for _, level := range template.Levels {
			counters[template.ID].levels[clampLevel(level.Index)] = level
		}
	}
	for _, entry := range parts.Lists {
		l := &list{counter: cmp.Or(counters[entry.Template.Val], &counter{})}
		for _, override := range entry.Overrides {
			l.restart[clampLevel(override.Index)] = override.Start
		}
		s.lists[entry.ID] = l
	}
	return s, nil
}

func clampLevel(level int) int { return min(max(level, 0), listLevels-1) }

// listOf follows a few steps of inheritance, which may be a circle.
func (s *docxStyles) listOf(p paragraphProperties) listPlace {
	place, style := p.List, s.styles[p.Style.Val]
	for range 10 {
		place = listPlace{cmp.Or(place.ID, style.List.ID), cmp.Or(place.Level, style.List.Level)}
		style = s.styles[style.BasedOn.Val]
	}
	return place
}

// marker returns what goes before a paragraph's text, and counts it if it is a list item.
func (s *docxStyles) marker(p paragraphProperties) string {
	heading := ""
	name := strings.ToLower(cmp.Or(s.styles[p.Style.Val].Name.Val, p.Style.Val))
	if rank, ok := strings.CutPrefix(name, "heading"); ok {
		if n, err := strconv.Atoi(strings.TrimSpace(rank)); err == nil {
			heading = strings.Repeat("#", min(max(n, 1), 6)) + " "
		}
	}
	place := s.listOf(p)
	if !place.isList() {
		return heading
	}
	level := clampLevel(place.Level.integer())
	label := "-"
	if l := s.lists[place.ID.Val]; l != nil {
		label = l.next(level)
	}
	if blank(label) {
		return heading
	}
	return cmp.Or(heading, indent(level)) + label + " "
}

func (l *list) next(level int) string {
	if start := l.restart[level]; start.Val != "" {
		l.levels[level].Start, l.seen[level], l.restart[level] = start, 0, value{}
	}
	l.seen[level]++
	clear(l.seen[level+1:])
	label := l.levels[level].Pattern.Val
	if format := l.levels[level].Format.Val; format == "bullet" || format == "" || len(label) > 200 {
		return "-"
	}
	for i, each := range l.levels {
		n := each.Start.integer() + max(l.seen[i]-1, 0)
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(i+1), numeral(n, each.Format.Val))
	}
	return label
}

func numeral(n int, format string) string {
	switch {
	case format == "none":
		return ""
	case n < 1 || n > 999:
	case format == "upperLetter" || format == "upperRoman":
		return strings.ToUpper(numeral(n, strings.Replace(format, "upper", "lower", 1)))
	case format == "lowerLetter":
		return strings.Repeat(string(rune('a'+(n-1)%26)), (n-1)/26+1)
	case format == "lowerRoman":
		ones := [...]string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}
		return strings.NewReplacer("i", "c", "v", "d", "x", "m").Replace(ones[n/100]) +
			strings.NewReplacer("i", "x", "v", "l", "x", "c").Replace(ones[n/10%10]) + ones[n%10]
	}
	return strconv.Itoa(n)
}
