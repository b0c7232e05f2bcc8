//go:build agents

package agents

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"glassbox/internal/core/foreign"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

var providerHosts = []string{"api.anthropic.com", "api.openai.com", "chatgpt.com", "generativelanguage.googleapis.com", "cloudcode-pa.googleapis.com"}

// provider is the double, both at an address of its own and, through an HTTP proxy, under the providers' own names.
type provider struct {
	*double.Server
	// gateway is its own address. env has a program use the HTTP proxy and trust its certificate.
	gateway     string
	env         []string
	certificate string

	mu    sync.Mutex
	calls []call
}

// call is a model call, with its body as it was on the wire.
type call struct {
	host string
	body []byte
}

func newProvider(t *testing.T) *provider {
	p := &provider{Server: double.New(t)}
	p.Configure(double.Options{OtherClients: true})
	plain, secure := httptest.NewServer(p), httptest.NewUnstartedServer(p)
	certificate, file := certify(t)
	secure.TLS, secure.EnableHTTP2 = &tls.Config{Certificates: []tls.Certificate{certificate}}, true
	secure.Config.ErrorLog = log.New(io.Discard, "", 0) // agents that do not trust it try it for their own errands
	secure.StartTLS()
	tunnel := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || !slices.Contains(providerHosts, r.URL.Hostname()) {
			http.Error(w, "only the providers can be reached", http.StatusForbidden)
			return
		}
		if client, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
			splice(client, secure.Listener.Addr().String(), io.Discard)
		}
	}))
	t.Cleanup(func() {
		for _, server := range []*httptest.Server{tunnel, secure, plain} {
			server.CloseClientConnections()
			server.Close()
		}
	})
	p.gateway, p.certificate, p.env = plain.URL, file, []string{"HTTPS_PROXY=" + tunnel.URL, "HTTP_PROXY=" + tunnel.URL, "SSL_CERT_FILE=" + file}
	return p
}

func (p *provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if _, isCall := foreign.FormatOf(r.URL.Path); isCall && r.Method == http.MethodPost {
		body, _ := io.ReadAll(r.Body) // a cut body is refused as JSON
		p.mu.Lock()
		p.calls = append(p.calls, call{r.Host, body})
		p.mu.Unlock()
		if r.Header.Get("Content-Encoding") == "zstd" {
			body, _ = zstd.DecodeTo(nil, body) // likewise
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
	}
	switch r.Host {
	case "chatgpt.com":
		p.serveChatGPT(w, r)
	case "cloudcode-pa.googleapis.com":
		p.serveCodeAssist(w, r)
	default:
		p.Server.ServeHTTP(w, r)
	}
}

func (p *provider) received() []call {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.calls)
}

// splice joins a client to a server until either hangs up, and copies what the client sends to seen.
func splice(client net.Conn, address string, seen io.Writer) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(io.MultiWriter(seen, server), client)
	}()
	_, _ = io.Copy(client, server)
}

func certify(t *testing.T) (certificate tls.Certificate, file string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	rig.Must(t, err)
	template := &x509.Certificate{DNSNames: providerHosts, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	rig.Must(t, err)
	file = filepath.Join(t.TempDir(), "provider.pem")
	rig.Must(t, os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o600))
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, file
}
