package prompt

import (
	"math"
	"strings"
	"testing"
	"unicode/utf8"
)

// A tokenizer unlike the usual: a token for every three bytes of ASCII and two
// for any other character, five a message, and 300 for the request.
func strange(texts ...string) Sample {
	s := Sample{Tokens: 300}
	for _, text := range texts {
		wide := (len(text) - utf8.RuneCountInString(text)) / 2
		s.Tokens += 5 + 2*wide + (len(text)-3*wide)/3
		s.Items = append(s.Items, Item{Shape: shapes(text)})
	}
	return s
}

var known = map[string]*Shape{}

func shapes(text string) *Shape {
	if known[text] == nil {
		known[text] = TextShape(text)
	}
	return known[text]
}

func TestAMeterLearnsFromReportedUsage(t *testing.T) {
	english, chinese := strings.Repeat("The ferry left before dawn. ", 200), strings.Repeat("渡船离开了港口", 150)
	moreChinese := strings.Repeat("面包为什么会膨胀", 900)
	seen := []Sample{strange(english), strange(english, chinese)}
	for name, c := range map[string]struct {
		samples      []Sample
		next         Sample
		least, limit float64
	}{
		"nothing seen":          {nil, strange(english, chinese), 0.3, 1},
		"the same again":        {seen, seen[1], 0, 0.005},
		"a little more":         {seen, strange(english, chinese, "And then?"), 0, 0.01},
		"a card moved out":      {seen, strange(english), 0, 0.005},
		"much more of a script": {seen, strange(english, chinese, moreChinese), 0, 0.1},
		"samples that repeat":   {[]Sample{seen[1], seen[1], seen[1]}, seen[1], 0, 0.005},
	} {
		got := NewMeter(usualTokenizer, c.samples).Tokens(c.next.Items, 0)
		if miss := math.Abs(float64(got)/float64(c.next.Tokens) - 1); !(c.least <= miss && miss <= c.limit) {
			t.Errorf("%s: estimated %d of %d", name, got, c.next.Tokens)
		}
	}
}

func TestVolatile(t *testing.T) {
	for instructions, found := range map[string]string{
		"It is now 14:32.":                               "(14:32)",
		"Now: 2026-12-25T09:05:11Z":                      "(09:05:11)",
		"ts=1798174612032":                               "(1798174612032)",
		"Run 3f2b8c1e-9a4d-4e7f-b1c2-0d5e6f7a8b9c":       "random id (3f2b8c1e-",
		"Request req_8Kq2Zx91LmT4wB":                     "random id (8Kq2Zx91LmT4wB)",
		"Today is 2026-12-25. Use a 16:9 layout.":        "",
		"Prefer base64Encoding and internationalisation": "",
	} {
		if got := Volatile(instructions); (got == "") != (found == "") || !strings.Contains(got, found) {
			t.Errorf("%q: got %q", instructions, got)
		}
	}
}
