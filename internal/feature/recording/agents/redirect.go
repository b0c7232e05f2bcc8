package agents

import (
	_ "embed"
	"net/url"
	"strings"
)

//go:embed redirect.js
var redirectScript string

// redirects point an agent that runs on Node from inside its fetch. It goes on believing in its own
// addresses, so it behaves as it would have, and no call can reach another host than it meant.
type redirects struct {
	// Routes hold a path at the proxy for each origin, and Providers one for each of pi's providers that must know of it.
	Routes    map[string]string `json:"routes"`
	Providers map[string]string `json:"providers"`
}

// redirect routes the origins of those bases that are addresses. The agent will speak of the others.
func (l *Launch) redirect(bases ...string) redirects {
	r := redirects{map[string]string{}, map[string]string{}}
	for _, base := range bases {
		u, err := url.Parse(strings.TrimSpace(base))
		if err != nil {
			continue
		}
		origin := u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
		if path, err := l.route(origin, ""); err == nil {
			r.Routes[origin] = path
		}
	}
	return r
}

func (r redirects) script(proxyURL string) string {
	under := func(paths map[string]string) map[string]string {
		urls := map[string]string{}
		for key, path := range paths {
			urls[key] = proxyURL + path
		}
		return urls
	}
	return strings.Replace(redirectScript, "SETTINGS", string(mustJSON(redirects{under(r.Routes), under(r.Providers)})), 1)
}
