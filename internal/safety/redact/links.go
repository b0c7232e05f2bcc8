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
		`|(?:snapchat\.com/add|linkedin\.com/in|reddit\.com/u|reddit\.com/user|scratch\.mit\.edu/users|steamcommunity\.com/id` +
		`|bsky\.app/profile|open\.spotify\.com/user|discord\.com/users)/[\w.%-]+` +
		`|roblox\.com/users/\d+(?:/profile)?)/?(?:\?.*)?$`)
	// Chinese runs on from a link with a comma and no space.
	linkRest  = anchored(`(?:,*[^\s"<>。,\p{Han}]|\p{Han})*`)
	linkHeads = setOf("http", "https", "www", "10")
	login     = anchored(`[a-z]+://([^/?#]+)@`)
	// secretParam's first group also names pages and searches, so there the value must look random.
	secretParam = lazy.Regexp(`[?&#;_-](?:[a-z]*token|pass(?:word|wd)?|pwd|secret|api[_-]?key|auth(?:orization)?|jwt|signature|credential|j?sessionid|phpsessid` +
		`|(key|sig|code|session|sid|ticket|resourcekey))=([^&#;]+)`)
)

// links marks URLs and DOIs, and removes what is personal in them.
func (s *scan) links() {
	for i := 0; i < len(s.tokens); i++ {
		tok := s.at(i)
		// Within "a.b.c", only a link that was typed without its space can begin.
		if !s.glued(i+1) || !s.at(i+1).among(".:-") || s.glued(i) && (s.at(i-1).word == "@" || s.at(i-1).filler && s.at(i-1).word != "\n" && !s.is(i, linkHeads)) {
			continue
		}
		head := linkStart().FindString(s.folded[tok.from:min(tok.from+reach/2, len(s.folded))])
		if head == "" {
			continue
		}
		to := tok.from + len(head)
		if endsIn(head, "/", ".") || strings.ContainsRune("/?#:", s.runeAt(to)) {
			to += len(strings.TrimRight(linkRest().FindString(s.folded[to:]), ".,;:!?)]'*"))
		}
		end := s.tokenAt(to-1) + 1
		for j := i; j < end; j++ {
			s.linked[j] = true
		}
		link := s.folded[tok.from:to]
		s.linkSecrets(link, tok.from)
		if s.role == FreeText && profile().MatchString(link) && !s.sourced.holds(i, end) && !s.famous.holds(end-1, end) {
			s.remove(i, end, Handle)
		}
		i = end - 1
	}
}

// linkSecrets removes a link's password and the values of its secret parameters.
func (s *scan) linkSecrets(link string, from int) {
	if m := login().FindStringSubmatchIndex(link); m != nil {
		s.removeBytes(from+m[2], from+m[3], Secret)
	}
	for _, m := range secretParam().FindAllStringSubmatchIndex(link, -1) {
		if value := link[m[4]:m[5]]; m[2] < 0 || len(value) >= 16 && countDigits(value) > 1 {
			s.removeBytes(from+m[4], from+m[5], Secret)
		}
	}
}
