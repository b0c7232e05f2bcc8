package server

import (
	"context"
	"errors"
	"path"
	"strings"

	"glassbox/internal/base/extract"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/imagefile"
	"glassbox/internal/base/textfile"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// attachment gives a document its texts.
type attachment struct{ *engine.Document }

func (a attachment) Texts() []wire.TypedText {
	extension := strings.TrimPrefix(path.Ext(a.Name), ".")
	return []wire.TypedText{{Place: "file name", Text: &a.Name, Form: wire.FileName}, {Place: "attachment", Text: &a.Content, Language: extension}}
}

func addDocument(c *Call) (card session.Card, err error) {
	// Some clients send a whole path, which the model has no need to see.
	name := c.Query("name")
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	if name == "" {
		return card, fault.New(fault.BadRequest, "Name the file, as in ?name=notes.txt.")
	}
	data, err := c.ReadBody(engine.MaxDocument,
		fault.New(fault.TooLarge, "An attachment may be at most %d MiB. Attach a part of it.", engine.MaxDocument>>20))
	if err != nil {
		return card, err
	}
	doc, err := ReadDocument(c.Context(), name, data, c.Query("encoding"))
	if err != nil {
		return card, err
	}
	if err := c.CheckTyped(attachment{&doc}); err != nil {
		return card, err
	}
	doc.Content = c.Session.Masker().File(name, doc.Content)
	return c.Session.AddDocument(c.Context(), c.Query("branch"), doc)
}

// ReadDocument reads an attached file: a picture, or whatever holds text.
func ReadDocument(ctx context.Context, name string, data []byte, encoding string) (engine.Document, error) {
	if imagefile.Is(data) {
		p, err := imagefile.Prepare(data)
		return engine.Document{Name: name, Note: p.Note, Picture: p.Data, Image: &session.Image{MediaType: p.MediaType, Width: p.Width, Height: p.Height}}, err
	}
	text, err := extract.Read(ctx, name, data, encoding)
	if errors.Is(err, textfile.ErrEncoding) && encoding != "" {
		err = fault.New(fault.UnreadableFile, "%v Or try another encoding.", err)
	} else if errors.Is(err, textfile.ErrEncoding) {
		// The lab offers a choice of encodings on these last words.
		err = fault.New(fault.UnreadableFile, "%v Or name its encoding.", err)
	}
	return engine.Document{Name: name, Content: text.Content, Note: text.Note}, err
}

func getPicture(c *Call) (File, error) {
	card, err := c.Session.Picture(c.PathValue("card"))
	if err != nil {
		return File{}, err
	}
	return File{Type: card.Metadata.Image.MediaType, Data: card.Picture}, nil
}
