package server

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"glassbox/internal/base/extract"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/imagefile"
	"glassbox/internal/base/textfile"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

func addDocument(w http.ResponseWriter, r *http.Request, s *engine.Session) error {
	query := r.URL.Query()
	// Some clients send a whole path, which the model has no need to see.
	name := query.Get("name")
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	if name == "" {
		return fault.New(fault.BadRequest, "Name the file, as in ?name=notes.txt.")
	}
	data, err := readBody(w, r, engine.MaxDocument,
		fault.New(fault.TooLarge, "An attachment may be at most %d MiB. Attach a part of it.", engine.MaxDocument>>20))
	if err != nil {
		return err
	}
	doc, err := readDocument(r.Context(), name, data, query.Get("encoding"))
	if err != nil {
		return err
	}
	if err := checkTyped(r.Context(), &doc); err != nil {
		return err
	}
	card, err := s.AddDocument(r.Context(), query.Get("branch"), doc)
	if err != nil {
		return err
	}
	return sendOK(w, card)
}

func readDocument(ctx context.Context, name string, data []byte, encoding string) (engine.Document, error) {
	if imagefile.Is(data) {
		p, err := imagefile.Prepare(data)
		return engine.Document{Name: name, Note: p.Note, Picture: p.Data, Image: &session.Image{MediaType: p.MediaType, Width: p.Width, Height: p.Height}}, err
	}
	text, err := extract.Read(ctx, name, data, encoding)
	if errors.Is(err, textfile.ErrEncoding) {
		// The lab offers a choice of encodings on these last words.
		err = fault.New(fault.UnreadableFile, "%v Or name its encoding.", err)
	}
	return engine.Document{Name: name, Content: text.Content, Note: text.Note}, err
}

func getPicture(w http.ResponseWriter, r *http.Request, s *engine.Session) error {
	card, err := s.Picture(r.PathValue("card"))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", card.Metadata.Image.MediaType)
	_, _ = w.Write(card.Picture)
	return nil
}
