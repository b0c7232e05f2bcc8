package secret

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
)

// value is one secret, or one line of it.
type value struct {
	text, name string
	// lead is set for one so short or common that it is masked only where it follows those words.
	lead string
}

var (
	// setting reads NAME=value and its like in dotenv, shell, INI, TOML, YAML and JSON files. It stops before a value with no quotation marks.
	setting = lazy.Regexp(`([A-Za-z_][\w.-]*)["']?[ \t]*(?:=|:)[ \t]*(?:"""((?s:.*?))"""|"((?:[^"\\]|\\(?s:.))*)"|'([^']*)'|` + "`([^`]*)`" + `|())`)
	// element reads XML, and netrcEntry the words of a .netrc.
	element    = lazy.Regexp(`<(\w+)>([^<\n]+)</|key="([^"\n]+)"\s+value="([^"\n]+)"`)
	netrcEntry = lazy.Regexp(`\b(password|account)\s+(?:"([^"\n]+)"|(\S+))`)
	// address reads a login leniently, as people write one, and parameter a part of a query or a connection string.
	address   = lazy.Regexp(`(?:://|^)([^\s:/@]*)(?::(\S*))?@[\w\[]`)
	parameter = lazy.Regexp(`(?:^|[?&; ])([A-Za-z_][\w.-]*)=([^&;\s]+)`)
	reference = lazy.Regexp(`^(?:\$\{[^}]*\}?|\$\(.*|\$[A-Z_][A-Z0-9_]*|\$[a-z_]+|\{\{.*|[#%]?\{[\w.()\[\]]*\}|<.*>|%\(?\w*\)?[sv]|%[A-Z_]+%|[*xX.]+|op://.*)$`)
	fallback  = lazy.Regexp(`^\$\{\w+:?[-=](.*)\}$`)
	plainWord = lazy.Regexp(`^(?:\d*\pL*\d{0,4}\pL{0,2})$`)
	filePath  = lazy.Regexp(`^(?:~|\.\.?)?/[\w.-]+(?:/[\w.-]+)+$|^\./|^[\w/-]+\.(?:json|pem|key|crt|txt)$`)
	// definition is a constant in PHP, and gemLogin what Bundler keeps for a host.
	definition = lazy.Regexp(`define\(\s*['"](\w+)['"]\s*,\s*(?:'((?:[^'\\\n]|\\.)*)'|"([^"\n]*)")`)
	gemLogin   = lazy.Regexp(`^[\w.@%-]+:([^\s:]+)$`)
	// fourGroups is the form of an app password, and unsayable what its groups have and words seldom do.
	fourGroups = lazy.Regexp(`^[a-z]{4}(?:[ -][a-z]{4}){3}$`)
	unsayable  = lazy.Regexp(`[^aeiouy -]{3}|q[^u]`)
	jsonStart  = lazy.Regexp(`^\s*(?:\[\s*)?\{`)
	blockHead  = lazy.Regexp(`^[|>][+-]?$`)
)

var (
	// secretEndings end a word that says that its setting is secret, unless the name's last word is one of plainEndings.
	secretEndings = strings.Fields("password passwd pass pwd pw passphrase passcode secret secrets token key keys auth credential credentials salt pepper pin cookie signature seed mnemonic")
	plainEndings  = strings.Fields(`url uri urls endpoint host hosts hostname domain origin origins port path file dir user username name email from region zone bucket
		id env mode level type method provider issuer audience scope scopes algorithm alg ttl timeout expiry expires expiration in age seconds minutes hours days ms
		length size limit count rounds enabled required prefix header version model database db project table queue topic image tag registry`)
	notSecret = strings.Fields("true false yes no on off null nil none undefined { [ {} []")
	// common are the passwords of examples and of local databases, which are also ordinary words in code.
	common = strings.Fields(`password passwd secret postgres postgresql mysql mariadb mongodb redis rabbitmq minioadmin elastic docker admin administrator
		example default changeme testing development production localhost username mypassword yourpassword your_password your-password mysecret`)
)

func isReference(text string) bool {
	return reference().MatchString(text) || strings.Contains(text, placeholderStart) || strings.HasPrefix(text, shortBlank)
}
func isCommon(text string) bool { return slices.Contains(common, strings.ToLower(text)) }

// words splits a name at its marks and at each capital that follows a small letter, and gives them in small letters.
func words(name string) (all []string) {
	for from, to := nextRun(name, 0, isAlnum); from < to; from, to = nextRun(name, to, isAlnum) {
		for i := from + 1; i <= to; i++ {
			if i == to || isLower(name[i-1]) && isUpper(name[i]) {
				all, from = append(all, strings.ToLower(name[from:i])), i
			}
		}
	}
	return all
}

func hasPlainEnding(name string) bool {
	all := words(name)
	return len(all) > 0 && slices.Contains(plainEndings, all[len(all)-1])
}

// namesSecret reports whether a setting's name says that its value is secret.
func namesSecret(name string) bool {
	return !hasPlainEnding(name) && slices.ContainsFunc(words(name), func(word string) bool {
		word = strings.TrimRight(word, "0123456789")
		return slices.ContainsFunc(secretEndings, func(ending string) bool {
			return word == ending || len(ending) > 2 && ending != "pin" && word != "oauth" && word != "bypass" && strings.HasSuffix(word, ending)
		})
	})
}

// plainlyOrdinary reports a value made of words and numbers, as hosts, paths and lists are.
// One of many parts that mixes them could be a passphrase, so its name must vouch for it.
func plainlyOrdinary(name, text string) bool {
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" .,:;/\\@_-+=*<>[]{}()\"'$~", r) })
	isAppPassword := fourGroups().MatchString(text) && unsayable().MatchString(text)
	return !looksRandom(text) && (hasPlainEnding(name) || !isAppPassword &&
		!slices.ContainsFunc(parts, func(part string) bool { return !plainWord().MatchString(part) }) &&
		(len(text) < 16 || countDigits(text) == 0 || strings.ContainsAny(text, " ./")))
}

// reader gathers the secrets of one file.
type reader struct {
	values []value
	// ordinary are the other values. A password that is also the user's name is no secret beside that name.
	ordinary map[string]bool
}

// valuesOf returns the secrets in the text of a file with that name.
func valuesOf(name, text string) []value {
	kind := kindOf(name)
	if kind == ordinaryFile || kind == settingsFile && !mentionsSecret(text) {
		return nil
	}
	r := reader{ordinary: map[string]bool{}}
	base := path.Base(name)
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(text)
	var between []string
	done := 0
	for _, key := range privateKeys(text) {
		for _, line := range key.lines {
			r.add(label(base), "", text[line.From:line.To])
		}
		between, done = append(between, text[done:key.whole.From]), key.whole.To
	}
	rest := strings.Join(append(between, text[done:]), "")
	switch lower := strings.ToLower(base); {
	case strings.HasSuffix(lower, ".php"):
		for _, m := range definition().FindAllStringSubmatch(rest, -1) {
			r.judge(m[1], m[2]+m[3], kind)
		}
	case strings.HasSuffix(lower, "netrc"):
		for _, m := range netrcEntry().FindAllStringSubmatch(rest, -1) {
			r.add(m[1], m[1], m[2]+m[3])
		}
	case strings.Contains(lower, "pgpass"), lower == ".htpasswd":
		for line := range strings.Lines(rest) {
			if fields := strings.SplitN(strings.TrimSpace(line), ":", 5); len(fields) > 1 && line[0] != '#' {
				r.add("password", fields[len(fields)-2], fields[len(fields)-1])
			}
		}
	case strings.HasPrefix(strings.TrimSpace(rest), "<"):
		for _, m := range element().FindAllStringSubmatch(rest, -1) {
			r.judge(m[1]+m[3], m[2]+m[4], min(kind, mixedFile))
		}
		r.settings(rest, settingsFile) // attributes
	case kind == settingsFile:
		r.settings(rest, kind)
	default:
		r.settings(rest, kind)
		r.bareLines(label(base), rest, kind)
	}
	r.kubernetes(rest)
	if kind != settingsFile {
		for _, key := range shapes(rest) {
			r.add(key.Name, "", rest[key.From:key.To])
		}
	}
	for i, v := range r.values {
		if !r.ordinary[v.text] && len(v.text) >= minValue && !isCommon(v.text) {
			r.values[i].lead = ""
		} else if v.lead == "" {
			r.values[i].lead = v.name
		}
	}
	return r.values
}

func (r *reader) settings(text string, kind fileKind) {
	isJSON := jsonStart().MatchString(text)
	for at, lineStart := 0, 0; ; {
		m := setting().FindStringSubmatchIndex(text[at:])
		if m == nil {
			return
		}
		group := 4
		for m[group] < 0 {
			group += 2
		}
		name, start, content := text[at+m[2]:at+m[3]], at+m[0], text[at+m[group]:at+m[group+1]]
		if i := strings.LastIndexByte(text[at:start], '\n'); i >= 0 {
			lineStart = at + i + 1
		}
		at += m[1]
		if unquoted := group == len(m)-2; unquoted && (isJSON || strings.HasPrefix(text[at:], "{")) {
			continue // a number, or more settings
		} else if unquoted {
			content, _, _ = strings.Cut(text[at:], "\n")
			if at += len(content); strings.HasPrefix(content, "//") {
				continue // an address, which bareLines reads
			}
			content, _, _ = strings.Cut(strings.ReplaceAll(content, "\t#", " #"), " #")
			if blockHead().MatchString(strings.TrimSpace(content)) {
				content = indentedBlock(text[at:], start-lineStart)
				at += len(content)
			}
		}
		if strings.HasPrefix(strings.TrimLeft(text[lineStart:start], " \t"), "#") {
			r.judge(name, content, min(kind, mixedFile))
		} else {
			r.judge(name, content, kind)
		}
		if i := strings.LastIndexByte(text[start:at], '\n'); i >= 0 {
			lineStart = start + i + 1
		}
	}
}

// indentedBlock gives the first lines of a text that are indented further than that.
func indentedBlock(text string, indent int) string {
	size := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" && len(line)-len(strings.TrimLeft(line, " ")) <= indent {
			break
		}
		size += len(line)
	}
	return text[:size]
}

// bareLines reads what has no name: a file that is one password, a list of addresses, or the rows of a table.
func (r *reader) bareLines(name, text string, kind fileKind) {
	if strings.Contains(text, "-----BEGIN") {
		return // a certificate
	}
	whole := strings.TrimSpace(text)
	for line := range strings.Lines(whole) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "#"):
		case strings.Contains(line, "://") && !strings.Contains(line, "="):
			r.inAddress(name, line)
		case strings.ContainsAny(strings.TrimRight(line, "="), "=: \t"):
		case line == whole && kind == secretFile && !strings.HasSuffix(line, "=") && !strings.HasPrefix(line, "{"):
			r.add(name, "", line)
		default:
			for field := range strings.SplitSeq(line, ",") {
				if len(field) >= minFragment && looksRandom(field) {
					r.add(name, "", strings.Trim(field, `"`))
				}
			}
		}
	}
}

func (r *reader) judge(name, text string, kind fileKind) {
	if m := fallback().FindStringSubmatch(text); m != nil {
		text = m[1]
	}
	lower := strings.ToLower(name)
	switch text = strings.TrimSpace(text); {
	case text == "" || isReference(text) || slices.Contains(notSecret, strings.ToLower(text)) || strings.Contains(text, "-----BEGIN CERT"):
	case strings.Contains(text, "-----BEGIN") && !strings.HasPrefix(text, "{"):
		plain := unescape(text).text
		for _, key := range privateKeys(plain) {
			for _, line := range key.lines {
				r.add(name, "", plain[line.From:line.To])
			}
		}
	case strings.HasPrefix(text, `{`) && strings.Contains(text, `":`):
		r.settings(strings.ReplaceAll(text, `\"`, `"`), min(kind, mixedFile))
	case kind == settingsFile:
		r.inSettings(name, text)
	case strings.HasPrefix(name, "BUNDLE_") && isToken(text) && !strings.ContainsAny(text, ":/ "):
		r.add(name, name, text)
	case strings.HasPrefix(name, "BUNDLE_") && gemLogin().MatchString(text) && (strings.Contains(name, "__") || looksRandom(text)) && !strings.Contains(text, "://"):
		r.inAddress(name, text+"@host")
	case strings.Contains(text, "://") || strings.Contains(text, "@tcp(") || len(parameter().FindAllString(text, 2)) > 1:
		r.inAddress(name, text)
	case filePath().MatchString(text) && !looksRandom(text), strings.Contains(lower, "public_key") || strings.Contains(lower, "publishable"):
	case namesSecret(name) || kind == dataBlock || kind == secretFile && !plainlyOrdinary(name, text):
		r.add(name, name, text)
	default:
		r.ordinary[text] = true
	}
}

// inAddress takes only the secret parts of an address or a connection string, so that its host stays readable.
func (r *reader) inAddress(name, text string) {
	for field := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		if _, rest, ok := strings.Cut(field, "://"); ok {
			field = "://" + rest
		}
		if m := address().FindStringSubmatch(field); m != nil {
			r.ordinary[m[1]] = !isToken(m[1])
			r.add(name, cmp.Or(m[1], "//"), m[2])
			field = m[1] + "/" + field[len(m[0]):]
		} else if strings.HasPrefix(field, "://") {
			_, field, _ = strings.Cut(field[3:], "/")
		}
		for from, to := nextRun(field, 0, inToken); from < to; from, to = nextRun(field, to, inToken) {
			if part := field[from:to]; len(part) >= minFragment && looksRandom(part) && !strings.HasPrefix(field[to:], ".") {
				r.add(name, "", part)
			}
		}
	}
	for _, m := range parameter().FindAllStringSubmatch(text, -1) {
		if namesSecret(m[1]) || m[1] == "sig" {
			r.add(name, m[1], m[2])
		}
	}
}

func inToken(c byte) bool { return isAlnum(c) || c == '_' || c == '-' }

// add takes each line by itself, so that one is found without the others.
func (r *reader) add(name, lead, text string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && !isReference(line) {
			r.values = append(r.values, value{line, label(name), lead})
		}
	}
}

// label makes a name fit for a placeholder.
func label(name string) string {
	return strings.Map(func(r rune) rune {
		if r < 0x80 && (inToken(byte(r)) || r == '.') {
			return r
		}
		return '_'
	}, cmp.Or(name[:min(len(name), 60)], "value"))
}
