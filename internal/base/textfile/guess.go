package textfile

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gogs/chardet"
	"golang.org/x/text/encoding/charmap"
)

const readAsWestern = "Read as Windows-1252."

// guess reads text that is not UTF-8 and does not say what it is. Any bytes
// are valid Windows-1252, so that reading counts only if it looks like Western
// writing. Another needs a clear lead in letter statistics.
func guess(data []byte) (Text, bool) {
	if text, ok := mendUTF8(data); ok {
		return text, true
	}
	sample := nonASCIILines(data)
	western := looksWestern(sample)
	if charset := detect(sample, western); charset != "" {
		if content, ok := decodeAs(charset, data); ok {
			return Text{content, fmt.Sprintf("Read as %s, which is a guess. If the letters look wrong, save the file as UTF-8.", charset)}, true
		}
	}
	content, ok := decodeAs("windows-1252", data)
	return Text{content, readAsWestern}, ok && western
}

// nonASCIILines samples the parts of data that tell encodings apart.
func nonASCIILines(data []byte) []byte {
	const size, lead = 32 << 10, 200
	var sample []byte
	for line := range bytes.Lines(data) {
		if i := bytes.IndexFunc(line, func(r rune) bool { return r > unicode.MaxASCII }); i >= 0 {
			line = line[max(0, i-lead):]
			if sample = append(sample, line[:min(len(line), size)]...); len(sample) >= size {
				break
			}
		}
	}
	return sample
}

// mendUTF8 reads UTF-8 that has stray bytes, as when two files were joined.
func mendUTF8(data []byte) (Text, bool) {
	var out strings.Builder
	good, latin, stray := 0, 0, 0
	for rest := data; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		switch {
		case r == utf8.RuneError && size == 1:
			r = charmap.Windows1252.DecodeByte(rest[0])
			stray++
		case size > 1:
			good++
			if r <= 0xff || 0x2010 <= r && r <= 0x20ac {
				latin++
			}
		}
		out.WriteRune(r)
		rest = rest[size:]
	}
	// Other encodings form UTF-8 by chance, but neither so often nor only as Western letters.
	ok := good >= 5*stray || good > 0 && latin == good && looksWestern(data)
	return Text{out.String(), "The file mixes UTF-8 with other bytes, which were read as Windows-1252."}, ok
}

// looksWestern reports whether data, read as Windows-1252, has accents and
// signs where Western writing has them. Other alphabets come out as long runs
// of accented letters, or with signs in the middle of words.
func looksWestern(data []byte) bool {
	at := func(i int) rune {
		if i < 0 || i >= len(data) {
			return ' '
		}
		return charmap.Windows1252.DecodeByte(data[i])
	}
	accented := func(r rune) bool { return r > unicode.MaxASCII && (unicode.IsUpper(r) || unicode.IsLower(r)) }
	high, odd := 0, 0
	for i := 0; i < len(data); i++ {
		if data[i] <= unicode.MaxASCII {
			continue
		}
		high++
		if r, size := utf8.DecodeRune(data[i:]); size == 2 && r <= 0xff || size == 3 && 0x2010 <= r && r <= 0x20ac {
			i += size - 1
			continue
		}
		before, r, after := at(i-1), at(i), at(i+1)
		switch {
		case r == utf8.RuneError || r == 'ƒ' && unicode.IsLetter(after):
			odd++
		case accented(r):
			if accented(before) && accented(after) || unicode.IsLower(before) && unicode.IsUpper(r) ||
				r >= 'À' && accented(after) && !isASCIILetter(before) && !isASCIILetter(at(i+2)) {
				odd++
			}
		case strings.ContainsRune("\u00a0\u00ad‘’“”«»–—…·´•°×", r):
		case unicode.IsLetter(before) && unicode.IsLetter(after),
			strings.ContainsRune("‚„¡¿", r) && unicode.IsLetter(before),
			before > 0xa0 && after > 0xa0 && before != r,
			accented(before) && accented(at(i-2)):
			odd++
		}
	}
	return odd*25 <= high
}

func isASCIILetter(r rune) bool { return r <= unicode.MaxASCII && unicode.IsLetter(r) }

// detect returns the charset that letter statistics clearly favour, if any.
// It takes more to overrule a reading that looks Western.
func detect(sample []byte, western bool) string {
	results, err := chardet.NewTextDetector().DetectAll(sample)
	if err != nil {
		return ""
	}
	best, runnerUp := results[0], 0
	charset := windowsName(best.Charset)
	for _, result := range results[1:] {
		if windowsName(result.Charset) != charset {
			runnerUp = max(runnerUp, result.Confidence)
		}
	}
	lead := best.Confidence - runnerUp
	if alphabet, latin := alphabets[best.Language]; latin {
		content, _ := decodeAs(charset, sample)
		foreign := func(r rune) bool {
			return r > unicode.MaxASCII && unicode.IsLetter(r) && !strings.ContainsRune(alphabet, unicode.ToLower(r))
		}
		return when(best.Confidence >= 20 && lead > 0 && !strings.ContainsFunc(content, foreign), charset)
	}
	if charset == "Windows-1252" || best.Confidence < 25 || lead < 10 || western && (lead < 20 || len(sample) < 100) {
		return ""
	}
	return charset
}

// alphabets holds the extra letters of languages whose code pages are close to
// Windows-1252. A narrow lead will do for them if every letter fits.
var alphabets = map[string]string{
	"cs": "áäčďéěíĺľňóôŕřšťúůýž", "hu": "áéíóöőúüű", "pl": "ąćęłńóśźż", "ro": "ăâîşţ", "tr": "âçğıiîöşûü",
}

// windowsName prefers the Windows code page to the ISO one that it extends.
// Statistics cannot tell them apart, and Windows wrote nearly all such files.
func windowsName(charset string) string {
	switch charset {
	case "ISO-8859-1":
		return "Windows-1252"
	case "ISO-8859-2":
		return "Windows-1250"
	case "ISO-8859-7":
		return "Windows-1253"
	case "ISO-8859-9":
		return "Windows-1254"
	case "ISO-8859-8", "ISO-8859-8-I":
		return "Windows-1255"
	case "GB-18030":
		return "GB18030"
	}
	return strings.Replace(charset, "windows", "Windows", 1)
}
