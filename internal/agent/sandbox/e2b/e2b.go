// Package e2b borrows machines from E2B, which has no SDK for Go. The requests
// are those of its JavaScript SDK 2.51.
package e2b

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"

	"glassbox/internal/agent/sandbox/machine"
)

// client follows no redirect, which would take the key along.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// endpoint is an address, and the headers that it needs.
type endpoint struct {
	url     string
	headers map[string]string
}

type sandbox struct {
	// api manages machines, and envd is the daemon in this one. Only api gets the key.
	api, envd endpoint
	path      string
}

type lease struct {
	Seconds int `json:"timeout"`
}

var newLease = lease{int(machine.Lease.Seconds())}

const usualDomain, envdPort = "e2b.app", "49983"

func apiURL(service machine.Service) string {
	return cmp.Or(service.URL, "https://api."+cmp.Or(service.Domain, usualDomain))
}

// envdURL takes the domain that the service gave the machine, if any. Only E2B's own has one address for all machines.
func envdURL(service machine.Service, id, domain string) string {
	host := "sandbox"
	if domain = cmp.Or(domain, service.Domain, usualDomain); domain != usualDomain {
		host = envdPort + "-" + id
	}
	return cmp.Or(service.SandboxURL, "https://"+host+"."+domain)
}

// Create starts a machine.
func Create(ctx context.Context, service machine.Service, network bool) (machine.Machine, error) {
	if service.Key == "" {
		return nil, errors.New("E2B_API_KEY is not set")
	}
	s := &sandbox{api: endpoint{apiURL(service), map[string]string{"X-API-Key": service.Key}}}
	var made struct {
		ID     string `json:"sandboxID"`
		Domain string `json:"domain"`
		Token  string `json:"envdAccessToken"`
	}
	err := s.api.call(ctx, http.MethodPost, "/v2/sandboxes", struct {
		lease
		Template string `json:"templateID"`
		Network  bool   `json:"allow_internet_access"`
	}{newLease, cmp.Or(service.Image, "base"), network}, &made)
	if err != nil {
		return nil, err
	} else if made.ID == "" {
		return nil, errors.New("its answer names no sandbox")
	}
	s.path = "/sandboxes/" + url.PathEscape(made.ID)
	s.envd = endpoint{envdURL(service, made.ID, made.Domain), map[string]string{
		"E2b-Sandbox-Id": made.ID, "E2b-Sandbox-Port": envdPort, "X-Access-Token": made.Token,
		"Connect-Protocol-Version": "1", "Keepalive-Ping-Interval": "50",
	}}
	return s, nil
}

func (s *sandbox) Renew(ctx context.Context) error {
	return gone(s.api.call(ctx, http.MethodPost, s.path+"/timeout", newLease, nil))
}

func (s *sandbox) Destroy(ctx context.Context) error {
	return gone(s.api.call(ctx, http.MethodDelete, s.path, nil, nil))
}

func (s *sandbox) Upload(ctx context.Context, path string, content io.Reader) error {
	var frame bytes.Buffer
	form := multipart.NewWriter(&frame)
	_, _ = form.CreateFormFile("file", "file") // a buffer takes any write
	head := frame.Len()
	_ = form.Close()
	body := io.MultiReader(bytes.NewReader(frame.Bytes()[:head]), content, bytes.NewReader(frame.Bytes()[head:]))
	answer, err := s.envd.send(ctx, http.MethodPost, "/files?"+url.Values{"path": {path}}.Encode(), form.FormDataContentType(), body)
	if err != nil {
		return err
	}
	return answer.Close()
}

// refusal is an answer that is not a success.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return fmt.Sprintf("it answered %d: %.300s", r.status, r.message) }

func gone(err error) error {
	if r, ok := errors.AsType[refusal](err); ok && r.status == http.StatusNotFound {
		return machine.ErrGone
	}
	return err
}

func (e endpoint) call(ctx context.Context, method, path string, in, out any) error {
	var body []byte
	if in != nil {
		body, _ = json.Marshal(in) // it is one of this package's structs
	}
	answer, err := e.send(ctx, method, path, "application/json", bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer answer.Close()
	if out != nil && json.NewDecoder(io.LimitReader(answer, maxMessage)).Decode(out) != nil {
		return errors.New("its answer is not E2B's")
	}
	return nil
}

func (e endpoint) send(ctx context.Context, method, path, contentType string, body io.Reader) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(e.url, "/")+path, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", contentType)
	for name, value := range e.headers {
		request.Header.Set(name, value)
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response.Body, nil
	}
	defer response.Body.Close()
	var said struct{ Message string }
	_ = json.NewDecoder(io.LimitReader(response.Body, maxMessage)).Decode(&said) // the status says enough
	return nil, refusal{response.StatusCode, cmp.Or(said.Message, http.StatusText(response.StatusCode))}
}
