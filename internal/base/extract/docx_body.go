package extract

import (
	"encoding/xml"
	"strconv"
	"strings"
)

func (r *docxReader) element(e xml.StartElement) error {
	switch name := e.Name.Local; name {
	case "p":
		return r.readParagraph()
	case "pPr":
		return r.readParagraphProperties(e)
	case "r":
		r.run = runProperties{}
	case "rPr":
		return r.properties(&r.run, e)
	case "t":
		return r.readText(e)
	case "tab", "ptab":
		r.write("\t")
	case "br", "cr":
		r.lineBreak()
	case "noBreakHyphen":
		r.writeRun(r.styles.styled(r.run, r.paragraph), "-")
	case "sym":
		r.writeRun(r.styles.styled(r.run, r.paragraph), r.symbol(e))
	case "oMathPara":
		r.display = true
		defer func() { r.display = false }()
	case "oMath":
		return r.readEquation()
	case "instrText":
		return r.readFieldCode(e)
	case "fldSimple":
		r.fieldCode, _ = attributeOf(e, "instr")
		r.endFieldCode()
	case "fldChar":
		r.endFieldCode()
	case "checkBox":
		return r.readCheckBox(e)
	case "ins", "moveTo":
		r.tracked = true
	case "del", "moveFrom":
		r.tracked = true
		return r.skip(e)
	case "tbl":
		r.tableEdge()
		defer r.tableEdge()
	case "tr":
		defer r.endRow()
	case "tc":
		return r.readCell()
	case "gridBefore":
		r.addCells(integer(e, "val"))
	case "txbxContent":
		return r.readTextBox()
	case "AlternateContent":
		return r.readFirstAlternative()
	case "footnoteReference", "endnoteReference":
		key := strings.TrimSuffix(name, "Reference") + strconv.Itoa(integer(e, "id"))
		if r.labels[key] == 0 {
			r.labels[key] = len(r.labels) + 1
		}
		r.write("[^" + strconv.Itoa(r.labels[key]) + "]")
	case "footnote", "endnote":
		label := r.labels[name+strconv.Itoa(integer(e, "id"))]
		if label == 0 {
			return r.skip(e)
		}
		r.marker = "[^" + strconv.Itoa(label) + "]: "
	case "rt":
		r.ruby = true
		return r.skip(e)
	case "sectPr", "trPrChange", "tcPrChange":
		return r.skip(e)
	case "wsp":
		// A text box is a shape too, but its words are read.
		before := r.textBoxes
		defer func() { r.shapes = r.shapes || r.textBoxes == before }()
	default:
		r.noteLeftOut(e)
	}
	return r.children(r.element)
}

// noteLeftOut records an element that text cannot hold, and marks its place where that helps.
func (r *docxReader) noteLeftOut(e xml.StartElement) {
	switch e.Name.Local {
	case "commentReference":
		r.comments = true
	case "blip", "imagedata":
		r.pictures = true
	case "docPr":
		if description, _ := attributeOf(e, "descr"); !blank(description) {
			r.words("[picture: " + description + "]")
		}
	case "contentPart", "line", "oval", "polyline":
		r.shapes = true
	case "OLEObject", "objectEmbed":
		if program, _ := attributeOf(e, "ProgID"); strings.HasPrefix(program, "Equation.") {
			r.oldEquations = true
			r.write("[equation]")
			return
		}
		r.embedded = true
	case "chart", "relIds", "altChunk", "subDoc":
		r.embedded = true
	}
}

func (r *docxReader) readParagraph() error {
	r.paragraph = paragraphProperties{}
	err := r.children(r.element)
	// A paragraph whose end was deleted runs on into the next.
	if r.paragraph.Deleted == nil {
		r.paragraphGap(2)
		r.afterItem = r.styles.listOf(r.paragraph).isList()
	}
	r.marker = ""
	if boxes := r.boxes.String(); boxes != "" && r.layout != r.boxes {
		r.paragraphGap(2)
		r.write(boxes)
		r.paragraphGap(2)
		r.boxes = &layout{}
	}
	return err
}

func (r *docxReader) readParagraphProperties(e xml.StartElement) error {
	if err := r.properties(&r.paragraph, e); err != nil {
		return err
	}
	if r.paragraph.Deleted != nil {
		r.tracked = true
		return nil
	}
	marker := r.styles.marker(r.paragraph)
	if r.marker == "" {
		r.marker = marker
	}
	if r.afterItem && r.styles.listOf(r.paragraph).isList() && !strings.HasPrefix(marker, "#") {
		r.newlines = min(r.newlines, 1)
	}
	return nil
}

func (r *docxReader) readCell() error {
	r.addCells(1)
	var cell struct {
		Span value `xml:"gridSpan"`
	}
	err := r.children(func(e xml.StartElement) error {
		if e.Name.Local == "tcPr" {
			return r.properties(&cell, e)
		}
		return r.element(e)
	})
	r.addCells(cell.Span.integer() - 1)
	return err
}

// readTextBox sets a box's text aside, since its anchor may be in the middle of a word.
func (r *docxReader) readTextBox() error {
	outer, paragraph := r.layout, r.paragraph
	r.layout = r.boxes
	r.textBoxes++
	err := r.children(r.element)
	r.layout, r.paragraph = outer, paragraph
	return err
}

// readFirstAlternative reads one of the forms in which Word stores the same shape.
func (r *docxReader) readFirstAlternative() error {
	visit := r.element
	return r.children(func(e xml.StartElement) error {
		defer func() { visit = r.skip }()
		return visit(e)
	})
}

func attributeOf(e xml.StartElement, name string) (string, bool) {
	for _, a := range e.Attr {
		if strings.EqualFold(a.Name.Local, name) {
			return a.Value, true
		}
	}
	return "", false
}

func integer(e xml.StartElement, name string) int {
	text, _ := attributeOf(e, name)
	return value{text}.integer()
}
