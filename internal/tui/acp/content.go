package acp

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/fspath"
	"glassbox/internal/base/lazy"
	"glassbox/internal/base/textfile"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/feature/coder/deny"
	"glassbox/internal/server"
	"glassbox/internal/tui/plain"
)

// longestLinked is the most text of a linked file that becomes a card. The agent reads a longer one in parts.
const longestLinked = 100 << 10

var lineRange = lazy.Regexp(`^(.*?)(?:\?symbol=[^#]*)?(#L\d[\dL:-]*)$`)

// message is a prompt as the session takes it. Its text names each file where the prompt had it.
type message struct {
	text string
	// typed is its first part, if that is text. It alone can be a command, after which an editor may put the open file.
	typed string
	// goesOn is set if the next part is within that text's sentence.
	goesOn    bool
	documents []engine.Document
	// notes say which files were not attached.
	notes []string
}

// read changes nothing, so a prompt with a bad part is refused whole.
func (t *thread) read(ctx context.Context, blocks []sdk.ContentBlock) (m message, _ error) {
	var text strings.Builder
	for i, b := range blocks {
		if b.Text != nil {
			if i > 0 && blocks[i-1].Text != nil {
				text.WriteString("\n")
			} else if i > 0 && strings.IndexAny(b.Text.Text, " \n\t,.;:?!)") != 0 {
				text.WriteString(" ")
			}
			if text.WriteString(b.Text.Text); i == 0 {
				m.typed, m.goesOn = b.Text.Text, len(blocks) > 1 && strings.HasSuffix(b.Text.Text, " ")
			} else if blocks[i-1].Text == nil && strings.TrimSpace(b.Text.Text) != "" {
				m.goesOn = true
			}
			continue
		}
		doc, err := t.attachment(ctx, b, len(m.documents)+1)
		if _, file := t.nameOf(uriOf(b)); file != "" && t.MayRead(file) != nil {
			err = t.MayRead(file)
		} else if err != nil && b.ResourceLink == nil {
			return m, fault.New(fault.UnreadableFile, "%s cannot be attached, so nothing was sent. %v", doc.Name, err)
		}
		if before := text.String(); before != "" && strings.LastIndexAny(before, " \n\t(") != len(before)-1 {
			text.WriteString(" ")
		}
		text.WriteString("@" + doc.Name)
		switch doc.Name = shortName(doc.Name); {
		case err != nil:
			m.notes = append(m.notes, fmt.Sprintf("The agent gets only the name of %s: %s", doc.Name, strings.TrimSuffix(err.Error(), " "+deny.Advice)))
		case doc.Image == nil && engine.CheckContent("", &doc.Content, engine.MaxDocument) != nil: // it is empty
		case !slices.ContainsFunc(m.documents, func(d engine.Document) bool { return d.Name == doc.Name && d.Content == doc.Content && d.Image == nil }):
			m.documents = append(m.documents, doc)
		}
	}
	m.text = text.String()
	return m, nil
}

// attachment always gives a name. An editor may attach the open file unasked, so rules and masking hold as for read_file.
func (t *thread) attachment(ctx context.Context, b sdk.ContentBlock, number int) (engine.Document, error) {
	name, file := t.nameOf(uriOf(b))
	switch {
	case b.Image != nil:
		if file == "" {
			name = fmt.Sprint("picture-", number)
		}
		return t.decode(ctx, name, b.Image.Data)
	case b.ResourceLink != nil:
		return t.linked(ctx, name, file)
	case b.Resource != nil && b.Resource.Resource.TextResourceContents != nil:
		return engine.Document{Name: name, Content: t.masked(file, textfile.UnixLines(b.Resource.Resource.TextResourceContents.Text))}, nil
	case b.Resource != nil && b.Resource.Resource.BlobResourceContents != nil:
		return t.decode(ctx, name, b.Resource.Resource.BlobResourceContents.Blob)
	}
	return engine.Document{Name: "That part of the prompt"}, fault.New(fault.BadRequest, "Glassbox takes text, files and pictures.")
}

func uriOf(b sdk.ContentBlock) string {
	switch {
	case b.Image != nil && b.Image.Uri != nil:
		return *b.Image.Uri
	case b.ResourceLink != nil:
		return b.ResourceLink.Uri
	case b.Resource != nil && b.Resource.Resource.TextResourceContents != nil:
		return b.Resource.Resource.TextResourceContents.Uri
	case b.Resource != nil && b.Resource.Resource.BlobResourceContents != nil:
		return b.Resource.Resource.BlobResourceContents.Uri
	}
	return ""
}

func (t *thread) masked(file, text string) string {
	masker := t.Masker()
	masker.Prepare(file)
	return masker.File(file, text)
}

func (t *thread) decode(ctx context.Context, name, encoded string) (engine.Document, error) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return engine.Document{Name: name}, fault.New(fault.BadRequest, "The editor did not send it in base64.")
	}
	return t.document(ctx, name, data)
}

func (t *thread) document(ctx context.Context, name string, data []byte) (engine.Document, error) {
	doc, err := server.ReadDocument(ctx, name, data, "")
	doc.Name, doc.Content = name, t.masked(name, doc.Content)
	return doc, err
}

// linked reads a file only where read_file could. A folder, a page or some lines of a file are left for the agent to open.
func (t *thread) linked(ctx context.Context, name, file string) (doc engine.Document, err error) {
	if doc.Name = name; file != name {
		return doc, nil
	} else if info, err := os.Stat(t.path(file)); err == nil && info.IsDir() {
		return doc, nil
	}
	if slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf", ".docx"}, strings.ToLower(path.Ext(file))) {
		data, err := t.ReadFile(file, engine.MaxDocument+1)
		if err != nil {
			return doc, err
		}
		return t.document(ctx, name, data)
	}
	if doc.Content, err = t.ReadText(ctx, file); len(doc.Content) > longestLinked {
		err = fault.New(fault.TooLarge, "it is larger than %d KiB, so the agent reads the parts that it needs.", longestLinked>>10)
	}
	return doc, err
}

// nameOf gives what to call a resource, with any range of lines, and the agent's path for it if it is a file.
func (t *thread) nameOf(uri string) (name, file string) {
	rest, isFile := strings.CutPrefix(uri, "file://")
	if !isFile && !filepath.IsAbs(uri) {
		return cmp.Or(plain.Line(uri, 2000), "attachment"), ""
	}
	// Not every editor escapes a path, so only what looks like a range of lines is taken for a fragment.
	file, lines := strings.TrimPrefix(rest, "localhost"), ""
	if m := lineRange().FindStringSubmatch(file); m != nil && isFile {
		file, lines = m[1], m[2]
	}
	if unescaped, err := url.PathUnescape(file); err == nil && isFile {
		file = unescaped
	}
	if file = filepath.FromSlash(file); file != "" && filepath.VolumeName(file[1:]) != "" { // as in /C:/
		file = file[1:]
	}
	if rel, inside := fspath.Under(t.dir, file); inside {
		file = rel
	}
	file = cmp.Or(filepath.ToSlash(file), ".")
	return file + lines, file
}

// shortName keeps the end of a name that is too long for a card.
func shortName(name string) string { return clip.Tail(plain.Line(name, 4096), 99) }

// blockOf gives a card of the person's as a part of a prompt.
func (t *thread) blockOf(c session.Card) sdk.ContentBlock {
	if c.Type == session.User {
		return sdk.TextBlock(c.Content)
	} else if picture, err := t.Picture(c.ID); err == nil {
		return sdk.ImageBlock(base64.StdEncoding.EncodeToString(picture.Picture), picture.Metadata.Image.MediaType)
	}
	name, uri := c.Metadata.FileName, c.Metadata.FileName
	if !strings.Contains(name, "://") {
		file, lines := name, ""
		if m := lineRange().FindStringSubmatch(name); m != nil {
			file, lines = m[1], m[2]
		}
		uri = (&url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(t.path(file)))}).String() + lines
	}
	return sdk.ResourceLinkBlock(name, uri)
}
