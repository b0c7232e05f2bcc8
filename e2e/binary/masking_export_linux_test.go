package binary

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/base/secret"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/cell"
	"glassbox/internal/feature/experiment"
	"glassbox/internal/feature/share"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

func askAs(t *testing.T, p *process, method, path string, header http.Header, body ...string) (*http.Response, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, p.url+path, strings.NewReader(strings.Join(body, "")))
	rig.Must(t, err)
	request.Header = header.Clone()
	response, err := http.DefaultTransport.RoundTrip(request)
	rig.Must(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if rig.Must(t, err); response.StatusCode >= 400 {
		t.Fatalf("%s %s: %s %s", method, path, response.Status, data)
	}
	return response, string(data)
}

func getAs(t *testing.T, p *process, path string, header http.Header) string {
	t.Helper()
	_, body := askAs(t, p, "GET", path, header) //nolint:bodyclose // askAs has
	return body
}

// leakySession is a lab session with four keys: in the instructions, a message, a cell's variable and a reply.
type leakySession struct {
	*home
	server *process
	owner  *rig.Socket
	path   string
	keys   []string
}

func newLeakySession(t *testing.T) *leakySession {
	s := &leakySession{home: newHome(t), keys: []string{"sk-ant-api03-" + madeUp("a", 95), "ghp_" + madeUp("b", 36), "glpat-" + madeUp("c", 20)}}
	pem, lines := privateKey("lab")
	s.server = s.serve()
	s.owner = s.server.session("")
	s.path = "/api/sessions/" + s.owner.State.SessionID
	s.owner.Do(engine.InstructionsUpdate{Instructions: new("Sign with\n" + pem)})
	s.owner.Say("Why is this one refused by the server?\n" + s.keys[0])
	s.double.Queue(double.Reply{Reasoning: "They gave " + s.keys[0], Text: "Try " + s.keys[1] + " instead."})
	s.owner.Step()
	s.owner.Do(cell.Run{CellID: "one", Language: "javascript", Code: new("const key = '" + s.keys[2] + "';\nconsole.log(key.length);")})
	s.owner.Say(strings.Repeat("A long message. ", 5000))
	s.owner.Step()
	s.owner.Say("And now?")
	s.owner.Step()
	s.owner.Say("Thanks.")
	s.keys = append(s.keys, lines...)
	return s
}

func (s *leakySession) holdsNoKey(place, text string) {
	s.t.Helper()
	for _, key := range s.keys {
		for _, piece := range []string{key[len(key)-8:], key[14:22]} {
			if at := strings.Index(text, piece); at >= 0 {
				s.t.Errorf("%s holds a key: %s", place, text[max(0, at-150):at+8])
			}
		}
	}
}

// guest switches on the link to work together, and gives the cookie of someone who has followed it.
func (s *leakySession) guest() http.Header {
	var links share.ShareLinks
	_, body := askAs(s.t, s.server, "PUT", s.path+"/shares/work", rig.Bearer(s.server.token)) //nolint:bodyclose // askAs has
	rig.Must(s.t, json.Unmarshal([]byte(body), &links))
	opened, _ := askAs(s.t, s.server, "GET", links.Work, http.Header{}) //nolint:bodyclose // askAs has
	return http.Header{"Cookie": {opened.Cookies()[0].Name + "=" + opened.Cookies()[0].Value}}
}

// everything gives each address at which a session can be read.
func (s *leakySession) everything() []string {
	all := strings.Fields(". export page kit forecast request request/details trace branches experiments signals steps/2/request steps/2/request/details steps/2/raw steps/7/request")
	for _, c := range s.owner.State.Messages {
		if c.Metadata.Run != nil {
			all = append(all, "runs/"+c.Metadata.Run.RunID)
		}
	}
	all[0] = ""
	return all
}

func TestExportsAndPagesMaskKeysSayHowManyAndImportWhole(t *testing.T) {
	s := newLeakySession(t)
	id, bearer := s.owner.State.SessionID, rig.Bearer(s.server.token)
	export, said := s.output("export", id)
	page, saidOfPage := s.output("export", "--html", id)
	if !strings.Contains(said, "Masked 4 keys.") || saidOfPage != said || !strings.Contains(page, "This page masks 4 keys.") || !strings.Contains(export, `"maskedKeys":4`) {
		t.Errorf("it said %q and %q", said, saidOfPage)
	}
	for route, want := range map[string]string{"/export": export, "/page": page} {
		response, body := askAs(t, s.server, "GET", s.path+route, bearer) //nolint:bodyclose // askAs has
		if s.holdsNoKey(route, body); body != want || response.Header.Get("Glassbox-Masked-Keys") != "4" {
			t.Errorf("%s differs from the command's, or its count from 4: %v", route, response.Header)
		}
	}

	file := filepath.Join(t.TempDir(), "session.json")
	rig.Must(t, os.WriteFile(file, []byte(export), 0o600))
	imported, log := s.output("import", file)
	if imported = strings.TrimSpace(imported); imported == "" {
		t.Fatal(log)
	}
	for _, route := range s.everything() {
		s.holdsNoKey("the import's "+route, getAs(t, s.server, strings.TrimSuffix("/api/sessions/"+imported+"/"+route, "/"), bearer))
	}
	for _, step := range []int{2, 5, 7} {
		route := fmt.Sprintf("/steps/%d/request", step)
		sent, masked := getAs(t, s.server, s.path+route, bearer), getAs(t, s.server, "/api/sessions/"+imported+route, bearer)
		if !strings.Contains(sent, s.keys[0]) || masked != new(secret.Censor).Text(sent) || !json.Valid([]byte(masked)) {
			t.Errorf("step %d sent %.300s, and the import has %.300s", step, sent, masked)
		}
	}
	c := s.server.session(imported)
	c.Say("Go on")
	if step := c.Step(); s.double.Last().Refused != "" {
		t.Errorf("the import cannot go on: %+v", step)
	}
}

func TestALinkShowsNoKeyAndSaysHowMany(t *testing.T) {
	s := newLeakySession(t)
	guest := s.guest()
	if links := getAs(t, s.server, s.path+"/shares", rig.Bearer(s.server.token)); !strings.Contains(links, `"maskedKeys":4`) {
		t.Errorf("the owner is told %s", links)
	}
	for _, route := range s.everything() {
		s.holdsNoKey(route, getAs(t, s.server, strings.TrimSuffix(s.path+"/"+route, "/"), guest))
	}
	if raw := getAs(t, s.server, s.path+"/steps/2/raw", guest) + getAs(t, s.server, s.path+"/steps/7/raw", guest); strings.Count(raw, "withheld") != 1 {
		t.Errorf("one stream spells a key, and the other does not: %s", raw)
	}

	c := rig.Dial(t, s.server.url, guest)
	c.Do(wire.SessionJoin{SessionID: s.owner.State.SessionID})
	s.keys = append(s.keys, "hf_"+madeUp("new", 34))
	s.double.Queue(double.Reply{Text: "Here is another: " + s.keys[len(s.keys)-1] + " and that is all"})
	c.Say("One more")
	from := len(c.Seen)
	c.Step()
	if text := c.Streamed(from); text != "Here is another: [masked key]"+strings.Repeat("*", 25)+" and that is all" {
		t.Errorf("the guest saw %q arrive", text)
	}
	var counts []int
	for _, m := range c.Seen {
		frame, _ := wire.Encode(m)
		s.holdsNoKey("the socket", string(frame))
		if shared, ok := m.(wire.SessionShared); ok {
			counts = append(counts, shared.MaskedKeys)
		}
	}
	if !slices.Equal(counts, []int{0, 4, 5}) {
		t.Errorf("the guest was told of %v keys", counts)
	}

	// A guest cannot save a blank over a key, and can still change instructions that hold one.
	seen := c.State.Instructions
	c.Refuse("bad_request", engine.InstructionsUpdate{Instructions: new(seen + "!"), BaseInstructions: &seen})
	c.Do(engine.InstructionsUpdate{Instructions: new("Be brief."), BaseInstructions: &seen})
}

func TestALinksStreamDoesNotSpellAPasswordThatACardNamed(t *testing.T) {
	s := &leakySession{home: newHome(t)}
	s.server = s.serve()
	s.owner = s.server.session("")
	s.path = "/api/sessions/" + s.owner.State.SessionID
	s.owner.Say("Is this safe?\nDB_PASSWORD=correct-horse-battery")
	s.double.Queue(double.Reply{Text: "No, correct-horse-battery is well known."})
	s.owner.Step()
	rig.Holds(t, getAs(t, s.server, s.path+"/steps/2/raw", s.guest()), "withheld", true)
}

func TestTokensDoNotSpellAKeyForAGuestOrInAnExport(t *testing.T) {
	s := &leakySession{home: newHome(t), keys: []string{"ghp_" + madeUp("tokens", 36)}}
	s.double.Configure(double.Options{Llama: true, Window: 8000})
	s.double.Respond(func(double.Seen) double.Reply { return double.Reply{Text: "It is " + s.keys[0]} })
	s.server = s.with("GLASSBOX_MODEL=llamacpp/" + double.ChatModel).serve()
	c, bearer := s.server.session(""), rig.Bearer(s.server.token)
	s.path = "/api/sessions/" + c.State.SessionID
	c.Say("Repeat " + s.keys[0])
	c.Step()
	var x experiment.Experiment
	_, body := askAs(t, s.server, "POST", s.path+"/experiments", bearer, `{"kind":"tokens","subjects":[{"step":2}]}`) //nolint:bodyclose // askAs has
	rig.Must(t, json.Unmarshal([]byte(body), &x))
	c.WaitFor(func(wire.State) bool {
		return strings.Contains(getAs(t, s.server, s.path+"/experiments/"+x.ID, bearer), `"tokens":[`)
	})

	spelt := func(route string, who http.Header) (text string) {
		for _, m := range regexp.MustCompile(`"text":"([^"]*)"`).FindAllStringSubmatch(regexp.MustCompile(`"likeliest":\[.*?\]`).ReplaceAllString(getAs(t, s.server, s.path+route, who), ""), -1) {
			text += m[1]
		}
		return text
	}
	guest := s.guest()
	for _, route := range []string{"/experiments/" + x.ID, "/experiments", "/steps/2/prompt"} {
		if s.holdsNoKey(route, spelt(route, guest)); !strings.Contains(spelt(route, bearer), s.keys[0]) {
			t.Errorf("not even the owner finds the key in %s", route)
		}
	}
	s.holdsNoKey("the export", spelt("/export", bearer))
}
