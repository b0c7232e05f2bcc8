package importer

import (
	"context"
	"strings"

	"glassbox/internal/base/extract"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/imagefile"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
)

// maxFiles bounds the time spent on pictures and documents. It is the most pictures that Anthropic takes.
const maxFiles = 100

// readFiles fills in the cards that only say what a file is, for people and for models of other formats. The request keeps the file itself.
func (r *request) readFiles(ctx context.Context) {
	files := 0
	for i := range r.Parts {
		card := &r.Parts[i].Card
		switch data, embedded := r.File(i); {
		case embedded && data == nil:
			r.note("%s cannot be shown, because its data is damaged or was shortened.", card.Metadata.FileName)
		case data == nil:
		case files == maxFiles:
			r.note("Pictures and files after the first %d are not shown.", maxFiles)
		default:
			files++
			r.readFile(ctx, card, data)
		}
	}
}

func (r *request) readFile(ctx context.Context, card *session.Card, data []byte) {
	meta := &card.Metadata
	if imagefile.Is(data) {
		p, err := imagefile.Prepare(data)
		if err != nil {
			r.note("%s cannot be shown. %v", meta.FileName, fault.From(err))
			return
		}
		meta.FileName, meta.Note = meta.FileName+"."+strings.TrimPrefix(p.MediaType, "image/"), p.Note
		meta.Image = &session.Image{MediaType: p.MediaType, Width: p.Width, Height: p.Height}
		card.Picture, card.Content = p.Data, meta.Image.String()
		return
	}
	text, err := extract.Read(ctx, meta.FileName, data, "")
	if err == nil {
		err = engine.CheckSize("Its text", text.Content, engine.MaxDocument)
	}
	if err != nil {
		r.note("The file %q cannot be shown. %v", meta.FileName, fault.From(err))
	} else if !prompt.Blank(text.Content) {
		card.Content, meta.Note = text.Content, text.Note
	}
}
