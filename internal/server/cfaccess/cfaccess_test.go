package cfaccess

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/testkit/double"
)

type fixture struct {
	*double.Team
	t       *testing.T
	checker *Checker
	later   time.Duration
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{Team: double.NewTeam(t), t: t}
	env := map[string]string{
		"GLASSBOX_HOME": t.TempDir(), "GLASSBOX_ACCESS_TEAM": f.URL + "/", "GLASSBOX_ACCESS_AUDIENCE": double.Audience,
		"GLASSBOX_ACCESS_ALLOWED": "School.test, visitor@elsewhere.test", "GLASSBOX_ACCESS_OWNERS": "kim@school.test",
	}
	cfg, err := config.Load(func(name string) string { return env[name] })
	if err != nil {
		t.Fatal(err)
	}
	f.checker = New(cfg.Hosting.Access, func() time.Time { return time.Now().Add(f.later) })
	return f
}

func (f *fixture) expect(what, token, want string) {
	f.t.Helper()
	p, err := f.checker.Check(f.t.Context(), token)
	got := "allowed"
	if err != nil {
		got = string(fault.From(err).Code)
	} else if p.Owner {
		got = "owner"
	}
	if got != want {
		f.t.Errorf("%s: got %s, want %s", what, got, want)
	}
}

func TestTheListsMatchWholeEmailsAndWholeDomains(t *testing.T) {
	f := newFixture(t)
	for email, want := range map[string]string{
		"KIM@school.test": "owner", "pupil@school.test": "allowed", "visitor@elsewhere.test": "allowed", "\u212Aim@school.test": "allowed",
		"other@elsewhere.test": "forbidden", "a@sub.school.test": "forbidden", "a@notschool.test": "forbidden", "a@school.test.elsewhere.test": "forbidden",
		"a@school.test@elsewhere.test": "forbidden", "@school.test": "forbidden", "": "forbidden",
	} {
		f.expect(email, f.Token(email, nil), want)
	}
}

func TestOnlyASoundTokenIsBelieved(t *testing.T) {
	f := newFixture(t)
	const kim = "kim@school.test"
	mine, pupils := strings.Split(f.Token(kim, nil), "."), strings.Split(f.Token("pupil@school.test", nil), ".")
	for what, token := range map[string]string{
		"none":                "",
		"no token at all":     "hello",
		"expired":             f.Token(kim, map[string]any{"exp": time.Now().Unix() - 1}),
		"no expiry":           f.Token(kim, map[string]any{"exp": 0}),
		"not yet valid":       f.Token(kim, map[string]any{"nbf": time.Now().Unix() + 3600}),
		"another application": f.Token(kim, map[string]any{"aud": []string{"other"}}),
		"another issuer":      f.Token(kim, map[string]any{"iss": "https://other.test"}),
		"another team's key":  double.NewTeam(t).Token(kim, map[string]any{"iss": f.URL}),
		"changed claims":      pupils[0] + "." + mine[1] + "." + pupils[2],
		"unsigned":            base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + mine[1] + ".",
	} {
		f.expect(what, token, "unauthorized")
	}
}

func TestKeysRotateAndWithoutThemNobodyGetsIn(t *testing.T) {
	f := newFixture(t)
	first := f.Token("a@school.test", nil)
	f.expect("the first key", first, "allowed")
	f.Rotate()
	second := f.Token("a@school.test", nil)
	f.expect("a new key", second, "allowed")
	f.expect("the previous key", first, "allowed")
	f.Rotate()
	f.later += keysLast + time.Minute
	f.expect("a withdrawn key", first, "unauthorized")
	f.Close()
	f.expect("a known key, with Cloudflare away", second, "allowed")
	f.later += keysLast + time.Minute
	f.expect("a stale key, with Cloudflare away", second, "unauthorized")
}
