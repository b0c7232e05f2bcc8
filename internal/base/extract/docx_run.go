package extract

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strconv"
	"strings"

	"glassbox/internal/base/textfile"
)

// runProperties are those that bear on what a run's text means.
type runProperties struct {
	Style        value  `xml:"rStyle"`
	Hidden       *value `xml:"vanish"`
	Struck       *value `xml:"strike"`
	DoubleStruck *value `xml:"dstrike"`
	Script       value  `xml:"vertAlign"`
	// Underline counts only on the run itself: a style's is the look of a link or a heading.
	Underline *value `xml:"u"`
	// Raised is in half points.
	Raised value `xml:"position"`
	Fonts  struct {
		ASCII string `xml:"ascii,attr"`
	} `xml:"rFonts"`
}

// styled fills in what a run leaves to its style and its paragraph's. Inheritance may be a circle.
func (s *docxStyles) styled(run runProperties, p paragraphProperties) runProperties {
	for _, id := range []string{run.Style.Val, p.Style.Val} {
		for i := 0; i < 10 && id != ""; i++ {
			style := s.styles[id]
			from := style.Run
			run.Hidden, run.Struck, run.DoubleStruck = cmp.Or(run.Hidden, from.Hidden), cmp.Or(run.Struck, from.Struck), cmp.Or(run.DoubleStruck, from.DoubleStruck)
			run.Script, run.Fonts, id = cmp.Or(run.Script, from.Script), cmp.Or(run.Fonts, from.Fonts), style.BasedOn.Val
		}
	}
	return run
}

func (run runProperties) marks() (marks []mark) {
	if run.Underline.on() && run.Underline.Val != "none" {
		marks = append(marks, underlined)
	}
	if run.Struck.on() || run.DoubleStruck.on() {
		marks = append(marks, struck)
	}
	// Less than this is a nudge, and more is a dropped capital.
	by := run.Raised.integer()
	moved := 5 <= max(by, -by) && max(by, -by) <= 14
	if run.Script.Val == "superscript" || moved && by > 0 {
		marks = append(marks, superscript)
	} else if run.Script.Val == "subscript" || moved {
		marks = append(marks, subscript)
	}
	return marks
}

func (r *docxReader) readText(e xml.StartElement) error {
	r.source.allowed = MaxBytes + maxTag
	var text string
	if err := r.tokens.DecodeElement(&text, &e); err != nil {
		return err
	}
	if r.marker != "" {
		text = strings.TrimLeft(text, " ")
	}
	run := r.styles.styled(r.run, r.paragraph)
	r.writeRun(run, r.inFont(run.Fonts.ASCII, strings.ReplaceAll(textfile.UnixLines(text), "\u00a0", " ")))
	return nil
}

func (r *docxReader) writeRun(run runProperties, text string) {
	if run.Hidden.on() {
		r.hidden = true
		return
	}
	r.hasText = r.hasText || !blank(text)
	marks := run.marks()
	// A line that runs past a sign on both sides is a blank that was filled in.
	if slices.Contains(marks, underlined) && strings.HasPrefix(text, " ") && strings.HasSuffix(text, " ") && underlinedSigns[strings.TrimSpace(text)] != 0 {
		marks, r.filledBlanks = marks[1:], true
	}
	r.write(wrap(text, marks))
}

func (r *docxReader) inFont(font, text string) string {
	text = strings.Map(symbolsOf(font), text)
	r.symbols = r.symbols || strings.ContainsRune(text, unknownSymbol)
	return text
}

// symbol reads a w:sym, which names a font and a place in it.
func (r *docxReader) symbol(e xml.StartElement) string {
	font, _ := attributeOf(e, "font")
	char, _ := attributeOf(e, "char")
	code, _ := strconv.ParseInt(char, 16, 32)
	return r.inFont(font, string(rune(code)))
}

// readFieldCode gathers a field's code, which Word splits as it does any text.
func (r *docxReader) readFieldCode(e xml.StartElement) error {
	var code string
	err := r.properties(&code, e)
	if len(r.fieldCode) < 4096 {
		r.fieldCode += code
	}
	return err
}

// endFieldCode writes the two kinds of field that Word draws afresh, and so stores no result for.
func (r *docxReader) endFieldCode() {
	code := strings.TrimSpace(textfile.UnixLines(r.fieldCode))
	if name, _, _ := strings.Cut(strings.ToUpper(code), " "); name == "EQ" || name == "SYMBOL" {
		r.fieldCodes = true
		r.writeRun(runProperties{}, "{"+code+"}")
	}
	r.fieldCode = ""
}

func (r *docxReader) readCheckBox(e xml.StartElement) error {
	var box struct {
		Checked *value `xml:"checked"`
		Default *value `xml:"default"`
	}
	err := r.properties(&box, e)
	r.write(checkBox(cmp.Or(box.Checked, box.Default).on()))
	return err
}
