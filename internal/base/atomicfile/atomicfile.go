// Package atomicfile writes Glassbox's own files so that each appears whole or not at all.
// A file, and any folder made for it, is for its owner alone.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// DraftPrefix starts the name of a file that is being written, or that a crash left.
const DraftPrefix = ".new-"

// Write does not wait for the disk, so a power cut can still damage the file.
func Write(name string, data []byte) error { return WriteWith(name, data, os.Rename) }

// WriteWith writes a draft beside name, and has place put it there.
func WriteWith(name string, data []byte, place func(draft, name string) error) error {
	dir := filepath.Dir(name)
	draft, err := os.CreateTemp(dir, DraftPrefix)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(dir, 0o700); err == nil {
			draft, err = os.CreateTemp(dir, DraftPrefix)
		}
	}
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return place(draft.Name(), name)
}

// Durably makes a way of placing a draft outlast a power cut. It syncs the draft, and then its new name where the system can.
func Durably(place func(draft, name string) error) func(draft, name string) error {
	return func(draft, name string) error {
		f, err := os.OpenFile(draft, os.O_RDWR, 0)
		if err != nil {
			return err
		}
		if err := errors.Join(f.Sync(), f.Close()); err != nil {
			return err
		}
		if err := place(draft, name); err != nil {
			return err
		}
		if dir, err := os.Open(filepath.Dir(name)); err == nil {
			_, _ = dir.Sync(), dir.Close()
		}
		return nil
	}
}
