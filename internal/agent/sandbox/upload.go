package sandbox

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"strings"
	"time"
)

// File is a file, folder or link of the workspace. It can be used only during the call that is given it.
type File struct {
	// Path is relative, with forward slashes.
	Path string
	Info fs.FileInfo
	// Target is what a link points to.
	Target string
	Open   func() (*os.File, error)
}

// Walk visits the files that a remote sandbox gets, each folder before its content.
type Walk func(context.Context, func(File) error) error

// maxUpload bounds a workspace's copy, in bytes.
const maxUpload = 500 << 20

// unpackScript removes what the archive's list names, then unpacks the rest. Each file
// gets the present time, so that make and its like see it as new.
const unpackScript = `set -o pipefail
mkdir -p -- "$1" && cd -- "$1/.." &&
tar -xzOf "$2" gone | xargs -0 rm -rf -- &&
tar -xzmpf "$2" --no-same-owner workspace`

// stamp tells whether a file has changed since it was sent.
type stamp struct {
	mode       fs.FileMode
	size, time int64
	// content is a link's target, or the hash of a file so fresh that it could change again and keep its time.
	content string
}

// freshFor covers the coarsest clock of a file system.
const freshFor = 2 * time.Second

// upload sends, in one archive, what differs from the last upload, or all.
func (l *remoteMachine) upload(ctx context.Context, walk Walk, all bool) error {
	file, err := os.CreateTemp("", "glassbox-upload-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	packed, _ := gzip.NewWriterLevel(file, gzip.BestSpeed) // the level exists
	p := packer{archive: tar.NewWriter(packed), before: l.sent, now: map[string]stamp{}, all: all}
	if err := walk(ctx, p.add); err != nil {
		return err
	}
	gone := p.gone()
	if p.added == 0 && gone == "" {
		l.sent = p.now
		return nil
	}
	err = errors.Join(p.archive.WriteHeader(&tar.Header{Name: "workspace/", Mode: 0o755}), p.archive.WriteHeader(&tar.Header{Name: "gone", Mode: 0o600, Size: int64(len(gone))}))
	if err == nil {
		_, err = io.WriteString(p.archive, gone)
	}
	if err = errors.Join(err, p.archive.Close(), packed.Close()); err != nil {
		return err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	there := path.Join(path.Dir(l.dir), ".glassbox-upload.tar.gz")
	if err = l.Upload(ctx, there, file); err == nil {
		_, err = l.script(ctx, unpackScript, l.dir, there)
	}
	if err != nil {
		// Any part of it may have arrived, so the next upload trusts no stamp.
		maps.Copy(p.now, l.sent)
		for name, s := range p.now {
			l.sent[name] = stamp{mode: s.mode, size: -1}
		}
		return err
	}
	l.sent = p.now
	return nil
}

type packer struct {
	archive     *tar.Writer
	before, now map[string]stamp
	all         bool
	added       int
	bytes       int64
	// replaced are cleared first, whatever a command has put in their place.
	replaced []string
}

func (p *packer) add(f File) error {
	mode := f.Info.Mode()
	s := stamp{mode: mode, content: f.Target}
	before, known := p.before[f.Path]
	header := &tar.Header{Name: "workspace/" + f.Path, Mode: int64(mode.Perm()), Linkname: f.Target}
	var content io.Reader
	switch {
	case mode.IsDir():
		header.Typeflag, header.Mode = tar.TypeDir, header.Mode|0o700
	case mode&fs.ModeSymlink != 0:
		header.Typeflag = tar.TypeSymlink
	case !mode.IsRegular():
		return nil
	default:
		s.size, s.time = f.Info.Size(), f.Info.ModTime().UnixNano()
		if p.bytes += s.size; p.bytes > maxUpload {
			return fmt.Errorf("they come to more than %d MB at %s. Put what commands do not need in .gitignore", maxUpload>>20, f.Path)
		}
		if s == before && !p.all {
			break
		}
		file, err := f.Open()
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			return nil // a local command could not read it either
		} else if err != nil {
			return fmt.Errorf("%s: %w", f.Path, err)
		}
		defer file.Close()
		fresh := time.Since(f.Info.ModTime()) < freshFor
		if fresh || before.content != "" {
			sum := sha256.New()
			if _, err := io.Copy(sum, io.NewSectionReader(file, 0, s.size)); err != nil {
				return fmt.Errorf("%s: %w", f.Path, err)
			}
			if s.content = string(sum.Sum(nil)); !fresh {
				// From now on its time is enough.
				before.content, s.content = strings.TrimPrefix(before.content, s.content), ""
			}
		}
		header.Size, content = s.size, file
	}
	if p.now[f.Path] = s; known && s == before && !p.all {
		return nil
	}
	if p.added++; !mode.IsDir() || known && !before.mode.IsDir() {
		p.replaced = append(p.replaced, f.Path)
	}
	err := p.archive.WriteHeader(header)
	if err == nil && content != nil {
		_, err = io.CopyN(p.archive, content, header.Size)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.Path, err)
	}
	return nil
}

// gone lists the paths to remove, each followed by a zero byte.
func (p *packer) gone() string {
	var list strings.Builder
	for name := range p.before {
		if _, kept := p.now[name]; !kept {
			list.WriteString("workspace/" + name + "\x00")
		}
	}
	for _, name := range p.replaced {
		list.WriteString("workspace/" + name + "\x00")
	}
	return list.String()
}
