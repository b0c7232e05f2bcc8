package extract

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"strings"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"glassbox/internal/base/fault"
)

// These bound the time and memory that a small, highly compressed file can cost.
const (
	maxUnpacked = 200 << 20
	// maxHeld bounds XML that is kept in memory rather than streamed.
	maxHeld  = 16 << 20
	maxTag   = 4 << 20
	maxDepth = 256
)

var errUnpacksTooLarge = fault.New(fault.TooLarge, "This document is too large once unpacked: the limit is 200 MiB, and 20 MiB of text. Split it, or save it as plain text.")

// officeFile is the zip archive that an Office document is.
type officeFile struct {
	ctx context.Context
	// parts is keyed by lower-case name.
	parts    map[string]*zip.File
	unpacked uint64
}

func readZip(ctx context.Context, data []byte) (Text, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return Text{}, damaged("file").Because(err)
	}
	f := &officeFile{ctx: ctx, parts: map[string]*zip.File{}}
	for _, part := range archive.File {
		f.parts[partName("", part.Name)] = part
	}
	text, err := f.read(data)
	if _, forPeople := errors.AsType[*fault.Error](err); err != nil && !forPeople && ctx.Err() == nil {
		err = damaged("Word document").Because(err)
	}
	return text, err
}

func (f *officeFile) read(data []byte) (Text, error) {
	links, err := f.links("")
	if err != nil {
		return Text{}, err
	}
	main := "word/document.xml"
	if linked := links["officeDocument"]; len(linked) > 0 {
		main = linked[0]
	}
	// OpenDocument and EPUB files name their type, uncompressed, at the start.
	is := func(kind string) bool { return bytes.Contains(data[:min(len(data), 128)], []byte(kind)) }
	switch {
	case strings.HasPrefix(main, "xl/"), is("opendocument.spreadsheet"):
		return Text{}, errSpreadsheet
	case strings.HasPrefix(main, "ppt/"), is("opendocument.presentation"):
		return Text{}, errSlides
	case is("opendocument."):
		return Text{}, otherFormat("in OpenDocument format (.odt)")
	case is("epub+zip"):
		return Text{}, otherFormat("an e-book (.epub)")
	case f.parts["index/document.iwa"] != nil:
		return Text{}, otherFormat("from Apple's Pages, Numbers or Keynote")
	case f.parts[main] == nil && len(links) == 0:
		return Text{}, errArchive
	}
	return readDocx(f, main)
}

func partName(folder, target string) string {
	target = strings.ToLower(strings.ReplaceAll(target, `\`, "/"))
	if path.IsAbs(target) {
		folder = ""
	}
	return path.Join("/", folder, target)[1:]
}

// links lists the parts that a part refers to, by kind. The archive's own are those of "".
func (f *officeFile) links(part string) (map[string][]string, error) {
	var list struct {
		Relationship []struct {
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		}
	}
	folder, name := path.Split(part)
	err := f.unmarshal(folder+"_rels/"+name+".rels", &list)
	links := map[string][]string{}
	for _, link := range list.Relationship {
		kind := path.Base(link.Type)
		links[kind] = append(links[kind], partName(folder, link.Target))
	}
	return links, err
}

// unmarshal leaves into as it is if there is no such part.
func (f *officeFile) unmarshal(name string, into any) error {
	if f.parts[name] == nil {
		return nil
	}
	return f.parse(name, func(d *xml.Decoder, source *meter) error {
		source.allowed = maxHeld
		return d.Decode(into)
	})
}

func (f *officeFile) parse(name string, use func(*xml.Decoder, *meter) error) error {
	part := f.parts[name]
	switch {
	case part == nil:
		return errors.New("a part is missing")
	case part.Flags&1 != 0:
		return locked("file")
	case part.UncompressedSize64 > maxUnpacked-f.unpacked: // archive/zip holds a part to this size.
		return errUnpacksTooLarge
	}
	f.unpacked += part.UncompressedSize64
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	source := &meter{ctx: f.ctx, from: transform.NewReader(content, xunicode.BOMOverride(transform.Nop))}
	d := xml.NewDecoder(bufio.NewReader(source))
	// A part is UTF-8 or UTF-16, and by now UTF-8 whatever it declares.
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	if err := use(d, source); err != nil {
		return err
	}
	// The checksum is compared only at the end of the part.
	source.allowed = maxHeld
	_, err = io.Copy(io.Discard, source)
	return err
}

// meter ends a read when ctx does, or when the allowed bytes are used up.
type meter struct {
	ctx     context.Context
	from    io.Reader
	allowed int
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	if m.allowed <= 0 {
		return 0, errUnpacksTooLarge
	}
	n, err := m.from.Read(p)
	m.allowed -= n
	return n, err
}
