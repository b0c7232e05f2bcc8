package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"glassbox/internal/testkit/double"
)

func TestControl(t *testing.T) {
	handler := routes(new(double.Server))
	const call = `{"model":"double-chat","stream":true,"messages":[{"role":"user","content":"hi"}]}`
	for _, step := range []struct {
		method, path, body string
		status             int
		want               string
	}{
		{"POST", "/control/queue", `[{"txet":"typo"}]`, 400, "txet"},
		{"POST", "/control/queue", `[{"text":"queued","hold":true}]`, 200, ""},
		{"POST", "/control/release", "", 200, ""},
		{"POST", "/v1/chat/completions", call, 401, "Incorrect API key"},
		{"POST", "/control/configure", `{"open":true}`, 200, ""},
		{"POST", "/v1/chat/completions", call, 200, "queued"},
		{"GET", "/control/requests", "", 200, `"refused":"","done":true,"hungUp":false}]`},
		{"POST", "/control/reset", "", 200, ""},
		{"GET", "/control/requests", "", 200, "[]\n"},
	} {
		req, w := httptest.NewRequest(step.method, step.path, strings.NewReader(step.body)), httptest.NewRecorder()
		req.Header = http.Header{"Content-Type": {"application/json"}}
		handler.ServeHTTP(w, req)
		if w.Code != step.status || !strings.Contains(w.Body.String(), step.want) {
			t.Errorf("%s: got %d %s, want %d with %q", step.path, w.Code, w.Body, step.status, step.want)
		}
	}
}
