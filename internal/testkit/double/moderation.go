package double

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
)

var moderationCategories = strings.Fields(`harassment harassment/threatening hate hate/threatening illicit illicit/violent
	self-harm self-harm/instructions self-harm/intent sexual sexual/minors violence violence/graphic`)

// serveModeration is OpenAI's /moderations. It flags the categories that the next reply's Text names.
func (s *Server) serveModeration(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a cut body is refused as JSON
	var question struct {
		Model string
		Input *string
	}
	seen, no := &Seen{Format: "moderation", Header: r.Header.Clone(), Body: body, Done: true}, checkBearer(r.Header, Options{})
	if json.Unmarshal(body, &question) != nil || question.Input == nil {
		no = cmp.Or(no, invalid("Missing required parameter: 'input'."))
	} else if !slices.Contains([]string{"", "omni-moderation-latest", "omni-moderation-2024-09-26"}, question.Model) {
		no = cmp.Or(no, invalid("Invalid value for 'model' = %s.", question.Model))
	}
	if no != nil {
		seen.Refused = no.message
		s.update(func() { s.seen = append(s.seen, seen) })
		writeJSON(w, no.status, chatError(no))
		return
	}
	reply, _ := s.next(seen)
	if reply.Status != 0 {
		writeJSON(w, reply.Status, chatError(&refusal{kind: "api_error", message: cmp.Or(reply.Error, http.StatusText(reply.Status))}))
		return
	}
	categories, flagged := object{}, false
	for _, name := range moderationCategories {
		named := slices.Contains(strings.Fields(reply.Text), name)
		categories[name], flagged = named, flagged || named
	}
	writeJSON(w, http.StatusOK, object{"id": "modr-double", "model": question.Model, "results": []object{{"flagged": flagged, "categories": categories}}})
}
