package secret

import (
	"slices"
	"strings"
	"unicode/utf8"

	"glassbox/internal/base/lazy"
)

var (
	// credentialName is narrower than namesSecret, since most keys and signatures in settings are no secrets.
	credentialName = lazy.Regexp(`(?:pass(?:word|wd|phrase)|(?:^| )(?:pass|pwd?|auth)|secret|token|credentials?|(?:api|access|secret|private|auth|license|signing|encryption|master|app|account) ?key(?: base)?)\d*$`)
	// password has none of the marks of a path or a template.
	password     = lazy.Regexp(`^[^\s/:{}()\[\]]{8,}$`)
	version      = lazy.Regexp(`^[~^<>=v]*\d+\.[\dx*]`)
	secretObject = lazy.Regexp(`(?m)^kind:[ \t]*["']?Secret["']?[ \t]*(?:#.*)?$`)
	secretData   = lazy.Regexp(`(?m)^(?:data|stringData):[ \t]*(?:#.*)?$`)
)

// mentionsSecret spares most files of settings a reading.
func mentionsSecret(text string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc([]string{"pass", "pw", "auth", "secret", "token", "credential", "key"}, func(word string) bool { return strings.Contains(lower, word) })
}

// inSettings takes a value, or a part of a connection string, only if both its name and its look say that it is secret.
func (r *reader) inSettings(name, text string) {
	take := func(key, text string) {
		// Some scripts write a sentence with no spaces.
		if len(text) < 8 || utf8.RuneCountInString(text)*3 < len(text)*2 || strings.ContainsAny(text, " \n") || strings.Contains(text, "://") || version().MatchString(text) {
			return
		}
		spelt := strings.Join(words(key), " ")
		chosen := (strings.Contains(spelt, "pass") || strings.Contains(spelt, "pw") || looksRandom(text)) && password().MatchString(text) &&
			countDigits(text) > 0 && strings.ToUpper(text) != text && !strings.Contains(strings.ToLower(text), "password")
		if (chosen || isToken(text)) && credentialName().MatchString(spelt) {
			r.add(name, key, text)
		}
	}
	take(name, text)
	for _, m := range parameter().FindAllStringSubmatch(text, -1) {
		take(m[1], strings.Trim(m[2], `"'`))
	}
}

// kubernetes reads the data of each Secret in a YAML file.
func (r *reader) kubernetes(text string) {
	for document := range strings.SplitSeq(text, "\n---") {
		if !strings.Contains(document, "Secret") || !secretObject().MatchString(document) {
			continue
		}
		for _, m := range secretData().FindAllStringIndex(document, -1) {
			r.settings(indentedBlock(document[m[1]:], 0), dataBlock)
		}
	}
}
