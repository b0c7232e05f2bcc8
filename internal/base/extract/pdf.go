package extract

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
)

// isPDF allows stray bytes before the signature, as viewers do, but only in a
// file named .pdf: a text about PDF may quote the signature.
func isPDF(extension string, data []byte) bool {
	start := data[:min(len(data), 1024)]
	return hasPrefix(bytes.TrimLeft(start, "\ufeff \r\n"), "%PDF-") || extension == ".pdf" && bytes.Contains(start, []byte("%PDF-"))
}

// pdfReport gathers a PDF's text, and the numbers of the pages that need a note.
type pdfReport struct {
	text                                                                      strings.Builder
	scanned, illustrated, garbled, unloaded, bare, formulas, symbols, strokes []int
	signs                                                                     bool
}

func readPDF(ctx context.Context, data []byte) (Text, error) {
	var report pdfReport
	if err := withPDFium(ctx, func(p pdfium.Pdfium) error { return report.read(p, data) }); err != nil {
		return Text{}, err
	}
	if report.text.Len() == 0 {
		switch {
		case len(report.garbled) > 0:
			return Text{}, unreadable("This PDF's fonts do not say which letters they draw, so its text comes out garbled. Run it through text recognition (OCR), or attach the document it was made from.")
		case len(report.scanned) > 0:
			return Text{}, unreadable("This PDF is a scan: its pages are pictures and have no text. Run it through text recognition (OCR), or attach the document it was made from.")
		case len(report.unloaded) > 0:
			return Text{}, damaged("PDF")
		}
		return Text{}, unreadable("This PDF's pages are empty, or the file is damaged. Check that it opens, then download or save it again.")
	}
	return Text{strings.TrimSpace(report.text.String()), notes(
		aboutPages(report.scanned, "Page %s is a picture and has no text.", "Pages %s are pictures and have no text."),
		aboutPages(report.illustrated, "Pictures on page %s were left out.", "Pictures on pages %s were left out."),
		aboutPages(report.formulas, "Formulas on page %s may have lost their layout, such as a fraction's bar, so check them.", "Formulas on pages %s may have lost their layout, such as a fraction's bar, so check them."),
		aboutPages(report.symbols, "Symbols on page %s could not be identified, and are shown as \ufffd.", "Symbols on pages %s could not be identified, and are shown as \ufffd."),
		aboutPages(report.strokes, "On page %s, a word that starts with ł may have lost its stroke.", "On pages %s, a word that starts with ł may have lost its stroke."),
		when(report.signs, signsRead),
		aboutPages(report.garbled, "Page %s was left out: its fonts do not say which letters they draw.", "Pages %s were left out: their fonts do not say which letters they draw."),
		aboutPages(report.unloaded, "Page %s is damaged and was left out.", "Pages %s are damaged and were left out."),
		aboutPages(report.bare, "Page %s is blank or damaged.", "Pages %s are blank or damaged."),
		when(strings.ContainsFunc(report.text.String(), isArabicVowel), "A PDF can misplace the vowel marks of Arabic, so check them."),
	)}, nil
}

func isArabicVowel(r rune) bool { return '\u064b' <= r && r <= '\u0652' }

func (r *pdfReport) read(p pdfium.Pdfium, data []byte) error {
	opened, err := p.OpenDocument(&requests.OpenDocument{File: &data})
	switch {
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return locked("PDF")
	case err != nil:
		return damaged("PDF").Because(err)
	}
	count, err := p.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return damaged("PDF").Because(err)
	}
	for i := range count.PageCount {
		page, err := readPage(p, opened.Document, i)
		switch {
		case errors.Is(err, pdferrors.ErrPage):
			r.unloaded = append(r.unloaded, i+1)
		case err != nil:
			return errTooComplex.Because(err)
		default:
			r.add(i+1, page)
		}
		if r.text.Len() > MaxBytes {
			return errTooMuchText
		}
	}
	return nil
}

func (r *pdfReport) add(number int, page pdfPage) {
	switch {
	case page.garbled:
		r.garbled = append(r.garbled, number)
	case page.text != "":
		r.text.WriteString(page.text + "\n\n")
		if page.pictures {
			r.illustrated = append(r.illustrated, number)
		}
		if page.strokes {
			r.strokes = append(r.strokes, number)
		}
		r.signs = r.signs || page.signs
		if page.formulas {
			r.formulas = append(r.formulas, number)
		}
		if strings.ContainsRune(page.text, unknownSymbol) {
			r.symbols = append(r.symbols, number)
		}
	case page.pictures:
		r.scanned = append(r.scanned, number)
	default:
		r.bare = append(r.bare, number)
	}
}

// aboutPages puts rising page numbers into a sentence, as in "1, 2 and 5–9".
func aboutPages(pages []int, one, several string) string {
	switch len(pages) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf(one, strconv.Itoa(pages[0]))
	}
	var parts []string
	for i := 0; i < len(pages); i++ {
		if len(parts) == 12 {
			parts = append(parts, fmt.Sprintf("%d more", len(pages)-i))
			break
		}
		end := i
		for end+1 < len(pages) && pages[end+1] == pages[end]+1 {
			end++
		}
		part := strconv.Itoa(pages[i])
		if end-i >= 2 {
			part, i = fmt.Sprintf("%d–%d", pages[i], pages[end]), end
		}
		parts = append(parts, part)
	}
	list := parts[len(parts)-1]
	if len(parts) > 1 {
		list = strings.Join(parts[:len(parts)-1], ", ") + " and " + list
	}
	return fmt.Sprintf(several, list)
}
