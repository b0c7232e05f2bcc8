package extract

import (
	"math"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// drawings is what a page draws besides text.
type drawings struct {
	pdfium pdfium.Pdfium
	// pictures covers images, and shapes that are more than boxes and lines.
	pictures bool
	rules    []rule
	paths    int
}

// A page with more paths than this is a drawing, whatever they are. It bounds the work on rules too.
const maxPaths = 3000

// read looks inside groups, whose depth PDFium limits. onPage maps the object's place to the page's.
func (d *drawings) read(object references.FPDF_PAGEOBJECT, onPage func(x, y float32) (float32, float32)) error {
	kind, err := d.pdfium.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	if err != nil {
		return err
	}
	switch kind.Type {
	case enums.FPDF_PAGEOBJ_IMAGE:
		d.pictures = true
	case enums.FPDF_PAGEOBJ_PATH:
		d.paths++
		return d.readPath(object, onPage)
	case enums.FPDF_PAGEOBJ_FORM:
		return d.readGroup(object, onPage)
	}
	return nil
}

func (d *drawings) readGroup(group references.FPDF_PAGEOBJECT, onPage func(x, y float32) (float32, float32)) error {
	count, err := d.pdfium.FPDFFormObj_CountObjects(&requests.FPDFFormObj_CountObjects{PageObject: group})
	if err != nil {
		return err
	}
	matrix, err := d.pdfium.FPDFPageObj_GetMatrix(&requests.FPDFPageObj_GetMatrix{PageObject: group})
	for i := 0; i < count.Count && err == nil && d.paths <= maxPaths; i++ {
		inner, failure := d.pdfium.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: group, Index: uint64(i)})
		if err = failure; err == nil {
			err = d.read(inner.PageObject, func(x, y float32) (float32, float32) { return onPage(apply(matrix.Matrix, x, y)) })
		}
	}
	return err
}

func apply(m structs.FPDF_FS_MATRIX, x, y float32) (float32, float32) {
	return m.A*x + m.C*y + m.E, m.B*x + m.D*y + m.F
}

func (d *drawings) readPath(path references.FPDF_PAGEOBJECT, onPage func(x, y float32) (float32, float32)) error {
	box, err := d.pdfium.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: path})
	if err != nil {
		return err
	}
	x0, y0 := onPage(box.Left, box.Bottom)
	x1, y1 := onPage(box.Right, box.Top)
	width, height := math.Abs(float64(x1-x0)), math.Abs(float64(y1-y0))
	switch {
	case height <= 2.5 && width > 2.5:
		d.rules = append(d.rules, rule{float64(min(x0, x1)), float64(max(x0, x1)), float64(y0+y1) / 2})
	case min(width, height) > 15 && !d.pictures:
		d.pictures, err = d.slopes(path)
	}
	return err
}

// slopes reports whether much of a path runs neither across nor down, as no border does, even with round corners.
func (d *drawings) slopes(path references.FPDF_PAGEOBJECT) (bool, error) {
	count, err := d.pdfium.FPDFPath_CountSegments(&requests.FPDFPath_CountSegments{PageObject: path})
	if err != nil {
		return false, err
	}
	var x, y, sloping, all float64
	for i := range min(count.Count, 100) {
		segment, err := d.pdfium.FPDFPath_GetPathSegment(&requests.FPDFPath_GetPathSegment{PageObject: path, Index: i})
		if err != nil {
			return false, err
		}
		kind, err := d.pdfium.FPDFPathSegment_GetType(&requests.FPDFPathSegment_GetType{PathSegment: segment.PathSegment})
		if err != nil {
			return false, err
		}
		point, err := d.pdfium.FPDFPathSegment_GetPoint(&requests.FPDFPathSegment_GetPoint{PathSegment: segment.PathSegment})
		if err != nil {
			return false, err
		}
		dx, dy := math.Abs(float64(point.X)-x), math.Abs(float64(point.Y)-y)
		if x, y = float64(point.X), float64(point.Y); kind.Type != enums.FPDF_SEGMENT_MOVETO {
			sloping, all = sloping+min(dx, dy), all+max(dx, dy)
		}
	}
	return sloping > 0.15*all, nil
}
