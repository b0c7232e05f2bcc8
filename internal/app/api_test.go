package app_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/gif"
	"strings"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/importer"
	"glassbox/internal/testkit/apprig"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func TestListSearchRenameAndDelete(t *testing.T) {
	s := newSite(t)
	titles := func(query string) (found []string) {
		for _, row := range get[wire.SessionList](s, "GET /api/sessions?q="+query, "").Sessions {
			found = append(found, row.Title)
		}
		return found
	}
	rig.Equal(t, strings.TrimSpace(s.owner("GET /api/sessions", "").body), `{"sessions":[]}`)
	older, route := s.begin()
	older.Say("Picnic plans")
	older.Say("Bring 100% ÉCLAIRS")
	newer, _ := s.begin()
	newer.Say("Homework")
	rig.Equal(t, titles(""), []string{"Homework", "Picnic plans"})
	rig.Equal(t, titles("%C3%A9clairs+picnic"), []string{"Picnic plans"})
	rig.Equal(t, titles("%25"), []string{"Picnic plans"})
	rig.Equal(t, titles("%27%3B--"), nil)

	rig.Equal(t, s.owner("PATCH "+route, `{"title":" Saturday <b> "}`).status, 204)
	older.WaitFor(func(state wire.State) bool { return state.Title == "Saturday <b>" })
	rig.Equal(t, titles("saturday"), []string{"Saturday <b>"})
	rig.Equal(t, s.owner("PATCH "+route, `{"title":""}`).code(), fault.BadRequest)

	rig.Equal(t, s.owner("DELETE "+route, "").status, 204)
	rig.Until[wire.SessionDeleted](older.Client)
	rig.Equal(t, []int{s.owner("GET "+route, "").status, s.owner("DELETE "+route, "").status}, []int{404, 404})
	rig.Equal(t, titles(""), []string{"Homework"})
	rig.Equal(t, s.owner("PUT /api/sessions", "").code(), fault.NotFound)
}

// The names are spelled out here, not taken from the structs, so that a rename fails.
func TestReleasedFieldNames(t *testing.T) {
	s := newSite(t)
	c, route := s.begin()
	c.Say("Hi")
	c.Step()
	c.Do(engine.SnapshotCreate{Name: "s"})
	state := get[map[string]any](s, "GET "+route, "")
	last := func(field string) any { list := state[field].([]any); return list[len(list)-1] }
	for _, want := range []struct {
		object any
		names  string
	}{
		{state, "sessionId seq createdAt instructions selectedModel enabledTools messages contextIds steps currentStepIndex branches activeBranchId snapshots"},
		{last("messages"), "id type content timestamp tokenEstimate metadata"},
		{last("branches"), "id name parentBranchId forkStepIndex"},
		{last("snapshots"), "id name"},
		{last("steps"), "stepNumber kind timestamp finishReason toolCalls toolResults modelId durationMs tokenCount usage repairs"},
		{last("steps").(map[string]any)["usage"], "inputTokens cacheReadTokens cacheWriteTokens outputTokens costUsd"},
	} {
		for name := range strings.FieldsSeq(want.names) {
			if value, ok := want.object.(map[string]any)[name]; !ok || value == nil && name != "parentBranchId" {
				t.Errorf("%s is missing or null", name)
			}
		}
	}
}

func TestRequestsComeBackByBranchAndTake(t *testing.T) {
	s := newSite(t)
	c, route := s.begin()
	rig.Equal(t, s.owner("GET "+route+"/request", "").code(), fault.NothingToAnswer)
	c.Say("Hi <b>")
	next := s.owner("GET "+route+"/request", "").body
	c.Step()
	main := c.State.BranchID
	c.Do(engine.BranchCreate{Name: "other"})
	c.Do(engine.InstructionsUpdate{Instructions: new("Changed.")})
	again := s.owner("GET "+route+"/request?for=retry", "").body
	c.Retry()
	c.Say("More")
	rig.Equal(t, s.owner("GET "+route+"/request?for=retry", "").code(), fault.NothingToRetry)
	rig.Equal(t, s.owner("GET "+route+"/request?for=x", "").code(), fault.BadRequest)

	sent := s.Double.Requests()
	rig.Equal(t, []string{next, again}, []string{string(sent[0].Body), string(sent[1].Body)})
	for query, n := range map[string]int{"": 1, "?take=1": 0, "?branch=" + main: 0} {
		rig.Equal(t, s.owner("GET "+route+"/steps/2/request"+query, "").body, string(sent[n].Body))
	}
	details := s.owner("GET "+route+"/steps/2/request/details", "").body
	rig.Holds(t, details, "ANTHROPIC_API_KEY", true)
	rig.Holds(t, details, double.Key, false)
	rig.Holds(t, get[wire.RawEvents](s, "GET "+route+"/steps/2/raw", "").Events[0], "message_start", true)
	for path, status := range map[string]int{
		"1/request": 404, "3/request": 404, "2/request?take=3": 404, "2/request?branch=x": 404, "x/request": 400, "2/request?take=0": 400,
	} {
		rig.Equal(t, []any{path, s.owner("GET "+route+"/steps/"+path, "").status}, []any{path, status})
	}
	rig.Equal(t, get[wire.State](s, "GET "+route+"?branch="+main, "").ActiveBranchID, c.State.BranchID)

	events, err := importer.ReadExport(s.Engine.Events, []byte(s.owner("GET "+route+"/export", "").body))
	rig.Must(t, err)
	copied, err := session.Fold("copy", events)
	rig.Must(t, err)
	request, err := copied.Request(copied.Active.LastCall().Seq)
	rig.Must(t, err)
	rig.Equal(t, request.Body, sent[1].Body)
}

func TestAFileBecomesADocumentCard(t *testing.T) {
	s := newSite(t)
	c, route := s.begin()
	upload := "POST " + route + "/documents?name="
	card := get[session.Card](s, upload+`C:%5CUsers%5Cme%5Cnotes.txt`, "\xff\xfeh\x00\xe9\x00\r\x00\n\x00b\x00")
	rig.Equal(t, []any{card.Type, card.Content, card.Metadata.FileName}, []any{session.Document, "hé\nb", "notes.txt"})
	c.WaitFor(func(state wire.State) bool { return len(state.ContextIDs) == 1 })

	for _, bad := range []struct {
		name, body, says string
		status           int
	}{
		{"", "text", "Name the file", 400},
		{"a.csv", "a\ncaf\xe9", "not in UTF-8: line 2", 422},
		{"a.csv&encoding=ansi", "caf\xe9", "no encoding", 400},
		{"a.csv", "caf\xe9", "Or name its encoding.", 422},
		{"a.csv&encoding=utf-8", "caf\xe9", "Or try another encoding.", 422},
		{"a.bin", "\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x03\x00", "binary data", 422},
		{"big.txt", strings.Repeat("x", engine.MaxDocument+1), "20 MiB", 413},
		{"a.txt&branch=other", "text", "not the active branch", 409},
	} {
		res := s.owner(upload+bad.name, bad.body)
		rig.Equal(t, res.status, bad.status)
		rig.Holds(t, res.body, bad.says, true)
	}
	rig.Equal(t, get[wire.State](s, "GET "+route, "").Seq, c.State.Seq)
	rig.Equal(t, get[session.Card](s, upload+"a.csv&encoding=windows-1252", "caf\xe9").Content, "café")
}

func TestAPictureIsServedByItselfAndNotInTheState(t *testing.T) {
	s := newSite(t)
	_, route := s.begin()
	var file bytes.Buffer
	rig.Must(t, gif.Encode(&file, image.NewGray(image.Rect(0, 0, 40, 30)), nil))
	card := get[session.Card](s, "POST "+route+"/documents?name=a.txt", file.String())
	rig.Equal(t, *card.Metadata.Image, session.Image{MediaType: "image/png", Width: 40, Height: 30})
	res := s.owner("GET "+route+"/cards/"+card.ID+"/picture", "")
	rig.Equal(t, []string{res.header.Get("Content-Type"), res.body[1:4]}, []string{"image/png", "PNG"})
	rig.Holds(t, s.owner("GET "+route, "").body, base64.StdEncoding.EncodeToString([]byte(res.body)), false)
	rig.Equal(t, s.owner("GET "+route+"/cards/nope/picture", "").status, 404)
}

func TestAKeyIsCheckedAndNeverSentBack(t *testing.T) {
	s := serve(t, apprig.New(t, rig.Options{Unset: []string{"ANTHROPIC_API_KEY"}}))
	wrong := s.owner("POST /api/setup/key", `{"provider":"anthropic","key":"sk-wrong-0123456789"}`)
	rig.Equal(t, []any{wrong.status, wrong.code()}, []any{422, fault.ProviderAuth})
	right := s.owner("POST /api/setup/key", `{"provider":"anthropic","key":"`+double.Key+`"}`)
	rig.Equal(t, right.status, 200)
	rig.Holds(t, right.body, double.Key, false)
	for _, route := range []string{"GET /api/setup", "GET /api/models", "GET /api/models/info?name=" + rig.Claude} {
		res := s.owner(route, "")
		rig.Equal(t, res.status, 200)
		rig.Holds(t, res.body, double.Key, false)
	}
}
