package server

import (
	"bytes"
	"errors"
	"mime"
	"net/http"
	"net/url"
	"strconv"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/research"
	"glassbox/internal/feature/research/packet"
)

const (
	recordsPath = "/api/student-sandbox-session"
	pageSize    = 20
	// maxSave fits the largest record even if JSON spends six bytes on each of its own.
	maxSave = 6*research.MaxRecord + maxBody
)

func (s *Server) saveRecord(w http.ResponseWriter, r *http.Request, v visitor) error {
	data, err := readBody(w, r, maxSave, research.ErrTooLarge)
	if err != nil {
		return err
	}
	var save wire.ResearchSave
	if err := decode(data, &save); err != nil {
		return err
	}
	saved, err := s.saveScreened(r.Context(), v, save)
	return answer(w, saved, err)
}

func (s *Server) advanceRecord(w http.ResponseWriter, r *http.Request, v visitor) error {
	var ask wire.ResearchAdvance
	if err := readJSON(w, r, &ask); err != nil {
		return err
	}
	record, err := s.research.Advance(r.Context(), v.actor(), ask)
	return answer(w, record, err)
}

func (s *Server) deleteRecord(w http.ResponseWriter, r *http.Request, v visitor) error {
	id := r.URL.Query().Get("session_id")
	return answer(w, wire.ResearchDeleted{Status: "deleted", SessionID: id}, s.research.Delete(r.Context(), v.actor(), id))
}

// answer sends the body, or a closed gate's list of what is missing, or passes the error on.
func answer(w http.ResponseWriter, body any, err error) error {
	if gate, ok := errors.AsType[*research.GateError](err); ok {
		return send(w, statusOf(fault.NotReady), wire.NotReady{Failure: wire.Failure{Error: gate.Error(), Code: fault.NotReady}, Missing: gate.Missing})
	} else if err != nil {
		return err
	}
	return sendOK(w, body)
}

func (s *Server) getRecords(w http.ResponseWriter, r *http.Request, v visitor) error {
	query := r.URL.Query()
	if list := query.Get("list"); list == "1" || list == "true" {
		return s.listRecords(w, r, v)
	}
	id, format := query.Get("session_id"), query.Get("format")
	if format == "" || format == "json" {
		record, err := s.research.Get(r.Context(), v.actor(), id)
		return answer(w, record, err)
	}
	p, err := s.research.Packet(r.Context(), v.actor(), id)
	if err != nil {
		return err
	}
	switch format {
	case "packet":
		nameFile(w, "inline", "review-packet-"+id+".json")
		return sendOK(w, p)
	case "markdown":
		nameFile(w, "inline", "review-packet-"+id+".md")
		return sendText(w, "text/markdown", []byte(packet.Markdown(p)))
	case "html":
		var page bytes.Buffer
		if err := packet.HTML(&page, p); err != nil {
			return err
		}
		return sendText(w, "text/html", page.Bytes())
	}
	return fault.New(fault.BadRequest, `"format" must be json, markdown, packet or html.`)
}

func (s *Server) listRecords(w http.ResponseWriter, r *http.Request, v visitor) (err error) {
	query := r.URL.Query()
	switch query.Get("format") {
	case "csv":
		return s.exportClass(w, r, v)
	case "", "json":
	default:
		return fault.New(fault.BadRequest, `A list's "format" must be json or csv.`)
	}
	filter := recordFilter(query)
	if filter.Limit, err = countParameter(query, "limit", 1, pageSize); err != nil {
		return err
	}
	if filter.Offset, err = countParameter(query, "offset", 0, 0); err != nil {
		return err
	}
	list, err := s.research.List(r.Context(), v.actor(), filter)
	return answer(w, list, err)
}

func recordFilter(query url.Values) research.Filter {
	return research.Filter{Query: query.Get("q"), Class: query.Get("class_id"), State: wire.ResearchState(query.Get("state")), Ready: query.Get("ready")}
}

func countParameter(query url.Values, name string, least, usual int) (int, error) {
	if query.Get(name) == "" {
		return usual, nil
	}
	n, err := strconv.Atoi(query.Get(name))
	if err != nil || n < least {
		return 0, fault.New(fault.BadRequest, "%q must be a whole number, %d or more.", name, least)
	}
	return n, nil
}

func (s *Server) glance(w http.ResponseWriter, r *http.Request, v visitor) error {
	list, err := s.research.List(r.Context(), v.actor(), recordFilter(r.URL.Query()))
	return answer(w, research.Glance(list.Sessions), err)
}

func (s *Server) exportClass(w http.ResponseWriter, r *http.Request, v visitor) error {
	if !v.isOwner() {
		return errOwnerOnly
	}
	list, err := s.research.List(r.Context(), v.actor(), recordFilter(r.URL.Query()))
	if err != nil {
		return err
	}
	classes, err := s.classes.List(r.Context())
	if err != nil {
		return err
	}
	names := map[string]string{}
	for _, c := range classes {
		names[c.ID] = c.Name
	}
	var table bytes.Buffer
	if err := packet.CSV(&table, list.Sessions, names); err != nil {
		return err
	}
	nameFile(w, "attachment", "research-class.csv")
	return sendText(w, "text/csv", table.Bytes())
}

func nameFile(w http.ResponseWriter, disposition, name string) {
	w.Header().Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": name}))
}

func sendText(w http.ResponseWriter, mediaType string, text []byte) error {
	w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
	_, _ = w.Write(text)
	return nil
}
