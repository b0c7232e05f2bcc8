package redact

import (
	"strings"

	"glassbox/internal/base/lazy"
)

var (
	linkStart = anchored(`[a-z]{2,10}://|www\.|10\.\d{4,9}/|(?:[a-z\d-]+\.)+(?:(?:com|org|net|edu|gov|uk)\b|[a-z]{2,6}/)`)
	// profile matches a person's page, but not a post or video, which is a source.
	profile = lazy.Regexp(`^(?:https?://)?(?:www\.|m\.)?(?:` +
		`(?:instagram|facebook|fb|twitter|x|github|pinterest|soundcloud|vk|weibo)\.com/[\w.-]+` +
		`|facebook\.com/profile\.php|(?:tiktok\.com|threads\.net|threads\.com)/@[\w.]+|(?:t\.me|wa\.me|twitch\.tv|linktr\.ee|discord\.gg)/[\w.+-]+` +
		`|(?:snapchat\.com/add|linkedin\.com/in|reddit\.com/u|reddit\.com/user|scratch\.mit\.edu/users|steamcommunity\.com/id|bsky\.app/profile|open\.spotify\.com/user|discord\.com/users)/[\w.%-]+` +
		`|roblox\.com/users/\d+(?:/profile)?)/?(?:\?.*)?$`)
	linkHeads    = setOf("http", "https", "www", "10")
	secretParams = setOf("token", "password", "passwd", "pwd", "pass", "secret", "apikey", "auth", "authorization", "jwt", "signature", "credential", "sessionid", "jsessionid", "phpsessid")
	// vagueParams also name pages and searches, so the value must look random.
	vagueParams = setOf("key", "sig", "code", "session", "sid", "ticket", "resourcekey")
)

// links marks URLs and DOIs, and removes what is personal in them.
func (s *scan) links() {
	for i := 0; i < len(s.tokens); i++ {
		tok := s.at(i)
		if tok.class == symbol || !s.glued(i+1) || !s.at(i+1).among(".:-") || s.at(i-1).word == "@" && s.glued(i) {
			continue
		}
		// Within "a.b.c", only a link that was typed without its space can begin.
		if s.glued(i) && s.glued(i-1) && s.at(i-2).class != symbol && s.at(i-1).among(".-") && !s.is(i, linkHeads) {
			continue
		}
		head := linkStart().FindString(s.folded[tok.from:min(tok.from+reach/2, len(s.folded))])
		if head == "" {
			continue
		}
		to := tok.from + len(head)
		if endsIn(head, "/", ".") || strings.ContainsRune("/?#:", s.runeAt(to)) {
			to = s.linkEnd(to)
		}
		end := s.after(i, to)
		for j := i; j < end; j++ {
			s.linked[j] = true
		}
		s.linkSecrets(i, end)
		link := s.folded[tok.from:to]
		if s.role == FreeText && profile().MatchString(link) && !s.sourced.holds(i, end) && !s.famous.holds(end-1, end) {
			s.remove(i, end, Handle)
		}
		i = end - 1
	}
}

func (s *scan) linkEnd(from int) int {
	previous := ' '
	to := s.runEnd(from, func(r rune) bool {
		// Chinese runs on from a link with a comma and no space.
		runsOn := previous == ',' && isSyllable(r)
		previous = r
		return !runsOn && !strings.ContainsRune(" \n\"<>。", r)
	})
	return from + len(strings.TrimRight(s.folded[from:to], ".,;:!?)]'*"))
}

// linkSecrets removes a link's password and the values of its secret parameters.
func (s *scan) linkSecrets(i, end int) {
	from, to := s.at(i).from, s.at(end-1).to
	if scheme, rest, ok := strings.Cut(s.folded[from:to], "://"); ok {
		host := rest[:strings.IndexAny(rest+"/", "/?#")]
		if at := strings.LastIndexByte(host, '@'); at > 0 {
			from += len(scheme) + len("://")
			s.removeBytes(from, from+at, Secret)
			s.logins[from+at] = true
		}
	}
	for j := i + 1; j < end-1; j++ {
		name := s.at(j - 1).word
		secret := secretParams.has(name) || endsIn(name, "token") || name == "key" && s.at(j-3).word == "api"
		if s.at(j).word != "=" || !secret && !vagueParams.has(name) {
			continue
		}
		stop := j + 1
		for stop < end && !s.at(stop).among("&#;") {
			stop++
		}
		value := s.folded[s.at(j).to:s.at(stop-1).to]
		if secret || len(value) >= 16 && countDigits(value) > 1 {
			s.remove(j+1, stop, Secret)
		}
		j = stop
	}
}
