package extract

import (
	"strings"
	"unicode"
)

// symbolFont is what the font Symbol draws for the codes from 0x20 to 0x7e, and then from 0xa0.
var symbolFont = []rune(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼" +
	"€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭")

// wingdings holds the pictures that carry meaning in a text, and those that Word makes of :) and -->.
var wingdings = map[rune]rune{
	0x4a: '☺', 0x4b: '😐', 0x4c: '☹', 0x6c: '●', 0x6e: '■', 0x6f: '☐', 0x71: '☐', 0x72: '☐', 0x76: '❖', 0x78: '☒', 0x9f: '•', 0xa1: '○', 0xa7: '▪', 0xa8: '☐',
	0xd8: '➢', 0xdf: '←', 0xe0: '→', 0xe1: '↑', 0xe2: '↓', 0xe7: '←', 0xe8: '→', 0xef: '⇦', 0xf0: '⇨', 0xf3: '⬄', 0xfb: '✗', 0xfc: '✓', 0xfd: '☒', 0xfe: '☑',
}

// unknownSymbol stands for a character that the file does not identify.
const unknownSymbol = '\ufffd'

const unknownSymbols = "Symbols that could not be identified are shown as \ufffd."

// symbolsOf gives the character that a font draws for each code. A font of symbols
// puts them in the places of letters, or from U+F000: 5 μg is stored as 5 mg.
func symbolsOf(font string) func(code rune) rune {
	font = strings.TrimSuffix(strings.ToLower(font), "-regular")
	greek := font == "symbol" || font == "symbolmt"
	special := greek || strings.HasPrefix(font, "wingdings") || font == "webdings" || font == "mt extra"
	return func(code rune) rune {
		if special && code&^0xff == 0xf000 {
			code &= 0xff
		}
		switch {
		case unicode.IsSpace(code):
		case greek && 0x20 <= code && code <= 0x7e:
			return symbolFont[code-0x20]
		case greek && 0xa0 <= code && code <= 0xfe:
			return symbolFont[code-0xa0+0x5f]
		case font == "wingdings" && wingdings[code] != 0:
			return wingdings[code]
		case special && code <= 0xff, code < ' ', isPrivate(code):
			return unknownSymbol
		}
		return code
	}
}

// isPrivate is true of a code that means only what its font draws.
func isPrivate(r rune) bool { return r >= 0xe000 && unicode.Is(unicode.Co, r) }

func checkBox(ticked bool) string {
	if ticked {
		return "☒"
	}
	return "☐"
}
