package importer

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"strings"

	"glassbox/internal/base/extract"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/imagefile"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// maxFiles bounds the time spent on pictures and documents. It is the most pictures that Anthropic takes.
const maxFiles = 100

// embedded decodes base64, bare or in a data URL. It says why when there is nothing to decode.
func (r *request) embedded(what, data string) []byte {
	if _, after, isURL := strings.Cut(data, ";base64,"); isURL {
		data = after
	}
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(data, "=\n"))
	switch r.files++; {
	case data == "" || strings.HasPrefix(data, "http"):
		r.note("A %s that the request only points to was left out, since an import fetches nothing. Attach it yourself.", what)
	case err != nil || len(decoded) == 0:
		r.note("A %s was left out, because its data is damaged or was shortened.", what)
	case r.files > maxFiles:
		r.note("Pictures and files after the first %d were left out.", maxFiles)
	default:
		return decoded
	}
	return nil
}

func (r *request) picture(p fields) {
	data := r.embedded("picture", cmp.Or(p.object("source").text("data"), p.object("image_url").text("url"), p.text("image_url")))
	if data == nil {
		return
	}
	picture, err := imagefile.Prepare(data)
	if err != nil {
		r.note("A picture was left out. %v", fault.From(err))
		return
	}
	r.pictures++
	name := fmt.Sprintf("picture-%d.%s", r.pictures, strings.TrimPrefix(picture.MediaType, "image/"))
	if r.Cards = append(r.Cards, wire.KitCard{Type: session.Document, Name: name, Picture: picture.Data}); picture.Note != "" {
		r.note("%s: %s", name, picture.Note)
	}
}

func (r *request) document(ctx context.Context, p fields) {
	if file := p.object("file"); file != nil {
		p = file
	}
	source := p.object("source")
	name := fmt.Sprintf("%.150s", strings.Join(strings.Fields(cmp.Or(p.text("title"), p.text("filename"))), " "))
	name = cmp.Or(name, "document")
	var words string
	switch source.text("type") {
	case "text":
		words = source.text("data")
	case "content":
		texts := []string{source.text("content")}
		_ = each(source["content"], "", func(t fields, _ string) error { texts = append(texts, t.text("text")); return nil }) // it may be one text instead
		words = strings.TrimSpace(strings.Join(texts, "\n"))
	default:
		data := r.embedded("file", cmp.Or(source.text("data"), p.text("file_data")))
		if data == nil {
			return
		}
		text, err := extract.Read(ctx, name, data, "")
		if err != nil {
			r.note("The file %q was left out. %v", name, fault.From(err))
			return
		}
		words = text.Content
		r.note("%s", strings.TrimSpace(fmt.Sprintf("The file %q became its text. %s", name, text.Note)))
	}
	if !prompt.Blank(words) {
		r.Cards = append(r.Cards, wire.KitCard{Type: session.Document, Name: name, Content: words})
	}
}
