package extract

import (
	"bytes"
	"errors"
	"net/http"
	"slices"
	"strings"

	"glassbox/internal/base/textfile"
)

var (
	errBinary      = unreadable("This file holds binary data, such as zero bytes. Attach text, Markdown, code, CSV, HTML, PDF or .docx instead. If it is text, save it as UTF-8.").Because(textfile.ErrBinary)
	errSpreadsheet = unreadable("This file is a spreadsheet. Save the sheet as CSV and attach that.")
	errSlides      = unreadable("This file is a slide show. Export it as PDF and attach that.")
	errArchive     = unreadable("This file is a compressed archive. Unpack it and attach the files inside.")
	errImage       = unreadable("This file is an image, but not of a kind that models take. Save it as PNG or JPEG, and attach that.")
)

func otherFormat(what string) error {
	return unreadable("This file is %s. Open it, save it as .docx or PDF, and attach that.", what)
}

func locked(what string) error {
	return unreadable("This %s is protected by a password. Open it, save a copy without the password, and attach that.", what)
}

func hasPrefix(data []byte, anyOf ...string) bool {
	return slices.ContainsFunc(anyOf, func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) })
}

// refuseByMagic knows the formats whose first bytes no text file would have.
func refuseByMagic(data []byte) error {
	switch {
	case hasPrefix(data, "\xd0\xcf\x11\xe0"):
		return refuseOldOffice(data)
	case hasPrefix(data, `{\rtf`):
		return otherFormat("in Rich Text Format (.rtf)")
	case hasPrefix(data, "\x89PNG", "\xff\xd8\xff", "II*\x00", "MM\x00*"):
		return errImage
	case hasPrefix(data, "\x1f\x8b", "PK\x05\x06", "7z\xbc\xaf", "Rar!\x1a", "\xfd7zXZ", "\x28\xb5\x2f\xfd"):
		return errArchive
	}
	return nil
}

// refuseByName knows the files that are text, but not the text that their names promise.
func refuseByName(extension string) error {
	switch extension {
	case ".gdoc", ".gsheet", ".gslides":
		return unreadable("This file is only a link to a document in Google Drive. Open it, choose File > Download > PDF (for a sheet, CSV), and attach that.")
	case ".url", ".webloc":
		return unreadable("This file is only a link to a web page. Open the page, print it to PDF, and attach that.")
	case ".mht", ".mhtml", ".webarchive":
		return unreadable("This file is a web page packed together with its pictures. Open it, print it to PDF, and attach that.")
	}
	return nil
}

// refuseOldOffice tells compound files apart by the names of their streams.
// Office wraps a password-protected .docx in one too.
func refuseOldOffice(data []byte) error {
	has := func(stream string) bool {
		return bytes.Contains(data, []byte(strings.Join(strings.Split(stream, ""), "\x00")+"\x00\x00\x00"))
	}
	switch {
	case has("EncryptedPackage"):
		return locked("Office file")
	case has("PowerPoint Document"):
		return errSlides
	case has("WordDocument"):
		return otherFormat("in Word's old format (.doc)")
	case has("Workbook"):
		return errSpreadsheet
	}
	return otherFormat("in an old Office format, such as .doc")
}

// refuseBinary names data that is known not to be text. These signatures are
// too weak to go by earlier: a CSV file may well start with "BM".
func refuseBinary(extension string, data []byte, cause error) error {
	if !errors.Is(cause, textfile.ErrBinary) {
		return cause
	}
	kind := http.DetectContentType(data)
	brand := data[min(len(data), 4):]
	switch {
	case strings.HasPrefix(kind, "image/"), hasPrefix(brand, "ftyphei", "ftypmif1", "ftypavif"):
		return errImage
	case strings.HasPrefix(kind, "audio/"), strings.HasPrefix(kind, "video/"), hasPrefix(brand, "ftyp"):
		return unreadable("This file is sound or video, and Glassbox reads only text. Attach a transcript instead.")
	case extension == ".pdf" || extension == ".docx":
		return damaged(extension + " file")
	}
	return errBinary
}
