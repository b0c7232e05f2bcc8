package app_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"strings"

	"glassbox/internal/feature/class"
	"glassbox/internal/feature/research/api"
	"glassbox/internal/testkit/rig"
)

const (
	aCard      = `{"title":"Sleep survey","author":"Mary Carskadon","date":"2019","evidence":"Asked 300 pupils","uncertainty":"One town"}`
	twoCards   = `"source_cards":[` + aCard + `,` + aCard + `]`
	aQuestion  = `"worksheet":{"intent":"Does caffeine affect how teenagers sleep?"}`
	allButLast = `"worksheet":{"intent":"Does caffeine affect how teenagers sleep?","boundary":"I decide","revised_plan":"Compare towns"},` + twoCards
	everything = allButLast + `,"reflection":{"reflect_help":"Words","reflect_verify":"Dates","reflect_responsibility":"The answer"}`
)

// person is one browser, or the owner's program.
type person struct {
	*site
	header http.Header
}

func (s *site) teacher() person { return person{s, rig.Bearer(token)} }

func (s *site) newClass(name string) class.ClassLink {
	return get[class.ClassLink](s, "POST /api/classes", `{"name":"`+name+`"}`)
}

func (s *site) learner(link string) person { return person{s, s.signIn(link)} }

// do reads "…" in the route as the records' path.
func (p person) do(route, body string) response {
	p.t.Helper()
	return p.call(strings.Replace(route, "…", recordsPath, 1), body, p.header)
}

func ok[T any](p person, route, body string) T {
	p.t.Helper()
	return parse[T](p, p.do(route, body), http.StatusOK)
}

func parse[T any](p person, res response, status int) (value T) {
	p.t.Helper()
	if res.status != status {
		p.t.Fatalf("got %d, want %d: %s", res.status, status, res.body)
	}
	rig.Must(p.t, json.Unmarshal([]byte(res.body), &value))
	return value
}

func about(id, fields string) string { return `{"session_id":"` + id + `",` + fields + `}` }

func (p person) save(id, parts string) api.ResearchSaved {
	p.t.Helper()
	return ok[api.ResearchSaved](p, "POST …", about(id, parts))
}

func (p person) record(id string) api.ResearchRecord {
	p.t.Helper()
	return ok[api.ResearchRecord](p, "GET …?session_id="+id, "")
}

func (p person) advance(id string, to ...api.ResearchState) {
	p.t.Helper()
	for _, state := range to {
		rig.Equal(p.t, ok[api.ResearchRecord](p, "POST …/advance", about(id, `"to":"`+string(state)+`"`)).State, state)
	}
}

// ask asks the guide about the record "r".
func (p person) ask(fields string) api.GuideReply {
	p.t.Helper()
	return ok[api.GuideReply](p, "POST …/guide", about("r", fields))
}

func (p person) list(query string) (ids []string) {
	p.t.Helper()
	for _, row := range ok[api.ResearchList](p, "GET …?list=1"+query, "").Sessions {
		ids = append(ids, row.SessionID)
	}
	return ids
}

// onDisk reports whether the database's files hold the text, in any letter case.
func (s *site) onDisk(text string) bool {
	for _, name := range []string{s.Path(), s.Path() + "-wal"} {
		data, err := os.ReadFile(name)
		rig.Must(s.t, err)
		for _, form := range []string{text, strings.ToLower(text)} {
			if bytes.Contains(data, []byte(form)) {
				return true
			}
		}
	}
	return false
}

func codes(missing []api.Missing) (all []string) {
	for _, m := range missing {
		all = append(all, m.Code)
	}
	return all
}
