package checkpoint

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"time"

	"glassbox/internal/agent/sandbox"
	"glassbox/internal/agent/tools/workspace"
)

// recording is one look at the workspace.
type recording struct {
	*Store
	start   time.Time
	settled map[string]stamped
	// newlySettled counts the settled stamps that are new.
	newlySettled int
}

func (s *Store) beginLocked() *recording {
	return &recording{Store: s, start: time.Now(), settled: map[string]stamped{}}
}

// recordLocked stores the whole workspace. The content of the named paths is stored wherever they lie.
// With reuse, dependency folders are taken as a recent walk found them.
func (s *Store) recordLocked(ctx context.Context, named []string, reuse bool) (ID, error) {
	s.stamps.load()
	r := s.beginLocked()
	found, top, err := r.walk(ctx, reuse && s.recent)
	if err != nil {
		return "", err
	}
	walked := s.objects.snapshotOf(maps.Clone(top), nil)
	for _, rel := range named {
		if was := walked.at(rel, false); was.kind == unknown || was.fingerprinted() {
			e, err := r.look(rel)
			if err != nil {
				return "", err
			}
			e.ignored = was.ignored
			top[rel] = e
		}
	}
	if walked.err != nil {
		return "", walked.err
	}
	s.stamps.replace(r.settled, r.newlySettled)
	s.walked, s.recent = found, true
	hash, err := s.keepLocked(top.encode())
	return ID(hash), err
}

// recordOnlyLocked stores some paths and the folders above them, and knows nothing of the rest.
func (s *Store) recordOnlyLocked(paths []string) (ID, error) {
	r, top := s.beginLocked(), listing{".": {kind: folder}}
	for _, rel := range paths {
		for ; ; rel = path.Dir(rel) {
			if _, done := top[rel]; done {
				break
			}
			var err error
			if top[rel], err = r.look(rel); err != nil {
				return "", err
			}
		}
	}
	hash, err := s.keepLocked(top.encode())
	return ID(hash), err
}

// look reads one path, whatever the rules say of it.
func (r *recording) look(rel string) (e entry, err error) {
	missed := r.files.Visit(rel, func(found workspace.Entry) error {
		e, err = r.read(found)
		return nil
	})
	if missed != nil && !errors.Is(missed, workspace.ErrNotFolder) {
		e = failed(missed)
	}
	return e, err
}

func failed(reading error) entry {
	if errors.Is(reading, fs.ErrNotExist) {
		return entry{}
	}
	return entry{kind: unreadable}
}

// read stores what was found. Only a failure of the store is an error.
func (r *recording) read(found workspace.Entry) (entry, error) {
	mode := found.Info.Mode()
	switch {
	case found.IsGit() && sandbox.PlainGit(filepath.Join(r.files.Dir(), found.Path)):
		return entry{kind: repository}, nil
	case found.IsGit():
		return entry{kind: repository, hash: armed}, nil
	case mode.IsDir():
		return entry{kind: folder, mode: mode & workspace.ModeBits}, nil
	case mode&fs.ModeSymlink != 0:
		target, err := found.Target()
		if err != nil {
			return failed(err), nil
		}
		hash, err := r.keepLocked([]byte(target))
		return entry{kind: link, hash: hash}, err
	case !mode.IsRegular():
		return entry{kind: special}, nil
	}
	now := stampOf(found.Info)
	if now.Size > r.limits.fileBytes {
		return entry{kind: tooLarge, hash: now.fingerprint()}, nil
	}
	if old, ok := r.stamps.byPath[found.Path]; ok && old.Stamp == now && (r.present[old.Hash] || r.objects.has(old.Hash, now.Size)) {
		r.settled[found.Path], r.present[old.Hash] = old, true
		return entry{kind: file, mode: mode & workspace.ModeBits, hash: old.Hash}, nil
	}
	data, err := readAll(found, r.limits.fileBytes)
	if err != nil {
		return failed(err), nil
	}
	hash, err := r.keepLocked(data)
	if r.stamps.isSettled(now, r.start) {
		r.settled[found.Path] = stamped{now, hash}
		r.newlySettled++
	}
	return entry{kind: file, mode: mode & workspace.ModeBits, hash: hash}, err
}

func readAll(found workspace.Entry, limit int64) ([]byte, error) {
	opened, err := found.Open()
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	data := bytes.NewBuffer(make([]byte, 0, found.Info.Size()+bytes.MinRead))
	n, err := data.ReadFrom(io.LimitReader(opened, limit+1))
	if n > limit {
		err = errors.New("it grew while it was read")
	}
	return data.Bytes(), err
}

func (s *Store) keepLocked(data []byte) (string, error) {
	hash := hashOf(data)
	if !s.present[hash] {
		written, err := s.objects.put(hash, data)
		if s.written += written; err != nil {
			return "", err
		}
		s.present[hash] = true
	}
	return hash, nil
}

// Unrestorable stores the files that a command is about to destroy, and says of the first that it
// cannot store why not, as a sentence without its full stop. With anyFile, that goes for any file outside the dependency folders.
func (s *Store) Unrestorable(ctx context.Context, paths []string, anyFile bool) string {
	const notStored = "No checkpoint could be saved"
	release, err := s.hold()
	if err != nil {
		return notStored
	}
	defer release()
	if anyFile {
		if _, err := s.recordLocked(ctx, nil, true); err != nil {
			return notStored
		} else if s.walked.unkept != "" {
			return s.walked.unkept
		}
	}
	r, room := s.beginLocked(), s.limits.loose
	for _, rel := range paths {
		var why string
		_ = s.files.Visit(rel, func(found workspace.Entry) error { // what is not there is not lost
			e := entry{kind: surplus}
			if size := found.Info.Size(); size > s.limits.fileBytes || room.take(size) {
				e, err = r.read(found)
			}
			if e.leftOut() && e.kind != special {
				why = rel + " " + reasons[e.kind]
			}
			return nil
		})
		if err != nil || why != "" {
			return cmp.Or(why, notStored)
		}
	}
	return ""
}
