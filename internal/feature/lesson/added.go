package lesson

import (
	"context"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/check"
	"glassbox/internal/core/kit"
	"glassbox/internal/core/store"
)

// The teacher's lessons are one value, so that a change and its limits are one atomic write.
const (
	addedTable    store.Table[[]addedLesson] = "lessons"
	addedID                                  = "added"
	maxAdded                                 = 100
	maxAddedBytes                            = 4 << 20
)

type addedLesson struct {
	ID     string `json:"id"`
	Source string `json:"source"`
	// Revision is the fingerprint that it had when its start or its checks were last set. It may be empty.
	Revision string `json:"revision,omitempty"`
	// Author is the invited teacher who added it, and empty for the owner.
	Author string `json:"author,omitempty"`
	// Private keeps it to the classes that are assigned it. Without it, it is also on each Public shelf.
	Private bool `json:"private,omitempty"`
}

// replace takes a new file, and reports whether that makes it another challenge.
func (a *addedLesson) replace(source, fingerprint string) (changed bool, err error) {
	old, err := parse([]byte(a.Source))
	if err != nil {
		return false, err
	}
	before, err := old.fingerprint()
	if a.Source, changed = source, before != fingerprint; changed {
		a.Revision = fingerprint
	}
	return changed, err
}

func (c *Course) notBuiltIn(ctx context.Context, id string) error {
	all, err := c.all(ctx)
	if i := place(all, id); i >= 0 && all[i].builtIn {
		return fault.New(fault.Conflict, "The lesson %q is built in, so it cannot be replaced or removed. Give your copy another id.", id)
	}
	return err
}

// Add takes a teacher's lesson file as a draft. One of theirs with the same id is replaced, and stays assigned as it was.
func (c *Course) Add(ctx context.Context, by Shelf, data []byte) (AddedLesson, error) {
	saved, err := c.add(ctx, by, data, true, nil)
	return saved.AddedLesson, err
}

// add holds back a change that makes a class begin afresh, unless that is allowed. With a version, it replaces no other.
func (c *Course) add(ctx context.Context, by Shelf, data []byte, afresh bool, version *string) (SavedLesson, error) {
	f, err := parse(data)
	if err != nil {
		return SavedLesson{}, err
	}
	if err := c.notBuiltIn(ctx, f.ID); err != nil {
		return SavedLesson{}, err
	} else if f.Level == 0 {
		return SavedLesson{}, errLevel
	}
	if _, err := kit.Clean(c.engine, f.kit()); err != nil {
		return SavedLesson{}, err
	}
	for i, t := range f.Tasks {
		for _, name := range t.Check.toolsNamed() {
			// With pretend tools, the lab's are there only if the lesson names them.
			if name != "" && name != check.AnyTool && (c.engine.Tools.Find(name) == nil || len(f.PretendTools) > 0) && !f.offers(name) {
				return SavedLesson{}, bad("Task %d looks for a call of %.60q, and there is no such tool.", i+1, name)
			}
		}
	}
	fingerprint, err := f.fingerprint()
	if err != nil {
		return SavedLesson{}, err
	}
	var result SavedLesson
	_, err = addedTable.Change(ctx, c.engine.Store, addedID, func(added *[]addedLesson) (err error) {
		i := slices.IndexFunc(*added, func(a addedLesson) bool { return a.ID == f.ID })
		var old addedLesson
		switch {
		case i < 0:
			i, *added = len(*added), append(*added, addedLesson{ID: f.ID, Source: f.source, Revision: fingerprint, Author: by.Author, Private: true})
		case by.owns((*added)[i].Author):
			old = (*added)[i]
			result.Afresh, err = (*added)[i].replace(f.source, fingerprint)
		default:
			return errIDIsAnothers
		}
		f.author, f.private = (*added)[i].Author, (*added)[i].Private
		result.Lesson = by.describe(f)
		if old.ID != "" && version != nil && *version != versionOf(old.Source) {
			return errStale
		} else if result.Held = result.Afresh && !result.Draft && !afresh; result.Held {
			return store.ErrUnchanged
		}
		size := 0
		for _, a := range *added {
			size += len(a.Source)
		}
		if len(*added) > maxAdded || size > maxAddedBytes {
			return fault.New(fault.TooLarge, "There may be at most %d added lessons, of %d MiB in all. Remove one first.", maxAdded, maxAddedBytes>>20)
		}
		return err
	})
	return result, err
}

// Remove takes an added lesson away. Its sessions keep their cards.
func (c *Course) Remove(ctx context.Context, id string) error {
	if err := c.notBuiltIn(ctx, id); err != nil {
		return err
	}
	_, err := addedTable.Change(ctx, c.engine.Store, addedID, func(added *[]addedLesson) error {
		i := slices.IndexFunc(*added, func(a addedLesson) bool { return a.ID == id })
		if i < 0 {
			return errGone
		}
		*added = slices.Delete(*added, i, i+1)
		return nil
	})
	return err
}
