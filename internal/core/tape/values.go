package tape

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"glassbox/internal/base/lazy"
)

// kind is a kind of value that may differ between runs.
type kind byte

const (
	tempPath kind = iota
	id
	// hex may be a plain number or word too. Only its counterpart in the other run can tell.
	hex
	date
	clock
	port
	duration
)

// value is a place in a text where runs may differ.
type value struct {
	kind     kind
	from, to int
	// text is what stands there. For a folder inside a temporary path, it is the path up to that folder.
	text string
}

const (
	month   = `(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)`
	weekday = `(?:(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?,? +)?`
	day     = `[0-3]?\d(?:st|nd|rd|th)?`
	year    = `20\d\d`
	hour    = `(?:[01]\d|2[0-3])`
	seconds = `:[0-6]\d(?:[.,]\d+)?`
	zone    = `(?:Z| ?[+-]\d\d:?\d\d| UTC| GMT)?`
	unit    = ` ?(?:[nµum]?s|secs?|(?:milli)?seconds?)\b`
	// pathPart is one folder's or file's name, and slash what leads it, in JSON too.
	pathPart = `[\w+@~-]+(?:\.[\w+@~-]+)*`
	slash    = `(?:/|\\\\?)`
)

// patterns are tried in order, each on what the others left. A value is a pattern's first group that matched, or else all of it.
var patterns = []struct {
	kind kind
	// needs is a quick test of a line.
	needs func(line string) bool
	find  func() *regexp.Regexp
}{
	{id, has("cc_version="), lazy.Regexp(`cc_version=([\w.]+)`)},
	{id, has("cch="), lazy.Regexp(`\bcch=(\w+)`)},
	{id, has("-"), lazy.Regexp(`(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`)},
	{id, has("_", "chatcmpl-"), lazy.Regexp(`\b(?:(?:call|toolu|srvtoolu|msg|resp|req|run|ses|sess|session|thread|trace|span|task|job|prt|fc|rs)_|chatcmpl-)(?:[A-Za-z0-9]{20,}|[A-Za-z0-9_]*\d[A-Za-z0-9_]{5,}|[A-Za-z0-9_]{5,}\d[A-Za-z0-9_]*)\b`)},
	{id, has("ID", "Id", "id"), lazy.Regexp(`(?i)\b(?:chunk|session|request|trace|run|agent|task|call|cell|shell|background with)[ _-]?id\\?["']?[:= ] ?\\?["']?([\w-]{4,})|\bp(?:g|p)?id\\?["']?[:= ] ?(\d{2,})\b`)},
	{date, digits(4), lazy.Regexp(year + `-[01]\d-[0-3]\d(?:[T _]` + hour + `[:-][0-5]\d(?:[:-][0-6]\d(?:[.,]\d+)?)?` + zone + `)?|\b` + year + `(?:/[01]?\d/[0-3]?\d\b|[01]\d[0-3]\d[T_-]` + hour + `[0-5]\d[0-6]\d)|\b[0-3]?\d[/.][0-3]?\d[/.]` + year + `\b`)},
	{date, has("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"),
		lazy.Regexp(`\b` + weekday + `(?:` + month + ` +` + day + `(?: +` + hour + `:[0-5]\d(?:` + seconds + `)?(?: [A-Z]{3,4})?)?(?:,? +` + year + `)?|` + day + ` ` + month + `,? ` + year + `|` + month + ` ` + year + `)\b`)},
	// A time follows no colon, as a line and column do.
	{clock, digits(2), lazy.Regexp(`(?:^|[^\w:.])([01]?\d:[0-5]\d(?:` + seconds + `)?[ \x{202f}]?[AaPp][Mm]\b|` + hour + `:[0-5]\d(?:` + seconds + `)?` + zone + `\b)`)},
	{clock, digits(10), lazy.Regexp(`\b1[7-9]\d{8}(?:\d{3}){0,3}(?:\.\d+)?\b`)},
	{port, digits(5), lazy.Regexp(`(?i)(?:localhost:|127\.0\.0\.1:|0\.0\.0\.0:|\[::1?\]:|\bport\\?["']?[:= ] ?)([1-6]\d{4})\b`)},
	// A whole number of seconds is a duration only after a word that says it was measured.
	{duration, digits(1), lazy.Regexp(`\b((?:\d+h)?(?:\d+m)?\d+\.\d+` + unit + `|\d+ ?[nµum]s\b)|(?i:\b(?:took|(?:finished|completed|done|passed|failed|built|ran) in|wall time|elapsed|duration)(?:_?(?:ms|s|seconds|time))?\\?["']?[:= ] ?)(\d+(?:\.\d+)?(?:e-\d+)?(?:` + unit + `)?)`)},
	{hex, func(string) bool { return true }, lazy.Regexp(`\b(?:0x)?[0-9a-f]{7,}\b|\b[0-9A-F]{16,}\b`)},
}

func has(words ...string) func(string) bool {
	return func(line string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(line, word) })
	}
}

// digits tests for a run of n.
func digits(n int) func(string) bool {
	return func(line string) bool {
		run := 0
		for i := 0; i < len(line) && run < n; i++ {
			if run++; line[i] < '0' || line[i] > '9' {
				run = 0
			}
		}
		return run == n
	}
}

// findValues lists a text's values in order. Only a tool measures durations: anywhere else, one is what somebody asked for.
func findValues(text string, measured bool) []value {
	var all []value
	at := 0
	for line := range strings.Lines(breakAtEscapes(text)) {
		found, rest := []value(nil), []byte(line)
		take := func(v value) {
			v.text = strings.Clone(cmp.Or(v.text, line[v.from:v.to]))
			clear(rest[v.from:v.to])
			v.from, v.to = at+v.from, at+v.to
			found = append(found, v)
		}
		findTempPaths(line, take)
		for _, p := range patterns {
			if p.kind == duration && !measured || !p.needs(line) {
				continue
			}
			for _, match := range p.find().FindAllSubmatchIndex(rest, -1) {
				if i := slices.IndexFunc(match[2:], func(at int) bool { return at >= 0 }); i >= 0 {
					match = match[2+i:]
				}
				take(value{kind: p.kind, from: match[0], to: match[1]})
			}
		}
		slices.SortFunc(found, func(a, b value) int { return a.from - b.from })
		all, at = append(all, found...), at+len(line)
	}
	return all
}

// breakAtEscapes makes JSON's \n and \t white space of the same length, so that they join no word.
// A text with an unescaped Windows path is not JSON.
func breakAtEscapes(text string) string {
	if strings.Contains(text, `:\Users\`) || strings.Contains(text, `:\Windows\`) {
		return text
	}
	return strings.NewReplacer(`\\`, `\\`, `\n`, " \n", `\t`, " \t").Replace(text)
}

var (
	// A tmp folder inside a project is not a temporary path, but one inside a program's hidden folder is.
	// Claude Code names a folder after the project's path, with dashes.
	tempRoot = lazy.Regexp(`(?:^|[^\w.~-]|/\.\w+)((?:(?:/private)?(?:/var)?/tmp|(?:/private)?/var/folders/[\w+-]+/[\w+-]+/T|/home/runner/work/_temp|` +
		`[A-Z]:` + slash + `(?:Windows|Users` + slash + `[^\\/]+` + slash + `AppData` + slash + `Local)` + slash + `Temp)` + slash + `+)(` + pathPart + `)((?:` + slash + pathPart + `)*)` +
		`|/(-(?:private-)?(?:tmp|var-folders)-[\w-]+)`)
	folderName = lazy.Regexp(pathPart)
	extension  = lazy.Regexp(`\.[A-Za-z][A-Za-z0-9]{0,4}$`)
	// madeUp matches the names that mktemp, test runners and their like choose.
	madeUp = lazy.Regexp(`^\d{3,}$|^\.?tmp[\w.-]{6,}$|^-(?:private-)?(?:tmp|var-folders)-|[-_.]\d+$|\d{6}|[0-9a-f]{8}$`)
	// randomEnd is random if it mixes digits or capitals in.
	randomEnd = lazy.Regexp(`[-_.][A-Za-z0-9]([A-Za-z0-9]{5,9})$`)
)

func looksMadeUp(name string) bool {
	end := randomEnd().FindStringSubmatch(name)
	return madeUp().MatchString(name) || end != nil && (strings.ToLower(end[1]) != end[1] || digits(1)(end[0]))
}

// findTempPaths takes the folder under the system's own, and deeper names that were made up. Other names must stay the same.
func findTempPaths(line string, take func(value)) {
	if !has("tmp", "emp", "var/folders", "var-folders")(line) {
		return
	}
	for _, m := range tempRoot().FindAllStringSubmatchIndex(line, -1) {
		if m[8] >= 0 {
			take(value{kind: tempPath, from: m[8], to: m[9]})
			continue
		}
		root, name := m[2], line[m[4]:m[5]]
		switch stem := extension().ReplaceAllString(name, ""); {
		case m[6] < m[7] || stem == name:
			take(value{kind: tempPath, from: root, to: m[5]})
		case looksMadeUp(stem):
			take(value{kind: tempPath, from: root, to: m[4] + len(stem)})
		default:
			take(value{kind: tempPath, from: root, to: m[4]})
		}
		for _, part := range folderName().FindAllStringIndex(line[m[6]:m[7]], -1) {
			from, to := m[6]+part[0], m[6]+part[1]
			stem := extension().ReplaceAllString(line[from:to], "")
			isFile := to == m[7] && len(stem) < to-from
			if isFile && strings.HasPrefix(stem, "tmp") && looksMadeUp(stem) || !isFile && looksMadeUp(line[from:to]) || strings.HasSuffix(line[root:from], "/tmp/") {
				if isFile {
					to = from + len(stem)
				}
				take(value{tempPath, from, to, line[root:to]})
			}
		}
	}
}

// mayBecome says whether two values in the same place can be one thing in two runs.
// Two plain numbers, or two words that happen to be hex, are not.
func (v value) mayBecome(w value) bool {
	plain := func(set string) bool { return strings.Trim(v.text, set) == "" && strings.Trim(w.text, set) == "" }
	return v.text == w.text || v.kind != hex || len(v.text) == len(w.text) && !plain("0123456789") && !plain("abcdef")
}

// shapeOf is a text with a mark in the place of each value.
func shapeOf(text string, values []value) string {
	var shape strings.Builder
	at := 0
	for _, v := range values {
		shape.WriteString(text[at:v.from])
		shape.WriteString(mark)
		at = v.to
	}
	shape.WriteString(text[at:])
	return shape.String()
}

// mark is not valid UTF-8, and so is in no text.
const mark = "\xff"
