package provider

import (
	"net/netip"
	"net/url"
	"strings"
	"unicode"

	"glassbox/internal/base/config"
)

// unwrap removes the spaces, quotes and invisible characters that copying adds.
func unwrap(s string) string {
	return strings.TrimFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || strings.ContainsRune("\"'`“”‘’<>", r)
	})
}

// pastedKey also takes a key that was copied with its variable or header, or broken across lines.
func pastedKey(s string) string {
	s = unwrap(s)
	if _, value, ok := strings.Cut(s, "API_KEY="); ok {
		s = value
	} else if _, value, ok := strings.Cut(s, "Bearer "); ok {
		s = value
	}
	return strings.NewReplacer("\r", "", "\n", "").Replace(unwrap(s))
}

// pastedURL completes what people type. Without a scheme, only an address on
// the person's own network is taken to be plain http.
func pastedURL(s string, addVersion bool) (string, error) {
	if !strings.Contains(s, "://") {
		scheme := "https://"
		if u, err := url.Parse("http://" + s); err == nil {
			ip, _ := netip.ParseAddr(u.Hostname())
			if u.Hostname() == "localhost" || ip.IsLoopback() || ip.IsPrivate() {
				scheme = "http://"
			}
		}
		s = scheme + s
	}
	s, err := config.BaseURL(s)
	if err != nil {
		return "", err
	}
	if base, ok := strings.CutSuffix(s, "/chat/completions"); ok {
		return base, nil
	}
	if addVersion && strings.Count(s, "/") == 2 {
		s += "/v1"
	}
	return s, nil
}
