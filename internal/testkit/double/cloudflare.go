package double

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"
)

// Audience is the AUD tag of the Team's one application.
const Audience = "4714c1358e65fe4b408ad6d432a5f878f08194bdb4752441fd56faefa9b2b6f2"

// Team stands for a Cloudflare Access team: it signs tokens, and publishes its current and previous keys.
type Team struct {
	URL string
	// Close makes the keys unreachable.
	Close func()

	t    testing.TB
	mu   sync.Mutex
	keys []teamKey
}

type teamKey struct {
	id string
	*rsa.PrivateKey
}

// NewTeam starts a Team on loopback.
func NewTeam(t testing.TB) *Team {
	team := &Team{t: t}
	team.Rotate()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /cdn-cgi/access/certs", func(w http.ResponseWriter, _ *http.Request) {
		team.mu.Lock()
		defer team.mu.Unlock()
		var keys []object
		for _, k := range team.keys {
			keys = append(keys, object{"kid": k.id, "kty": "RSA", "alg": "RS256", "use": "sig", "e": "AQAB", "n": base64.RawURLEncoding.EncodeToString(k.N.Bytes())})
		}
		writeJSON(w, http.StatusOK, object{"keys": keys})
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	team.URL, team.Close = server.URL, server.Close
	return team
}

// Rotate makes a new key, and withdraws all but the one before it.
func (team *Team) Rotate() {
	key, err := rsa.GenerateKey(rand.Reader, 1024) //nolint:gosec // short, so that tests are quick
	if err != nil {
		team.t.Fatal(err)
	}
	team.mu.Lock()
	defer team.mu.Unlock()
	team.keys = append([]teamKey{{rand.Text(), key}}, team.keys[:min(1, len(team.keys))]...)
}

// Token is an application token that lasts a day, with any claims replaced by changes.
func (team *Team) Token(email string, changes map[string]any) string {
	team.mu.Lock()
	defer team.mu.Unlock()
	now, key := time.Now().Unix(), team.keys[0]
	claims := object{"aud": []string{Audience}, "email": email, "exp": now + 86400, "iat": now, "nbf": now, "iss": team.URL, "type": "app", "sub": rand.Text()}
	maps.Copy(claims, changes)
	part := func(o object) string {
		data, _ := json.Marshal(o) // claims are plain values
		return base64.RawURLEncoding.EncodeToString(data)
	}
	signed := part(object{"alg": "RS256", "kid": key.id}) + "." + part(claims)
	digest := sha256.Sum256([]byte(signed))
	signature, err := rsa.SignPKCS1v15(nil, key.PrivateKey, crypto.SHA256, digest[:])
	if err != nil {
		team.t.Fatal(err)
	}
	return signed + "." + base64.RawURLEncoding.EncodeToString(signature)
}
