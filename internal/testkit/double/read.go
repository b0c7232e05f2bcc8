package double

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	identifier = regexp.MustCompile(`^[a-zA-Z0-9_-]+$`)
	// escapes matches a surrogate pair, a lone surrogate (the group) or any other escape.
	escapes = regexp.MustCompile(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.`)
)

func isToolName(name string) bool { return len(name) <= 64 && identifier.MatchString(name) }

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// readBody is stricter than encoding/json, which quietly mends broken Unicode.
func readBody(h http.Header, body []byte, into any) *refusal {
	if !strings.HasPrefix(h.Get("Content-Type"), "application/json") {
		return invalid("Content-Type must be application/json")
	}
	if !utf8.Valid(body) {
		return invalid("The request body is not valid JSON: it is not UTF-8")
	}
	if bytes.Contains(body, []byte(`\ud`)) || bytes.Contains(body, []byte(`\uD`)) {
		if slices.ContainsFunc(escapes.FindAllSubmatch(body, -1), func(m [][]byte) bool { return m[1] != nil }) {
			return invalid("The request body is not valid JSON: lone surrogate in string")
		}
	}
	if err := strict(body, into); err != nil {
		return invalid("The request body is not valid: %v", err)
	}
	return nil
}

func strict(data []byte, into any) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	dec.UseNumber()
	if err := dec.Decode(into); err != nil {
		return err
	}
	if len(bytes.TrimSpace(data[dec.InputOffset():])) > 0 {
		return json.Unmarshal(data, new(any)) // names the trailing bytes
	}
	return nil
}

// digest is a link in a hash chain over a prompt.
type digest [sha256.Size]byte

// then extends the chain. Go sorts map keys, so key order in a request does not count.
func (d digest) then(v any) digest { return sha256.Sum256(append(d[:], encode(v)...)) }

// position is the end of one block of a prompt.
type position struct {
	chain  digest
	size   int
	marked bool
}

// prompt lists a request's blocks in the order that a cache reads them.
type prompt []position

func (p prompt) end() position {
	if len(p) == 0 {
		return position{}
	}
	return p[len(p)-1]
}

func (p *prompt) add(v any, marked bool) {
	data, end := encode(v), p.end()
	*p = append(*p, position{sha256.Sum256(append(end.chain[:], data...)), end.size + len(data), marked})
}

// useCache returns how many tokens were read from the cache and written to
// it. Only a marked position of at least minimum tokens is stored, and a mark
// looks back twenty positions for one.
func (s *Server) useCache(model string, p prompt, minimum int) (read, written int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cached == nil {
		s.cached = map[digest]bool{}
	}
	var stored []digest
	for i, mark := range p {
		if !mark.marked || tokens(mark.size) < minimum {
			continue
		}
		for _, earlier := range slices.Backward(p[max(0, i-19) : i+1]) {
			if s.cached[earlier.chain.then(model)] {
				read = max(read, tokens(earlier.size))
				break
			}
		}
		stored, written = append(stored, mark.chain.then(model)), tokens(mark.size)
	}
	for _, d := range stored {
		s.cached[d] = true
	}
	return read, written - read
}
