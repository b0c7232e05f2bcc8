package checkpoint

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/base/atomicfile"
)

const (
	// MostKept is how many bytes a sweep leaves. The latest activity is kept whatever its size.
	MostKept = 1 << 30
	// sweepEvery is how many bytes are stored between sweeps. The file "growth" has a byte for each growthUnit of them.
	sweepEvery, growthUnit = 256 << 20, 16 << 10
)

func (o objects) grew(bytes int64) {
	if bytes > 0 {
		_ = appendTo(filepath.Join(o.dir, "growth"), make([]byte, (bytes+growthUnit-1)/growthUnit)) // it only makes a sweep late
	}
}

// epoch changes whenever objects are removed, by a sweep or by the person's emptying the store.
func (o objects) epoch() string {
	name := filepath.Join(o.dir, "objects", "epoch")
	text, err := os.ReadFile(name)
	if err != nil {
		text = []byte(rand.Text())
		_ = atomicfile.Write(name, text) // with none saved, nothing is ever taken to be present
	}
	return string(text)
}

// Sweeper removes from a store what no session needs, and the oldest of the rest when that is too much.
type Sweeper struct {
	Dir  string
	Keep int64
	// Unjournaled gives the spans of the sessions that were stored before there were journals, each with
	// its Time. It is asked once in the life of a store, while nothing is locked.
	Unjournaled func() (map[string][]Activity, error)
}

// Due reports whether enough has been stored since the last sweep to call for another.
func (w Sweeper) Due() bool {
	info, err := os.Stat(filepath.Join(w.Dir, "growth"))
	return err == nil && info.Size()*growthUnit >= sweepEvery
}

// Sweep first forgets the sessions that were deleted.
func (w Sweeper) Sweep(deleted ...string) error {
	o := objects{w.Dir}
	if _, err := os.Stat(w.Dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, session := range deleted {
		if err := os.Remove(o.journal(session)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := w.adopt(); err != nil {
		return err
	}
	lock := o.lock()
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	m := marker{objects: o, marked: map[string]bool{}, walked: map[string]bool{}}
	if err := m.markAll(w.Keep); err != nil {
		return err
	}
	// The epoch goes first, so that no process trusts what it knew if this one is killed.
	gone := []string{"objects/epoch", "growth"}
	if len(m.marked) == 0 {
		gone = append(gone, "objects", "stamps")
	}
	for _, name := range gone {
		if err := os.RemoveAll(filepath.Join(w.Dir, name)); err != nil {
			return err
		}
	}
	return m.removeRest()
}

func (w Sweeper) adopt() error {
	done := filepath.Join(w.Dir, "adopted")
	if _, err := os.Stat(done); err == nil {
		return nil
	}
	sessions, err := w.Unjournaled()
	if err != nil {
		return err
	}
	o := objects{w.Dir}
	for session, activities := range sessions {
		for _, a := range activities {
			if err := o.note(session, Activity{ID: identified(a).ID, Span: a.Span, Time: a.Time}); err != nil {
				return err
			}
		}
	}
	return atomicfile.Write(done, nil)
}

// marker finds the objects that stay.
type marker struct {
	objects
	// walked are the listings of which all that is below is marked too.
	marked, walked map[string]bool
	bytes          int64
}

// markAll keeps what undo needs, latest first. With room left it keeps each
// session's last whole checkpoint, which spares the next one from storing every file again.
func (m *marker) markAll(room int64) error {
	names, err := os.ReadDir(m.journals())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var all, last []Activity
	for _, name := range names {
		activities, err := readJournal(filepath.Join(m.journals(), name.Name()))
		if err != nil {
			return err
		}
		all = append(all, activities...)
		for _, a := range slices.Backward(activities) {
			if !a.Partial && a.After != "" {
				last = append(last, a)
				break
			}
		}
	}
	latestFirst := func(a, b Activity) int { return cmp.Compare(b.Time, a.Time) }
	slices.SortFunc(all, latestFirst)
	slices.SortFunc(last, latestFirst)
	for _, a := range all {
		if m.bytes >= room {
			return nil
		}
		if a.After == "" {
			m.markWhole(string(a.Before), -1)
			continue
		}
		c, _ := m.compare(a.Span, nil) // what is already lost needs nothing kept
		for _, hash := range c.read {
			m.mark(hash)
		}
		for _, d := range c.deltas {
			m.markContent(d.from)
			m.markContent(d.to)
		}
	}
	for _, a := range last {
		m.markWhole(string(a.After), room)
	}
	return nil
}

func (m *marker) mark(hash string) {
	if m.marked[hash] || !isHash(hash) {
		return
	}
	m.marked[hash] = true
	if info, err := os.Stat(m.path(hash)); err == nil {
		m.bytes += onDisk(info.Size())
		return
	}
	for _, part := range m.parts(hash) {
		m.mark(part)
	}
}

func (m *marker) markContent(e entry) {
	if e.kind == file || e.kind == link {
		m.mark(e.hash)
	}
}

// markWhole marks a listing and all below it, until room is used up, unless that is negative.
func (m *marker) markWhole(hash string, room int64) {
	if m.walked[hash] {
		return
	}
	m.walked[hash] = true
	m.mark(hash)
	entries, _ := m.listing(hash) // as above
	for _, e := range entries {
		if room >= 0 && m.bytes >= room {
			return
		} else if e.kind == folder {
			m.markWhole(e.hash, room)
		}
		m.markContent(e)
	}
}

func (m *marker) removeRest() error {
	err := filepath.WalkDir(filepath.Join(m.dir, "objects"), func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || m.marked[filepath.Base(filepath.Dir(name))+strings.TrimSuffix(d.Name(), partsSuffix)] {
			return err
		}
		return os.Remove(name)
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
