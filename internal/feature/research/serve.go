package research

import (
	"bytes"
	"strconv"

	"glassbox/internal/base/fault"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/feature/research/packet"
	"glassbox/internal/server"
)

const (
	pageSize = 20
	// maxSave fits the largest record even if JSON spends six bytes on each of its own.
	maxSave = 6*MaxRecord + server.MaxBody
)

func (s *Service) saveRecord(c *server.Call) (api.ResearchSaved, error) {
	var save api.ResearchSave
	data, err := c.ReadBody(maxSave, ErrTooLarge)
	if err == nil {
		err = server.Decode(data, &save)
	}
	if err != nil {
		return api.ResearchSaved{}, err
	}
	return s.saveScreened(c.Context(), c.Visitor, save)
}

func (s *Service) advanceRecord(c *server.Call, ask api.ResearchAdvance) (api.ResearchRecord, error) {
	return s.Advance(c.Context(), ActorOf(c.Visitor), ask)
}

func (s *Service) deleteRecord(c *server.Call) (api.ResearchDeleted, error) {
	id := c.Query("session_id")
	return api.ResearchDeleted{Status: "deleted", SessionID: id}, s.Delete(c.Context(), ActorOf(c.Visitor), id)
}

func (s *Service) getRecords(c *server.Call) (any, error) {
	if list := c.Query("list"); list == "1" || list == "true" {
		return s.listRecords(c)
	}
	id, format := c.Query("session_id"), c.Query("format")
	if format == "" || format == "json" {
		return s.Get(c.Context(), ActorOf(c.Visitor), id)
	}
	p, err := s.Packet(c.Context(), ActorOf(c.Visitor), id)
	if err != nil {
		return nil, err
	}
	switch format {
	case "packet":
		c.NameFile("inline", "review-packet-"+id+".json")
		return p, nil
	case "markdown":
		c.NameFile("inline", "review-packet-"+id+".md")
		return server.Text("text/markdown", []byte(packet.Markdown(p))), nil
	case "html":
		var page bytes.Buffer
		err := packet.HTML(&page, p)
		return server.Text("text/html", page.Bytes()), err
	}
	return nil, fault.New(fault.BadRequest, `"format" must be json, markdown, packet or html.`)
}

func (s *Service) listRecords(c *server.Call) (_ any, err error) {
	switch c.Query("format") {
	case "csv":
		return s.exportClass(c)
	case "", "json":
	default:
		return nil, fault.New(fault.BadRequest, `A list's "format" must be json or csv.`)
	}
	filter := filterOf(c)
	if filter.Limit, err = countParameter(c, "limit", 1, pageSize); err != nil {
		return nil, err
	}
	if filter.Offset, err = countParameter(c, "offset", 0, 0); err != nil {
		return nil, err
	}
	return s.List(c.Context(), ActorOf(c.Visitor), filter)
}

func filterOf(c *server.Call) Filter {
	return Filter{Query: c.Query("q"), Class: c.Query("class_id"), State: api.ResearchState(c.Query("state")), Ready: c.Query("ready")}
}

func countParameter(c *server.Call, name string, least, usual int) (int, error) {
	if c.Query(name) == "" {
		return usual, nil
	}
	n, err := strconv.Atoi(c.Query(name))
	if err != nil || n < least {
		return 0, fault.New(fault.BadRequest, "%q must be a whole number, %d or more.", name, least)
	}
	return n, nil
}

func (s *Service) glance(c *server.Call) (api.ClassGlance, error) {
	list, err := s.List(c.Context(), ActorOf(c.Visitor), filterOf(c))
	return Glance(list.Sessions), err
}

func (s *Service) exportClass(c *server.Call) (any, error) {
	if !c.Visitor.IsTeacher() {
		return nil, server.ErrOwnerOnly
	}
	list, err := s.List(c.Context(), ActorOf(c.Visitor), filterOf(c))
	if err != nil {
		return nil, err
	}
	classes, err := s.school.List(c.Context())
	if err != nil {
		return nil, err
	}
	names := map[string]string{}
	for _, one := range classes {
		names[one.ID] = one.Name
	}
	c.NameFile("attachment", "research-class.csv")
	return server.Text("text/csv", packet.CSV(list.Sessions, names)), nil
}
