//go:build agents

package agents

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"

	"glassbox/internal/testkit/double"
)

// chatGPTToken has the shape of a login's token, and no signature.
var chatGPTToken = "e30." + base64.RawURLEncoding.EncodeToString([]byte(
	`{"exp":9999999999,"https://api.openai.com/auth":{"chatgpt_account_id":"account-1","chatgpt_plan_type":"plus"}}`)) + ".dummy"

// serveChatGPT is the double as Codex finds it with a ChatGPT login.
func (p *provider) serveChatGPT(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Header.Get("Authorization") != "Bearer "+chatGPTToken || r.Header.Get("Chatgpt-Account-Id") != "account-1":
		w.WriteHeader(http.StatusUnauthorized)
	case strings.HasSuffix(r.URL.Path, "/accounts/check"):
		_, _ = io.WriteString(w, `{"accounts":[{"id":"account-1","workspace_backend_origin":"https://chatgpt.com","account_routing_override":"NO_CONSTRAINT"}]}`)
	case r.URL.Path == "/backend-api/codex/responses":
		r.URL.Path = "/v1/responses"
		r.Header.Set("Authorization", "Bearer "+double.Key)
		p.Server.ServeHTTP(w, r)
	default:
		http.NotFound(w, r)
	}
}

// serveCodeAssist is the double as Gemini CLI finds it with a Google login, where each request and event is inside another object.
func (p *provider) serveCodeAssist(w http.ResponseWriter, r *http.Request) {
	var outer struct {
		Model, Project string
		Request        map[string]json.RawMessage
	}
	switch _, method, _ := strings.Cut(r.URL.Path, "/v1internal:"); {
	case r.Header.Get("Authorization") != "Bearer "+double.Key:
		w.WriteHeader(http.StatusUnauthorized)
	case method == "loadCodeAssist":
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"currentTier":{"id":"standard-tier"},"cloudaicompanionProject":"project-1"}`)
	case method != "streamGenerateContent" || json.NewDecoder(r.Body).Decode(&outer) != nil || outer.Project != "project-1":
		http.NotFound(w, r)
	default:
		delete(outer.Request, "session_id")
		inner, _ := json.Marshal(outer.Request) // it was just decoded
		r.URL.Path, r.Body = "/v1beta/models/"+outer.Model+":"+method, io.NopCloser(bytes.NewReader(inner))
		r.Header.Set("X-Goog-Api-Key", double.Key)
		answer := httptest.NewRecorder()
		p.Server.ServeHTTP(answer, r)
		w.Header().Set("Content-Type", answer.Header().Get("Content-Type"))
		w.WriteHeader(answer.Code)
		for line := range strings.Lines(answer.Body.String()) {
			if event, ok := strings.CutPrefix(line, "data: "); ok {
				line = fmt.Sprintf("data: {\"response\":%s}\n", strings.TrimSpace(event))
			}
			_, _ = io.WriteString(w, line)
		}
	}
}
