package foreign

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"

	"glassbox/internal/base/imagefile"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/session"
)

// attachment is a picture or a file in a request. It has data in base64, or text, or only points to something.
type attachment struct {
	picture                              bool
	name, mediaType, data, text, pointer string
}

func attachmentIn(o jsonObject) (a attachment, is bool) {
	switch kind, inline, remote := o.str("type"), o.spelling("inlineData", "inline_data"), o.spelling("fileData", "file_data"); {
	case kind == "image", kind == "document":
		source := o.child("source")
		a = attachment{picture: kind == "image", name: o.str("title"), mediaType: source.str("media_type"), pointer: source.str("url") + source.str("file_id")}
		if a.text = textsIn(source.get("content")); source.str("type") == "text" {
			a.text = source.str("data")
		} else {
			a.data = source.str("data")
		}
	case kind == "image_url", kind == "input_image":
		a = attachment{picture: true, pointer: cmp.Or(o.str("image_url"), o.child("image_url").str("url"), o.str("file_id"))}
	case kind == "file", kind == "input_file":
		if o.has("file") {
			o = o.child("file")
		}
		a = attachment{name: o.str("filename"), data: o.str("file_data"), pointer: o.str("file_url") + o.str("file_id")}
	case kind == "input_audio":
		a = attachment{mediaType: "audio/" + o.child(kind).str("format"), data: o.child(kind).str("data")}
	case kind == "" && (o.has(inline) || o.has(remote)):
		o = o.child(o.spelling(inline, remote))
		a = attachment{mediaType: o.str(o.spelling("mimeType", "mime_type")), data: o.str("data"), pointer: o.str(o.spelling("fileUri", "file_uri"))}
		a.picture = strings.HasPrefix(a.mediaType, "image/")
	default:
		return a, false
	}
	if url, isData := strings.CutPrefix(cmp.Or(a.data, a.pointer), "data:"); isData {
		a.mediaType, a.data, _ = strings.Cut(url, ";base64,")
		a.pointer = ""
	}
	return a, true
}

// decode takes either alphabet, as Google does, and gives nil for damaged data.
func (a attachment) decode() []byte {
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		if data, err := encoding.DecodeString(strings.TrimRight(a.data, "=\r\n")); err == nil && len(data) > 0 {
			return data
		}
	}
	return nil
}

// File gives the bytes of an embedded picture or file whose card only says what it is. They are nil if they are damaged.
func (r *Request) File(part int) (data []byte, embedded bool) {
	if b := r.blocks[part]; b.kind == fileBlock && r.Parts[part].Card.Picture == nil {
		a, _ := attachmentIn(b.jsonObject)
		return a.decode(), a.data != ""
	}
	return nil, false
}

func (r *reader) addFile(b block) {
	a, _ := attachmentIn(b.jsonObject)
	card, what := session.Card{Type: session.Document, Content: a.text}, "A file"
	meta := &card.Metadata
	meta.FileName = cmp.Or(fmt.Sprintf("%.150s", strings.Join(strings.Fields(a.name), " ")), "document")
	if b.kind = fileBlock; a.picture {
		r.pictures++
		what, meta.FileName = "A picture", fmt.Sprintf("picture-%d", r.pictures)
		if data := a.decode(); data != nil && verified(data) {
			p := imagefile.Describe(data)
			meta.FileName += "." + strings.TrimPrefix(p.MediaType, "image/")
			meta.Image = &session.Image{MediaType: p.MediaType, Width: p.Width, Height: p.Height}
			card.Picture, card.Content = data, meta.Image.String()
		}
	}
	switch {
	case !prompt.Blank(card.Content):
	case a.data == "":
		card.Content = fmt.Sprintf("%s that the request only points to: %.300s", what, a.pointer)
	default:
		card.Content = fmt.Sprintf("%s of %s (%.60s), which is not shown here", what, humanize.Bytes(uint64(len(a.data)*3/4)), cmp.Or(a.mediaType, "no type given"))
	}
	r.add(b, card, a.name, a.data, a.text, a.pointer)
}

// verdicts spare decoding a picture again in each request that repeats it.
var verdicts struct {
	sync.Mutex
	of map[[sha256.Size]byte]bool
}

func verified(picture []byte) bool {
	const most = 4096
	sum := sha256.Sum256(picture)
	verdicts.Lock()
	good, known := verdicts.of[sum]
	verdicts.Unlock()
	if known {
		return good
	}
	_, err := imagefile.Verify(picture)
	verdicts.Lock()
	defer verdicts.Unlock()
	if verdicts.of == nil || len(verdicts.of) == most {
		verdicts.of = map[[sha256.Size]byte]bool{}
	}
	verdicts.of[sum] = err == nil
	return err == nil
}

func (r *Request) pictureBlock(card *session.Card) fragment {
	mediaType, data := card.Metadata.Image.MediaType, base64.StdEncoding.EncodeToString(card.Picture)
	switch r.Format {
	case Messages:
		return verbatim(`{"type":"image","source":{"type":"base64","media_type":` + quoted(mediaType).text + `,"data":"` + data + `"}}`)
	case Gemini:
		return verbatim(`{"inlineData":{"mimeType":` + quoted(mediaType).text + `,"data":"` + data + `"}}`)
	}
	url := quoted("data:" + mediaType + ";base64," + data).text
	if r.Format == Chat {
		return verbatim(`{"type":"image_url","image_url":{"url":` + url + `}}`)
	}
	return verbatim(`{"type":"input_image","detail":"auto","image_url":` + url + `}`)
}
