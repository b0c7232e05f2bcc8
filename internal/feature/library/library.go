// Package library keeps each owner's instruction templates and context kits,
// beside the built-in ones.
//
// An owner's entries are one stored value, so that a change and its limits are one
// atomic write, and removing a person is one delete.
package library

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/kit"
	"glassbox/internal/core/prompt"
	"glassbox/internal/core/store"
)

const (
	// MaxBytes limits all of one owner's entries together.
	MaxBytes       = 20 << 20
	maxEntries     = 200
	maxName        = 200
	maxDescription = 1000
)

// table is keyed by an owner's name.
const table store.Table[Library] = "library"

// ErrFull refuses an entry that would take a library past MaxBytes.
var ErrFull = fault.New(fault.TooLarge, "Your library may hold at most %d MiB. Leave out a large card, or delete a kit.", MaxBytes>>20)

// Service serves every owner. It is safe for concurrent use.
type Service struct {
	Engine *engine.Engine
}

// List gives the owner's entries, last saved first, and then the built-in ones.
func (l Service) List(ctx context.Context, owner string) (Library, error) {
	own, err := table.Get(ctx, l.Engine.Store, owner)
	if err != nil {
		return own, err
	}
	given, err := builtIn()
	all := Library{Templates: slices.Concat(own.Templates, given.Templates), Kits: slices.Concat(own.Kits, given.Kits)}
	for i := range all.Templates {
		readTemplate(&all.Templates[i])
	}
	return all, err
}

// Kit finds one of the owner's kits, or a built-in one.
func (l Service) Kit(ctx context.Context, owner, id string) (ContextKit, error) {
	all, err := l.List(ctx, owner)
	if err != nil {
		return ContextKit{}, err
	}
	if i := slices.IndexFunc(all.Kits, func(k ContextKit) bool { return k.ID == id }); i >= 0 {
		return all.Kits[i], nil
	}
	return ContextKit{}, errGone
}

// Start makes a session from a kit that is in the library. For any other, use the engine's Begin.
func (l Service) Start(ctx context.Context, owner, kitID string) (sessionID string, err error) {
	k, err := l.Kit(ctx, owner, kitID)
	if err != nil {
		return "", err
	}
	return kit.Begin(ctx, l.Engine, owner, kit.Start{Title: k.Name, KitContent: k.KitContent})
}

// SaveTemplate replaces the owner's template of that id, or adds one that has none.
func (l Service) SaveTemplate(ctx context.Context, owner string, t Template) (Template, error) {
	t.Parts, t.Variables = nil, nil
	if err := checkTemplate(t.Text); err != nil {
		return t, err
	}
	err := l.change(ctx, owner, func(own *Library) error { return put(&own.Templates, &t, templateEntry) })
	readTemplate(&t)
	return t, err
}

// SaveKit replaces the owner's kit of that id, or adds one that has none.
func (l Service) SaveKit(ctx context.Context, owner string, k ContextKit) (saved ContextKit, err error) {
	if k.KitContent, err = kit.Clean(l.Engine, k.KitContent); err != nil {
		return k, err
	}
	if len(k.Cards)+len(k.Tools)+len(k.CustomTools)+len(k.PretendTools) == 0 {
		return k, fault.New(fault.BadRequest, "A kit needs a card or a tool. For instructions alone, make a template.")
	}
	err = l.change(ctx, owner, func(own *Library) error { return put(&own.Kits, &k, kitEntry) })
	return k, err
}

// DeleteTemplate removes one of the owner's templates.
func (l Service) DeleteTemplate(ctx context.Context, owner, id string) error {
	return l.change(ctx, owner, func(own *Library) error { return remove(&own.Templates, id, templateEntry) })
}

// DeleteKit removes one of the owner's kits. Sessions that began with it keep their cards.
func (l Service) DeleteKit(ctx context.Context, owner, id string) error {
	return l.change(ctx, owner, func(own *Library) error { return remove(&own.Kits, id, kitEntry) })
}

var errGone = fault.New(fault.NotFound, "That is not in your library. It may have been deleted; open the library again to see what is.")

func templateEntry(t *Template) *LibraryEntry { return &t.LibraryEntry }
func kitEntry(k *ContextKit) *LibraryEntry    { return &k.LibraryEntry }

func remove[T any](items *[]T, id string, entry func(*T) *LibraryEntry) error {
	i := slices.IndexFunc(*items, func(item T) bool { return entry(&item).ID == id })
	switch {
	case strings.HasPrefix(id, builtInPrefix):
		return fault.New(fault.Forbidden, "What is built in cannot be changed or deleted. Save a copy, and change that.")
	case i < 0:
		return errGone
	}
	*items = slices.Delete(*items, i, i+1)
	return nil
}

func put[T any](items *[]T, item *T, entry func(*T) *LibraryEntry) error {
	e := entry(item)
	e.Name, e.Description, e.BuiltIn = strings.TrimSpace(e.Name), strings.TrimSpace(e.Description), false
	switch {
	case prompt.Blank(e.Name) || strings.ContainsFunc(e.Name, unicode.IsControl):
		return fault.New(fault.BadRequest, "Give it a name, on one line.")
	case utf8.RuneCountInString(e.Name) > maxName || utf8.RuneCountInString(e.Description) > maxDescription:
		return fault.New(fault.TooLarge, "A name may have at most %d characters, and a description %d.", maxName, maxDescription)
	case e.ID != "":
		if err := remove(items, e.ID, entry); err != nil {
			return err
		}
	case len(*items) >= maxEntries:
		return fault.New(fault.TooLarge, "Your library may hold at most %d templates and %[1]d kits. Delete one first.", maxEntries)
	default:
		e.ID = "l_" + strings.ToLower(rand.Text()[:12])
	}
	*items = slices.Insert(*items, 0, *item)
	return nil
}

func (l Service) change(ctx context.Context, owner string, edit func(*Library) error) error {
	_, err := table.Change(ctx, l.Engine.Store, owner, func(own *Library) error {
		if err := edit(own); err != nil {
			return err
		} else if len(own.Templates)+len(own.Kits) == 0 {
			return store.ErrRemove
		}
		data, err := plainjson.Marshal(own)
		if len(data) > MaxBytes {
			return ErrFull
		}
		return err
	})
	return err
}

// Forget deletes all of an owner's entries.
func (l Service) Forget(ctx context.Context, owner string) error {
	return table.Delete(ctx, l.Engine.Store, owner)
}
