package proxy

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"glassbox/internal/core/foreign"
)

// A credential is blanked from an error if it has shortInErrors bytes, and from a conversation if it has
// shortInContent. Shorter ones are words such as "ollama", given to a server that needs no key.
const (
	shortInErrors  = 7
	shortInContent = 16
)

// credential is one spelling of a secret, and what stands in its place.
type credential struct{ secret, blank []byte }

// credentials are those of one request, longest first, so that none is cut by blanking a part of it.
type credentials []credential

func credentialsOf(header http.Header, target *url.URL, inBody ...string) credentials {
	values := inBody // first, so that their numbers do not depend on the key that a replay is given
	for _, name := range slices.Sorted(maps.Keys(header)) {
		if namesSecret(name) {
			for _, value := range header[name] {
				values = append(values, secretsIn(name, value)...)
			}
		}
	}
	for pair := range strings.SplitSeq(target.RawQuery, "&") {
		if name, value, _ := strings.Cut(pair, "="); namesSecret(name) {
			plain, _ := url.QueryUnescape(value)
			values = append(values, plain, value)
		}
	}
	if user := target.User; user != nil {
		password, _ := user.Password()
		values = append(values, cmp.Or(password, user.Username()), base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	var all credentials
	for _, value := range values {
		for _, spelling := range []string{value, url.QueryEscape(value), strings.ReplaceAll(value, "/", `\/`)} {
			if len(spelling) < shortInErrors || slices.ContainsFunc(all, func(c credential) bool { return string(c.secret) == spelling }) {
				continue
			}
			all = append(all, credential{[]byte(spelling), fmt.Appendf(nil, "[credential %d]", len(all)+1)})
		}
	}
	slices.SortStableFunc(all, func(a, b credential) int { return len(b.secret) - len(a.secret) })
	return all
}

// mcpSecrets are those that a request gives its provider, with which to call MCP servers for the agent.
func mcpSecrets(body []byte) (secrets []string) {
	foreign.MCPAccess(body, func(name string, value gjson.Result) {
		if namesSecret(name) {
			secrets = append(secrets, secretsIn(http.CanonicalHeaderKey(name), value.Str)...)
		}
	})
	return secrets
}

func namesSecret(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"auth", "key", "token", "secret", "passw", "cookie", "sig", "credential", "jwt"},
		func(word string) bool { return strings.Contains(name, word) })
}

// secretsIn leaves out a scheme such as Bearer, and the names of cookies.
func secretsIn(name, value string) (secrets []string) {
	if name == "Cookie" {
		for pair := range strings.SplitSeq(value, ";") {
			_, secret, _ := strings.Cut(pair, "=")
			secrets = append(secrets, secret)
		}
		return secrets
	}
	token := value[strings.LastIndexByte(value, ' ')+1:]
	if plain, err := base64.StdEncoding.DecodeString(token); err == nil && strings.HasPrefix(value, "Basic ") {
		user, password, _ := strings.Cut(string(plain), ":")
		return []string{token, cmp.Or(password, user)}
	}
	return []string{token}
}

func (cs credentials) where(keep func(secret []byte) bool) credentials {
	return slices.DeleteFunc(slices.Clone(cs), func(c credential) bool { return !keep(c.secret) })
}

// inContent are those long enough to be blanked from a conversation.
func (cs credentials) inContent() credentials {
	return cs.where(func(secret []byte) bool { return len(secret) >= shortInContent })
}

// blank and restore never write to text, and copy it only if it changes.
func (cs credentials) blank(text []byte) []byte {
	for _, c := range cs {
		text = replace(text, c.secret, c.blank)
	}
	return text
}

func (cs credentials) restore(text []byte) []byte {
	for _, c := range cs {
		text = replace(text, c.blank, c.secret)
	}
	return text
}

func replace(text, old, with []byte) []byte {
	if !contains(text, old) {
		return text
	}
	return bytes.ReplaceAll(text, old, with)
}

// contains is Horspool's search. For a part as long as a key, bytes.Contains hashes every byte, and would be
// a third of the delay that a large call is given.
func contains(text, part []byte) bool {
	if len(text) < 1024 {
		return bytes.Contains(text, part)
	}
	last := len(part) - 1
	var lastPlace [256]int // of each byte in the part, counted from 1
	for i, c := range part[:last] {
		lastPlace[c] = i + 1
	}
	for end := last; end < len(text); end += len(part) - lastPlace[text[end]] {
		if text[end] == part[last] && bytes.Equal(text[end-last:end], part[:last]) {
			return true
		}
	}
	return false
}

func (cs credentials) blankText(text string) string { return string(cs.blank([]byte(text))) }

// blankPiece blanks a piece of a stream. It keeps back an end that may start a credential, to go before the next piece.
func (cs credentials) blankPiece(piece []byte) (safe, kept []byte) {
	piece = cs.blank(piece)
	cut := len(piece)
	for _, c := range cs {
		for at := max(0, len(piece)-len(c.secret)+1); at < cut; at++ {
			if bytes.HasPrefix(c.secret, piece[at:]) {
				cut = at
			}
		}
	}
	return piece[:cut], bytes.Clone(piece[cut:])
}

// shownHeaders are known to hold no credential and no account's id.
var shownHeaders = []string{
	"User-Agent", "Originator", "X-App", "Anthropic-Beta", "Anthropic-Version", "Openai-Beta",
	"X-Claude-Code-Session-Id", "X-Claude-Code-Agent-Id", "X-Claude-Code-Parent-Agent-Id", "X-Claude-Code-Request-Class",
	"Session-Id", "Session_id", "Thread-Id", "Thread_id", "Conversation_id", "X-Openai-Subagent", "X-Codex-Parent-Thread-Id",
	"X-Session-Id", "X-Session-Affinity", "X-Parent-Session-Id", "X-Stainless-Retry-Count",
}

func (cs credentials) shownHeader(header http.Header) http.Header {
	shown := http.Header{}
	for _, name := range shownHeaders {
		for _, value := range header[name] {
			shown[name] = append(shown[name], cs.blankText(value))
		}
	}
	return shown
}

// shownURL keeps of the query only what is known to be no credential.
func (cs credentials) shownURL(target *url.URL) string {
	query := target.Query()
	maps.DeleteFunc(query, func(name string, _ []string) bool { return name != "alt" && name != "beta" && name != "api-version" })
	shown := *target
	shown.User, shown.RawQuery, shown.Fragment = nil, query.Encode(), ""
	return cs.blankText(shown.String())
}
