package class

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/mail"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/store"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
	"glassbox/internal/server/cfaccess"
)

const (
	// memberTable and allowanceTable are keyed by a member's name. emailTable gives the name for an email.
	memberTable    store.Table[member]  = "staff"
	allowanceTable store.Table[account] = "staff-allowance"
	emailTable     store.Table[string]  = "staff-email"

	maxTitle = 60
	maxEmail = 254
)

var errNoMember = fault.New(fault.NotFound, "There is no such teacher. Reload the page to see who has been invited.")

// usualAllowance has both kinds of cap, so that a model of unknown price is capped too.
var usualAllowance = Cap{USD: 50, Tokens: 50_000_000}

// member is the stored record of someone whom the owner has invited.
type member struct {
	// Name is random, and owns their sessions.
	Name  string `json:"name"`
	Title string `json:"title"`
	Role  string `json:"role"`
	// Email is set for someone who comes through Cloudflare Access, and so has no link.
	Email string `json:"email,omitempty"`
	// Seed is the secret part of their link, and goes into each of their sign-ins.
	Seed      string    `json:"seed"`
	Revoked   bool      `json:"revoked"`
	CreatedAt time.Time `json:"createdAt"`
	// Cap is on their own calls and those of their own classes together. Round is as in Class.
	Cap   Cap `json:"cap"`
	Round int `json:"round"`
}

func (m member) active() bool { return m.Name != "" && !m.Revoked }

func (m member) teaches() bool { return m.active() && m.Role == server.RoleTeacher }

// members returns everyone who was invited, by title.
func (s *Service) members(ctx context.Context) ([]member, error) {
	all, err := memberTable.List(ctx, s.store)
	slices.SortFunc(all, func(a, b member) int {
		return cmp.Or(strings.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title)), a.CreatedAt.Compare(b.CreatedAt))
	})
	return all, err
}

// titles gives what each member is called, by their name.
func (s *Service) titles(ctx context.Context) (map[string]string, error) {
	all, err := s.members(ctx)
	titles := map[string]string{}
	for _, m := range all {
		titles[m.Name] = m.Title
	}
	return titles, err
}

func (s *Service) invite(ctx context.Context, entry StaffEntry) (member, error) {
	m := member{
		Name: server.NewStaffName(), Role: cmp.Or(entry.Role, server.RoleTeacher),
		Seed: rand.Text(), CreatedAt: time.Now(), Cap: usualAllowance,
	}
	if m.Role != server.RoleTeacher && m.Role != server.RoleReader {
		return m, fault.New(fault.BadRequest, `"role" must be "teacher" or "reader".`)
	}
	if err := m.edit(StaffChange{Name: &entry.Name, Cap: entry.Cap}); err != nil {
		return m, err
	}
	if entry.Email != "" {
		parsed, err := mail.ParseAddress(strings.TrimSpace(entry.Email))
		if err != nil || len(parsed.Address) > maxEmail {
			return m, fault.New(fault.BadRequest, "That is not one email address. Write it as in name@school.example.")
		}
		m.Email = cfaccess.LowerASCII(parsed.Address)
	}
	// The member comes first, so that an email never leads to nobody.
	if err := memberTable.Put(ctx, s.store, m.Name, m); err != nil || m.Email == "" {
		return m, err
	}
	_, err := emailTable.Change(ctx, s.store, m.Email, func(name *string) error {
		if *name != "" {
			return fault.New(fault.Conflict, "That email has been invited already. If it was revoked, let them back in from the list.")
		}
		*name = m.Name
		return nil
	})
	if err != nil {
		return m, errors.Join(err, memberTable.Delete(context.WithoutCancel(ctx), s.store, m.Name))
	}
	return m, nil
}

func (m *member) edit(change StaffChange) error {
	if change.Name != nil {
		m.Title = clip.OneLine(*change.Name)
	}
	if change.Cap != nil {
		m.Cap = *change.Cap
	}
	switch {
	case m.Title == "":
		return fault.New(fault.BadRequest, `Give the "name" that learners know them by, such as "Ms Okafor".`)
	case utf8.RuneCountInString(m.Title) > maxTitle:
		return fault.New(fault.TooLarge, "A teacher's name may hold at most %d characters.", maxTitle)
	case m.Cap.USD < 0 || m.Cap.Tokens < 0:
		return fault.New(fault.BadRequest, "A cap cannot be negative. Use 0 for no cap.")
	}
	return nil
}

func (s *Service) updateMember(ctx context.Context, name string, do func(*member) error) (member, error) {
	return memberTable.Change(ctx, s.store, name, func(m *member) error {
		if m.Name == "" {
			return errNoMember
		}
		return do(m)
	})
}

// allowanceOf is what a member has used of their cap.
func (s *Service) allowanceOf(ctx context.Context, m member) (wire.Spent, error) {
	a, err := allowanceTable.Get(ctx, s.store, m.Name)
	a.catchUp(m.Round, time.Now())
	return a.Spent, err
}

// Staff implements server.Classes.
func (s *Service) Staff(ctx context.Context, name string) (server.Staff, error) {
	m, err := memberTable.Get(ctx, s.store, name)
	if err != nil || !m.active() {
		return server.Staff{}, err
	}
	staff := server.Staff{Role: m.Role, Title: m.Title, Seed: m.Seed}
	if !m.teaches() {
		return staff, nil
	}
	all, err := s.List(ctx)
	for _, c := range all {
		if c.Teacher == name || slices.Contains(c.SharedWith, name) {
			staff.Classes = append(staff.Classes, c.ID)
		}
	}
	return staff, err
}

// Invited implements server.Classes.
func (s *Service) Invited(ctx context.Context, email string) (string, error) {
	return emailTable.Get(ctx, s.store, email)
}

// eraseMember deletes someone who has been revoked and has no class of their own, with their sessions.
func (s *School) eraseMember(ctx context.Context, name string) error {
	m, err := memberTable.Get(ctx, s.store, name)
	all, unlisted := s.List(ctx)
	own := slices.IndexFunc(all, func(c Class) bool { return c.Teacher == name })
	switch {
	case err != nil || unlisted != nil:
		return cmp.Or(err, unlisted)
	case m.Name == "":
		return errNoMember
	case !m.Revoked:
		return fault.New(fault.Conflict, "Revoke their access first.")
	case own >= 0:
		return fault.New(fault.Conflict, "%s still has the class “%s”. Hand it to another teacher, or delete it, first.", m.Title, all[own].Name)
	}
	for _, c := range all {
		if slices.Contains(c.SharedWith, name) {
			_, failed := s.update(ctx, c.ID, func(c *Class) error { c.unshare(name); return nil })
			err = errors.Join(err, failed)
		}
	}
	err = errors.Join(err, allowanceTable.Delete(ctx, s.store, name), s.dropSeat(ctx, "", name), s.server.Forget(ctx, name))
	if err == nil && m.Email != "" {
		err = emailTable.Delete(ctx, s.store, m.Email)
	}
	if err != nil {
		return err
	}
	// The member goes last, since a deletion that was cut short is found again by them.
	return errors.Join(memberTable.Delete(ctx, s.store, name), s.store.Purge(ctx))
}
