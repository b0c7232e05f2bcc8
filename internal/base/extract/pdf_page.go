package extract

import (
	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"
)

type pdfPage struct {
	text                                        string
	pictures, garbled, formulas, strokes, signs bool
}

func readPage(p pdfium.Pdfium, document references.FPDF_DOCUMENT, index int) (pdfPage, error) {
	var result pdfPage
	// Filled-in fields and typed notes lie over a page. Flattening draws them
	// into it, which shows once the page is loaded again.
	overlaid := false
	err := withPage(p, document, index, func(page requests.Page) error {
		flat, err := p.FPDFPage_Flatten(&requests.FPDFPage_Flatten{Page: page})
		if overlaid = err == nil && flat.Result == responses.FPDFPage_FlattenResultSuccess; !overlaid {
			result, err = readLoadedPage(p, page)
		}
		return err
	})
	if overlaid && err == nil {
		err = withPage(p, document, index, func(page requests.Page) error {
			result, err = readLoadedPage(p, page)
			return err
		})
	}
	return result, err
}

func withPage(p pdfium.Pdfium, document references.FPDF_DOCUMENT, index int, use func(requests.Page) error) error {
	loaded, err := p.FPDF_LoadPage(&requests.FPDF_LoadPage{Document: document, Index: index})
	if err != nil {
		return err
	}
	if err := use(requests.Page{ByReference: &loaded.Page}); err != nil {
		return err
	}
	_, err = p.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: loaded.Page})
	return err
}

func readLoadedPage(p pdfium.Pdfium, page requests.Page) (pdfPage, error) {
	count, err := p.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	if err != nil {
		return pdfPage{}, err
	}
	drawn := drawings{pdfium: p}
	for i := 0; i < count.Count && drawn.paths <= maxPaths; i++ {
		object, err := p.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: i})
		if err == nil {
			err = drawn.read(object.PageObject, func(x, y float32) (float32, float32) { return x, y })
		}
		if err != nil {
			return pdfPage{}, err
		}
	}
	result, err := pageText(p, page, drawn.rules)
	// Without text, whatever is drawn is a picture: letters turned into outlines too.
	result.pictures = drawn.pictures || drawn.paths > maxPaths || result.text == "" && count.Count > 0
	return result, err
}
