package proxy

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"glassbox/internal/core/foreign"
)

func TestACredentialReachesOnlyTheUpstream(t *testing.T) {
	basic := base64.StdEncoding.EncodeToString([]byte("me:" + key))
	for _, c := range []struct {
		query string
		user  *url.Userinfo
		pairs []string
	}{
		{pairs: []string{"Authorization", "Bearer " + key}},
		{pairs: []string{"Authorization", "Basic " + basic}},
		{pairs: []string{"X-Api-Key", key}},
		{pairs: []string{"X-Goog-Api-Key", key}},
		{pairs: []string{"Cf-Access-Client-Secret", key}},
		{pairs: []string{"Cookie", "a=b; session=" + key}},
		{query: "&key=" + url.QueryEscape(key)},
		{user: url.UserPassword("me", key)},
	} {
		for _, status := range []int{http.StatusUnauthorized, http.StatusOK} {
			at := upstreamAt(t, func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Encoding", "gzip")
				w.WriteHeader(status)
				for _, piece := range compress(compressors[0].to, "Wrong key "+key[:12], key[12:], strings.ReplaceAll(key, "/", `\/`), fmt.Sprint(r.URL, r.Header)) {
					flush(w, piece)
				}
			})
			at.User = c.user
			var log bytes.Buffer
			spool := t.TempDir()
			handle, calls := watcher()
			p := start(t, nil, Options{Upstreams: []Upstream{{URL: at}}, Spool: spool, Log: slog.New(slog.NewTextHandler(&log, nil)),
				Handle: func(c *Call) { handle(c); panic(key) }})
			a := post(t, p.URL()+chatPath+"?beta=true"+c.query, whole, append(c.pairs, "Session-Id", "s1", "Chatgpt-Account-Id", "a1")...)
			relayed, err := decompressed("gzip", []byte(a.text(t)))
			must(t, err)
			holds(t, string(relayed), "Wrong key "+key, true)
			if c.user != nil {
				holds(t, string(relayed), basic, true)
			}
			call := <-calls
			p.Close()
			equal(t, call.URL, "http://"+at.Host+chatPath+"?beta=true")
			equal(t, call.Header, http.Header{"Session-Id": {"s1"}})
			for _, kept := range []string{call.reply, filesIn(t, spool), log.String()} {
				holds(t, kept, "[credential ", true)
				holds(t, kept, "0123456789", false)
				holds(t, kept, basic, false)
			}
		}
	}
}

func TestACredentialInTheConversationIsHiddenAndPutBack(t *testing.T) {
	sent, spool := make(chan string, 1), t.TempDir()
	p := start(t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent <- string(body)
	}, Options{Spool: spool, Handle: func(c *Call) {
		if bytes.Contains(c.Body, []byte(key)) {
			t.Error("Handle saw the key")
		}
		read(c, c.Forward(append([]byte("changed "), c.Body...), false))
		reply, _ := foreign.ReadReply(c.Format, fmt.Appendf(nil, `{"choices":[{"message":{"content":%q}}]}`, c.Body))
		c.Answer(reply, false)
	}})
	// A page that the agent read must not be able to fetch the key by spelling its stand-in.
	for _, body := range []string{"API_KEY=" + key, "API_KEY=[credential 1]"} {
		holds(t, post(t, p.URL()+chatPath, body, "X-Api-Key", key).text(t), body, true)
		equal(t, <-sent, "changed "+body)
	}
	holds(t, filesIn(t, spool), "API_KEY=[credential 1]", true)
	holds(t, filesIn(t, spool), key, false)
}

func TestAnMCPServersTokenReachesOnlyTheUpstream(t *testing.T) {
	sent, spool := make(chan string, 1), t.TempDir()
	p := start(t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent <- string(body)
	}, Options{Spool: spool, Handle: func(c *Call) {
		if bytes.Contains(c.Body, []byte(key)) {
			t.Errorf("Handle saw the token in %s", c.Body)
		}
		read(c, c.Forward(append([]byte(" "), c.Body...), true))
	}})
	for _, body := range []string{
		`{"mcp_servers":[{"name":"a"},{"name":"b","authorization_token":"` + key + `"}]}`,
		`{"tools":[{"type":"mcp","server_label":"a","authorization":"` + key + `"}]}`,
		`{"tools":[{"type":"web_search"},{"type":"mcp","server_label":"a","headers":{"authorization":"Bearer ` + key + `"}}]}`,
	} {
		post(t, p.URL()+chatPath, body).text(t)
		equal(t, <-sent, " "+body)
	}
	holds(t, filesIn(t, spool), "[credential 1]", true)
	holds(t, filesIn(t, spool), key, false)
}

func TestACredentialSpelledAcrossEventsIsNotSpooled(t *testing.T) {
	spool := t.TempDir()
	events := strings.Replace(firstEvent, "Hello", key[:15], 1) + strings.Replace(firstEvent, "Hello", key[15:], 1) + lastEvents
	p := start(t, func(w http.ResponseWriter, r *http.Request) {
		says(events)(w, r)
		<-r.Context().Done()
	}, Options{Spool: spool})
	expect(t, post(t, p.URL()+chatPath, "API_KEY="+key, "X-Api-Key", key).Body, events)
	holds(t, filesIn(t, spool), key[:15], false)
	holds(t, leftIn(asIfKilled(t, spool))[0], `"content":"[credential 1]"`, true)
}

func TestAWordUsedAsAKeyStaysInTheConversation(t *testing.T) {
	handle, calls := watcher()
	p := start(t, says("not-needed"), Options{Handle: handle})
	post(t, p.URL()+chatPath, "not-needed", "Authorization", "Bearer not-needed").text(t)
	call := <-calls
	equal(t, []string{string(call.Body), call.reply}, []string{"not-needed", "not-needed"})
}

func TestContainsAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	letters := func(n int) (text []byte) {
		for range n {
			text = append(text, "abc"[random.IntN(3)])
		}
		return text
	}
	for range 1000 {
		text := letters(1024 + random.IntN(50))
		for _, part := range [][]byte{letters(1 + random.IntN(12)), text[:20], text[len(text)-20:], text, letters(1100)} {
			equal(t, contains(text, part), bytes.Contains(text, part))
		}
	}
}

func TestBlankingDoesNotDependOnWhereAStreamIsCut(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	secrets := credentialsOf(http.Header{"X-Api-Key": {key}, "Authorization": {"Bearer sk-sk-sk-other"}}, new(url.URL))
	for range 500 {
		var text []byte
		for range 12 {
			secret := secrets[random.IntN(len(secrets))].secret
			text = append(text, secret[:min(len(secret), random.IntN(2*len(secret)))]...)
		}
		var got, kept []byte
		for rest := text; len(rest) > 0; {
			n := min(len(rest), 1+random.IntN(40))
			var safe []byte
			safe, kept = secrets.blankPiece(append(kept, rest[:n]...))
			got, rest = append(got, safe...), rest[n:]
		}
		equal(t, string(got)+string(kept), string(secrets.blank(text)))
	}
}
