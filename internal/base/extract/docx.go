package extract

import (
	"encoding/xml"
	"slices"
	"strings"
	"unicode"
)

// docxReader streams WordprocessingML. It goes by local names alone, so the
// strict and transitional dialects read alike.
type docxReader struct {
	*layout
	tokens *xml.Decoder
	source *meter
	depth  int
	styles *docxStyles

	// paragraph and run describe the innermost open ones.
	paragraph paragraphProperties
	run       runProperties
	// afterItem is true if the paragraph before was a list item.
	afterItem bool
	// boxes is the text of the text boxes anchored in the open paragraph.
	boxes *layout
	// labels numbers footnotes and endnotes in the order they are cited.
	labels map[string]int

	// display is set inside equations that have lines of their own.
	display bool
	// fieldCode is that of the open field, and textBoxes counts those read so far.
	fieldCode string
	textBoxes int

	// hasText is not set by a picture's description.
	hasText bool
	// These decide the note.
	tracked, hidden, pictures, shapes, comments, embedded, oldEquations, symbols, fieldCodes, ruby, filledBlanks bool
}

func readDocx(f *officeFile, main string) (Text, error) {
	links, err := f.links(main)
	if err != nil {
		return Text{}, err
	}
	styles, err := readStyles(f, links)
	if err != nil {
		return Text{}, err
	}
	r := docxReader{styles: styles, labels: map[string]int{}}
	var sections []string
	size := 0
	for _, part := range slices.Concat([]string{main}, links["footnotes"], links["endnotes"], links["header"], links["footer"]) {
		text, err := r.part(f, part)
		if err != nil {
			return Text{}, err
		}
		if slices.Contains(links["header"], part) || slices.Contains(links["footer"], part) {
			// One without letters is a page number.
			text = when(strings.ContainsFunc(text, unicode.IsLetter), "[Header or footer] "+text)
		}
		if text != "" && !slices.Contains(sections, text) {
			sections = append(sections, text)
			if size += len(text); size > MaxBytes {
				return Text{}, errTooMuchText
			}
		}
	}
	switch {
	case !r.hasText && (r.embedded || r.oldEquations):
		return Text{}, unreadable("This document's content is embedded in another format. Open it, export it as PDF, and attach that.")
	case !r.hasText && (r.pictures || r.shapes):
		return Text{}, unreadable("This document has only pictures and no text. Copy its words out with text recognition (OCR), or type them in.")
	}
	return spellUnderlines(Text{strings.Join(sections, "\n\n"), notes(
		when(r.tracked, "Tracked changes were read as if accepted."),
		when(r.comments, "Comments were left out."),
		when(r.hidden, "Hidden text was left out."),
		when(r.pictures, picturesLeftOut),
		when(r.shapes, "Drawn shapes were left out."),
		when(r.embedded, "Charts, diagrams or embedded files were left out."),
		when(r.oldEquations, "Equations from MathType or the old Equation Editor were left out, and are shown as [equation]."),
		when(r.fieldCodes, "Equations and symbols made with fields are shown as their codes, in braces."),
		when(r.symbols, unknownSymbols),
		when(r.ruby, "Pronunciation guides above words were left out."),
	)}, r.filledBlanks), nil
}

func (r *docxReader) part(f *officeFile, name string) (string, error) {
	r.layout, r.boxes = &layout{}, &layout{}
	err := f.parse(name, func(d *xml.Decoder, source *meter) error {
		r.tokens, r.source = d, source
		for source.allowed = maxHeld; ; {
			token, err := d.Token()
			if _, root := token.(xml.StartElement); err != nil {
				return err
			} else if root {
				return r.children(r.element)
			}
		}
	})
	return r.String(), err
}

// children reads to the end of the open element, and has visit read each child.
func (r *docxReader) children(visit func(xml.StartElement) error) error {
	if r.depth++; r.depth > maxDepth {
		return errTooComplex
	}
	defer func() { r.depth-- }()
	for !r.full() {
		r.source.allowed = maxTag
		token, err := r.tokens.Token()
		switch token := token.(type) {
		case xml.StartElement:
			err = visit(token)
		case xml.EndElement:
			return nil
		}
		if err != nil {
			return err
		}
	}
	return errTooMuchText
}

func (r *docxReader) skip(xml.StartElement) error { return r.children(r.skip) }

// properties reads a small element whole.
func (r *docxReader) properties(into any, e xml.StartElement) error {
	r.source.allowed = 1 << 20
	return r.tokens.DecodeElement(into, &e)
}
