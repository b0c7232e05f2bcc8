// Package download fetches a file whose size and SHA-256 are known. It resumes
// where an earlier try stopped, and a file gets its name only once it is verified.
package download

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"glassbox/internal/base/fault"

	"github.com/dustin/go-humanize"
	"github.com/gofrs/flock"
)

// File says what to fetch and where to keep it.
type File struct {
	URL    string
	Path   string
	Size   int64
	SHA256 string
	// Stall is how long the server may stay silent, and Pause the wait between
	// tries. Zero means 30 seconds and one second.
	Stall, Pause time.Duration
}

// Stage is a part of the work.
type Stage int

// The stages. Waiting means that another process is doing the same work.
const (
	Waiting Stage = iota
	Fetching
	Verifying
)

// Progress hears how many of the file's bytes a stage has dealt with.
type Progress func(stage Stage, done int64)

func (f File) partial() string { return f.Path + ".part" }

// Whole reports whether the file is in place at its full size.
func (f File) Whole() bool { return sizeOf(f.Path) == f.Size }

// Remaining is how many bytes are still to fetch.
func (f File) Remaining() int64 {
	if f.Whole() {
		return 0
	}
	if have := sizeOf(f.partial()); have <= f.Size {
		return f.Size - have
	}
	return f.Size
}

// Fetch returns nil once a verified file is at f.Path. One that is already
// there is checked, and replaced if damaged. What was fetched survives any
// failure but a wrong checksum. Processes that fetch the same file take turns.
func (f File) Fetch(ctx context.Context, report Progress) error {
	unlock, err := Lock(ctx, f.Path, func() { report(Waiting, f.Size-f.Remaining()) })
	if err != nil {
		return err
	}
	defer unlock()

	if f.Whole() {
		if good, err := f.verify(ctx, f.Path, report); good || err != nil {
			return err
		}
	}
	if err := os.Remove(f.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return f.cannotSave(err)
	}
	if err := f.transfer(ctx, report); err != nil {
		return err
	}
	good, err := f.verify(ctx, f.partial(), report)
	if err != nil {
		return err
	}
	if !good {
		if err := os.Remove(f.partial()); err != nil {
			return f.cannotSave(err)
		}
		return fault.New(fault.ModelNotReady,
			"%s arrived damaged or changed: its checksum (SHA-256) is not the expected one, so it was deleted. Try again.", f.name())
	}
	if err := os.Rename(f.partial(), f.Path); err != nil {
		return f.cannotSave(err)
	}
	return nil
}

func (f File) verify(ctx context.Context, path string, report Progress) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, cannotRead(path, err)
	}
	defer file.Close()
	hash := sha256.New()
	for done := int64(0); ctx.Err() == nil; {
		report(Verifying, done)
		n, err := io.CopyN(hash, file, 4<<20)
		done += n
		if errors.Is(err, io.EOF) {
			return strings.EqualFold(hex.EncodeToString(hash.Sum(nil)), f.SHA256), nil
		} else if err != nil {
			return false, cannotRead(path, err)
		}
	}
	return false, ctx.Err()
}

// Lock makes path's folder and waits for the sole right, among processes, to
// write path. It calls waiting now and then while another holds that right.
// The system releases the lock of a process that dies.
func Lock(ctx context.Context, path string, waiting func()) (unlock func(), err error) {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, cannotWrite(dir, err)
	}
	lock := flock.New(path + ".lock")
	for {
		held, err := lock.TryLock()
		if err != nil {
			return nil, cannotWrite(dir, err)
		}
		if held {
			return func() { _ = lock.Unlock() }, nil
		}
		waiting()
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func (f File) name() string { return filepath.Base(f.Path) }

func (f File) cannotSave(err error) error {
	return fault.New(fault.ModelNotReady,
		"%s could not be saved in %s: %v. It needs %s more there. Make room and try again; the download resumes where it stopped.",
		f.name(), filepath.Dir(f.Path), Reason(err), humanize.Bytes(uint64(f.Remaining()))).Because(err)
}

func cannotWrite(dir string, err error) error {
	return fault.New(fault.ModelNotReady,
		"Glassbox cannot write in %s: %v. Fix that folder, or choose another with GLASSBOX_HOME.", dir, Reason(err)).Because(err)
}

func cannotRead(path string, err error) error {
	return fault.New(fault.ModelNotReady, "%s cannot be read: %v. Delete it and try again.", path, Reason(err)).Because(err)
}

// Reason strips an error of the operations and addresses around its cause,
// which mean little to people and may hold a signed link or a password.
func Reason(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// sizeOf takes a file that cannot be seen for an empty one.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
