package class

import (
	"context"
	"crypto/rand"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/server"
)

var errBadInvitation = fault.New(fault.Forbidden, "This invitation does not work. It may have been revoked or replaced, or copied only in part. Ask whoever runs Glassbox for a new one.")

// StaffFeature lets the owner invite teachers, and teachers share their classes.
func (s *School) StaffFeature() server.Feature {
	const one, shared = " /api/teachers/{teacher}", " /api/classes/{id}/teachers"
	return server.Feature{
		Name: "Teachers", Doc: "To a teacher, another's class does not exist (404).",
		Pages: map[string]wire.Audience{"/teachers": wire.OwnerAlone, server.FlagsPage: wire.FlagReaders},
		Links: []server.Link{{Parameter: "invitation", Follow: s.followInvitation,
			Doc: "A teacher's or a reader's own link. Sets their cookie, as often as it is opened, until it is revoked or renewed."}},
		Routes: []server.Route{
			{Pattern: "GET /api/teachers", Handler: server.Answer(s.listStaff),
				Doc: "Everyone who has been invited."},
			{Pattern: "POST /api/teachers", Handler: server.JSON(s.inviteStaff),
				Doc: "Invites a teacher or a reader of flags. 409 if the email has been invited already."},
			{Pattern: "PATCH" + one, Handler: server.JSON(s.changeStaff),
				Doc: "Changes their name or cap."},
			{Pattern: "DELETE" + one, Handler: server.Answer(s.revokeStaff),
				Doc: "Revokes their access, and the links to their sessions and research. Their classes go on, under their cap."},
			{Pattern: "POST" + one + "/renew", Handler: server.Answer(s.renewStaff),
				Doc: "Replaces their link, which ends their cookies. Someone who was revoked is let back in."},
			{Pattern: "POST" + one + "/refill", Handler: server.Answer(s.refillStaff),
				Doc: "Sets what they have spent to zero."},
			{Pattern: "POST" + one + "/erase", Handler: server.Done(s.eraseStaff),
				Doc: "Deletes them and their own sessions. 409 unless they are revoked, and have no class of their own."},

			{Pattern: "GET" + shared, Who: wire.Teachers, Handler: server.Answer(s.classTeachers),
				Doc: "Who teaches the class."},
			{Pattern: "PUT" + shared + "/{teacher}", Who: wire.Teachers, Handler: server.Done(s.shareClass),
				Doc: "Shares your own class with a teacher."},
			{Pattern: "DELETE" + shared + "/{teacher}", Who: wire.Teachers, Handler: server.Done(s.unshareClass),
				Doc: "Stops sharing your own class with them."},
			{Pattern: "PUT /api/classes/{id}/teacher", Handler: server.JSON(s.handOver),
				Doc: "Makes the class another teacher's, whose allowance it spends from then on."},
		},
	}
}

func (s *School) describeMember(ctx context.Context, m member) (d StaffMember, err error) {
	d = StaffMember{Colleague: m.colleague(), Role: m.Role, Email: m.Email, Revoked: m.Revoked, Allowance: Allowance{Cap: m.Cap}}
	if m.Email == "" && !m.Revoked {
		d.Path = "/?invitation=" + s.server.LinkCode(m.Name, m.Seed)
	}
	d.Spent, err = s.allowanceOf(ctx, m)
	return d, err
}

func (m member) colleague() Colleague { return Colleague{ID: m.Name, Name: m.Title} }

func (s *School) listStaff(c *server.Call) (StaffList, error) {
	all, err := s.members(c.Context())
	list := StaffList{Teachers: make([]StaffMember, len(all)), ByEmail: s.server.Cloudflare != nil, DefaultCap: usualAllowance, Origin: c.StaffAddress()}
	for i := 0; i < len(all) && err == nil; i++ {
		list.Teachers[i], err = s.describeMember(c.Context(), all[i])
	}
	return list, err
}

func (s *School) inviteStaff(c *server.Call, entry StaffEntry) (StaffMember, error) {
	if s.server.Token == "" {
		return StaffMember{}, fault.New(fault.Forbidden, "An invitation needs sign-in, or everyone would be the owner. Start Glassbox without --auth none.")
	} else if entry.Email != "" && s.server.Cloudflare == nil {
		return StaffMember{}, fault.New(fault.BadRequest, "Only Cloudflare Access can prove an email, and this Glassbox is not behind it. Leave the email out, and send them their link.")
	}
	m, err := s.invite(c.Context(), entry)
	if err != nil {
		return StaffMember{}, err
	}
	return s.describeMember(c.Context(), m)
}

// amendStaff changes the member whom the path names, and describes them.
func (s *School) amendStaff(c *server.Call, do func(*member) error) (StaffMember, error) {
	m, err := s.updateMember(c.Context(), c.PathValue("teacher"), do)
	if err != nil {
		return StaffMember{}, err
	}
	return s.describeMember(c.Context(), m)
}

func (s *School) changeStaff(c *server.Call, change StaffChange) (StaffMember, error) {
	return s.amendStaff(c, func(m *member) error { return m.edit(change) })
}

func (s *School) refillStaff(c *server.Call) (StaffMember, error) {
	return s.amendStaff(c, func(m *member) error { m.Round++; return nil })
}

func (s *School) revokeStaff(c *server.Call) (StaffMember, error) { return s.shutOut(c, true) }

func (s *School) renewStaff(c *server.Call) (StaffMember, error) { return s.shutOut(c, false) }

// shutOut ends a member's link, their sign-ins and the links to their own research.
func (s *School) shutOut(c *server.Call, revoked bool) (StaffMember, error) {
	d, err := s.amendStaff(c, func(m *member) error { m.Seed, m.Revoked = rand.Text(), revoked; return nil })
	if d.ID == "" {
		return d, err
	}
	s.server.HangUpOn(d.ID)
	if err != nil {
		return d, err
	}
	return d, s.Records.RenewLinks(context.WithoutCancel(c.Context()), d.ID, "")
}

func (s *School) eraseStaff(c *server.Call) error {
	return s.eraseMember(context.WithoutCancel(c.Context()), c.PathValue("teacher"))
}

func (s *School) followInvitation(c *server.Call) error {
	code := c.Query("invitation")
	m, err := memberTable.Get(c.Context(), s.store, server.LinkID(code))
	if err != nil {
		return err
	} else if !m.active() || m.Email != "" || !s.server.Opens(code, m.Seed) {
		return errBadInvitation
	}
	page := "/classes"
	if !m.teaches() {
		page = server.FlagsPage
	}
	if err = c.LogInStaff(m.Name, m.Seed); err == nil {
		c.Redirect(page)
	}
	return err
}
