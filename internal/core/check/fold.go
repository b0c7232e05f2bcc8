package check

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"glassbox/internal/base/lazy"
)

// emphasis are Markdown's marks, which a person who reads the words on the screen cannot see.
const emphasis = "*_`"

// thousands is a group of digits after a space, as in 5 000. The space does not break, or else a group is no number by itself.
var thousands = lazy.Regexp(`^(?:[\x{a0}\x{2009}\x{202f}]\d{3}|(?: \d{3}){0,5} 0\d\d)(?:\D|$)`)

// fold makes text comparable across case, Unicode forms, kinds of quote, dash and space, and emphasis.
// It also gives, for each byte of the result, the part of the source that it came from.
func fold(source string) (text string, from []span) {
	var out strings.Builder
	caseless := cases.Fold()
	from = make([]span, 0, len(source))
	before := ' '
	for at, end := 0, 0; at < len(source); at = end {
		rest := source[at:]
		end = at + norm.NFKC.NextBoundaryInString(rest, true)
		r, _ := utf8.DecodeRuneInString(rest)
		piece := source[at:end]
		switch afterNumber := unicode.IsNumber(before) || before == '⁻' || before == '⁺'; {
		case strings.ContainsRune(emphasis, r):
			end = len(source) - len(strings.TrimLeft(rest, emphasis))
			if piece = source[at:end]; !isSign(before, piece, source[end:]) {
				piece = ""
			}
		case afterNumber && (unicode.Is(unicode.No, r) || r == '⁻' || r == '⁺'):
			// 5² is not 52, and 1½ is not 11⁄2.
		case afterNumber && thousands().MatchString(rest):
			piece = ","
		case r == 'İ':
			piece = "i"
		case r == '，':
			piece = " , " // it parts clauses, never thousands
		case len(piece) == 1 && r != utf8.RuneError:
			piece = strings.Map(plainRune, strings.ToLower(piece))
		default:
			piece = strings.Map(plainRune, caseless.String(norm.NFKC.String(piece)))
		}
		out.WriteString(piece)
		for range len(piece) {
			from = append(from, span{at, end})
		}
		if piece != "" {
			before, _ = utf8.DecodeLastRuneInString(piece)
		}
	}
	return out.String(), from
}

// isSign reports whether a run of Markdown's marks is seen as it is: in 2 * 3, 2**3, a*b and get_weather.
func isSign(before rune, marks, rest string) bool {
	after, _ := utf8.DecodeRuneInString(cmp.Or(rest, " "))
	switch {
	case unicode.IsSpace(before) && unicode.IsSpace(after), unicode.IsDigit(before) && unicode.IsDigit(after):
		return true
	case isWordly(before) && isWordly(after):
		return !strings.Contains(marks, "**") && !strings.Contains(marks, "`")
	}
	return false
}

func plainRune(r rune) rune {
	switch r {
	case '‘', '’', 'ʼ':
		return '\''
	case '“', '”':
		return '"'
	case '−', '‐', '–':
		return '-'
	case '\u200b':
		return ' '
	}
	switch {
	case unicode.IsSpace(r) || unicode.IsControl(r):
		return ' '
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return -1
	}
	return r
}
