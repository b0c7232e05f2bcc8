// Package class lets a teacher's learners use one Glassbox without accounts. It
// keeps the classes and their anonymous seats, holds what they type and every model
// call of theirs to the class's rules, and deletes work that has expired.
//
// All that must agree between servers is in the store. Only the
// line of waiting calls belongs to one process.
package class

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

const classTable store.Table[Class] = "class"

var errNoClass = server.ErrNoClass

// Class is the stored record of one class link.
type Class struct {
	ID string `json:"id"`
	ClassEntry
	CreatedAt time.Time `json:"createdAt"`
	// Teacher is the name of the member whose class it is, and whose allowance it spends. It is empty for the owner's.
	Teacher    string   `json:"teacher,omitempty"`
	SharedWith []string `json:"sharedWith,omitempty"`
	// Seed is the secret part of its link and its join code.
	Seed    string `json:"seed"`
	Revoked bool   `json:"revoked"`
	// Round counts how often the owner has had spending start again from nothing.
	Round int `json:"round"`
	// SharedSince is when its computers became shared, and LessonEndedAt when the owner last ended a lesson, in Unix milliseconds.
	SharedSince   int64 `json:"sharedSince,omitempty"`
	LessonEndedAt int64 `json:"lessonEndedAt,omitempty"`
	// WentOnAt is when a pause last ended, likewise.
	WentOnAt int64   `json:"wentOnAt,omitempty"`
	Sent     Sending `json:"sent,omitzero"`
	// JudgeError says why its judge last failed, until the judge next answers.
	JudgeError string `json:"judgeError,omitempty"`

	Unit Unit `json:"unit,omitzero"`
	// AssignedOnly is set on every new class. One that was stored without it also has the added lessons that are not private.
	AssignedOnly bool `json:"assignedOnly,omitempty"`
}

// Has reports whether the class is open, and its learners may use a surface.
func (c Class) Has(surface string) bool { return !c.Revoked && wire.Includes(c.Surfaces, surface) }

// Service is safe for concurrent use, also beside others on the same database.
type Service struct {
	store *store.Store

	// mu guards seen, which spares the store a write at every request.
	mu   sync.Mutex
	seen map[string]time.Time
}

// New makes a Service.
func New(s *store.Store) *Service { return &Service{store: s, seen: map[string]time.Time{}} }

// Get returns a class.
func (s *Service) Get(ctx context.Context, id string) (Class, error) {
	c, err := classTable.Get(ctx, s.store, id)
	if err == nil && c.ID == "" {
		err = errNoClass
	}
	return c.withRules(), err
}

// withRules gives a class the usual rules for those that it was stored without.
func (c Class) withRules() Class {
	if c.ID != "" && c.Surfaces == nil {
		c.ClassRules = DefaultRules()
	}
	fillTexts(&c.ClassRules)
	return c
}

// List returns the classes, newest first.
func (s *Service) List(ctx context.Context) ([]Class, error) {
	all, err := classTable.List(ctx, s.store)
	for i := range all {
		all[i] = all[i].withRules()
	}
	slices.SortFunc(all, func(a, b Class) int { return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), strings.Compare(a.ID, b.ID)) })
	return all, err
}

// Edit changes a class's name and rules. It must be quick, and must not use the store.
type Edit func(*ClassEntry) error

// Create makes a class from the usual rules, as edited. It is that of the teacher on whose behalf it is made, or else the owner's.
func (s *Service) Create(ctx context.Context, edit Edit) (Class, error) {
	id, teacher := strings.ToLower(rand.Text()[:12]), engine.Caller(ctx)
	if !server.IsStaffName(teacher) {
		teacher = ""
	}
	return classTable.Change(ctx, s.store, id, func(c *Class) error {
		*c = Class{ID: id, Teacher: teacher, CreatedAt: time.Now(), Seed: rand.Text(), AssignedOnly: true}.withRules()
		return c.edit(edit)
	})
}

// Change edits a class. The new rules hold from each learner's next request.
func (s *Service) Change(ctx context.Context, id string, edit Edit) (Class, error) {
	return s.update(ctx, id, func(c *Class) error { return c.edit(edit) })
}

// Revoke ends a class's link and shuts its learners out. It deletes no work.
func (s *Service) Revoke(ctx context.Context, id string) (Class, error) {
	return s.update(ctx, id, func(c *Class) error { c.Revoked = true; return nil })
}

// Refill has the spending of a class and of all its learners start again from nothing.
func (s *Service) Refill(ctx context.Context, id string) (Class, error) {
	return s.update(ctx, id, func(c *Class) error { c.Round++; return nil })
}

func (s *Service) update(ctx context.Context, id string, do func(*Class) error) (Class, error) {
	return classTable.Change(ctx, s.store, id, func(c *Class) error {
		if *c = c.withRules(); c.ID == "" {
			return errNoClass
		}
		return do(c)
	})
}

func (c *Class) edit(edit Edit) error {
	shared, paused := c.SharedComputers, c.Paused
	if err := edit(&c.ClassEntry); err != nil {
		return err
	}
	if c.SharedComputers && !shared {
		c.SharedSince = time.Now().UnixMilli()
	}
	if paused && !c.Paused {
		c.WentOnAt = time.Now().UnixMilli()
	}
	return tidy(&c.ClassEntry)
}
