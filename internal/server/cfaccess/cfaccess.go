// Package cfaccess checks the tokens that Cloudflare Access puts on requests,
// against the lists of who may come in. Whatever goes wrong, it lets nobody in.
package cfaccess

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"

	"github.com/coreos/go-oidc/v3/oidc"
)

// Header carries the token. Access's cookie is not always sent, and its plain email header proves nothing.
const Header = "Cf-Access-Jwt-Assertion"

const (
	keysPath = "/cdn-cgi/access/certs"
	// keysLast is how long keys are trusted without being fetched again, so that a withdrawn one stops working.
	// An unknown key is looked for at once.
	keysLast  = time.Hour
	fetchTime = 10 * time.Second
)

var (
	errNoToken  = fault.New(fault.Unauthorized, "This Glassbox is behind your school's sign-in. Open it at its public address, and sign in there.")
	errBadToken = fault.New(fault.Unauthorized, "Your sign-in has expired, or could not be checked. Reload the page to sign in again. If this goes on, tell whoever runs Glassbox.")
	// ErrNotListed comes with the Person, whom an invitation may still let in.
	ErrNotListed = fault.New(fault.Forbidden, "You are signed in, but that account may not use this Glassbox. Sign in with your school account, or ask whoever runs it to add you.")
)

// Person is someone whom the lists let in. Email must be neither logged nor, unless the owner typed it, stored.
type Person struct {
	Email string
	Owner bool
	// Until is when their token expires.
	Until time.Time
}

// Checker is safe for concurrent use.
type Checker struct {
	settings config.Access
	now      func() time.Time

	// mu guards verifier and since.
	mu       sync.Mutex
	verifier *oidc.IDTokenVerifier
	since    time.Time
}

// New makes a Checker, which fetches the team's keys when it first needs them.
func New(settings config.Access, now func() time.Time) *Checker {
	return &Checker{settings: settings, now: now}
}

func (c *Checker) current() *oidc.IDTokenVerifier {
	c.mu.Lock()
	defer c.mu.Unlock()
	if now := c.now(); c.verifier == nil || now.Sub(c.since) > keysLast {
		client := oidc.ClientContext(context.Background(), &http.Client{Timeout: fetchTime})
		keys := oidc.NewRemoteKeySet(client, c.settings.Team+keysPath)
		c.verifier = oidc.NewVerifier(c.settings.Team, keys, &oidc.Config{ClientID: c.settings.Audience, SupportedSigningAlgs: []string{oidc.RS256}, Now: c.now})
		c.since = now
	}
	return c.verifier
}

// Check verifies a token's signature, issuer, audience and times, and finds its email in the lists.
func (c *Checker) Check(ctx context.Context, token string) (Person, error) {
	if token == "" {
		return Person{}, errNoToken
	}
	var claims struct {
		Email string `json:"email"`
	}
	verified, err := c.current().Verify(ctx, token)
	if err == nil {
		err = verified.Claims(&claims)
	}
	if err != nil {
		return Person{}, errBadToken.Because(err)
	}
	email := LowerASCII(claims.Email)
	p := Person{Email: email, Owner: listed(c.settings.Owners, email), Until: verified.Expiry}
	if !p.Owner && !listed(c.settings.Allowed, email) {
		return p, ErrNotListed
	}
	return p, nil
}

// LowerASCII leaves other letters alone, because Unicode lowers some, such as the Kelvin sign, to ASCII ones.
func LowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}

// listed matches a whole email, or a whole domain. A subdomain needs its own entry.
func listed(list []string, email string) bool {
	name, domain, _ := strings.Cut(email, "@")
	if name == "" || domain == "" || strings.Contains(domain, "@") {
		return false
	}
	return slices.Contains(list, email) || slices.Contains(list, "@"+domain)
}
