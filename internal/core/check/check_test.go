package check

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
)

func TestWordsMatchWhole(t *testing.T) {
	// Each row is words, a text, and what is found in it.
	for _, row := range [][3]string{
		{"no", "Yes, I know it is", ""},
		{"no", "Not now. **No**, NO!", "No NO"},
		{"cat", "catch the concatenated cats", ""},
		{"can", "I can't, I can’t, I cannot", ""},
		{"café", "un CAFE\u0301, des cafés", "CAFE\u0301"},
		{"cafe", "un café", ""},
		{"straße", "STRASSE", "STRASSE"},
		{"да", "Когда? Да.", "Да"},
		{"Biscuit", "Biscuit’s bowl", "Biscuit"},
		{"eau", "de l’eau, un beau bateau", "eau"},
		{"no", "Answer:no", "no"},
		{"weather", "get_weather", ""},
		{"biscuit", "_Biscuit_, `biscuit`, **bis**cuit, bis\u00adcuit", "Biscuit biscuit bis**cuit bis\u00adcuit"},
		{"bis", "**bis**cuit", ""},
		{"**a** chickpea salad", "A **Chickpea**\n\tsalad", "A **Chickpea** salad"},
		{"it's 17", "it’s 17 °C", "it’s 17"},

		{"5", "3.5, -5, −5, –5, 5,000, 5.5, .5, 15, 5th, 5:30, 1/5, 5², 5½, 1e-5, -$5, 5\u00a0000, 10⁻⁵, v1.5.2", ""},
		{"5", "5. (5) $5 5% 10-5 F-5 ５ **5** wait...5 1/5/2026", "5 5 5 5 5 5 ５ 5 5 5"},
		{"5", "5 000, 5 250 000, 10^5, 5^-2, 5万", ""},
		{"5", "the top 5 100 times", "5"},
		{"五", "十五，五十，是五。", "五"},
		{"2", "[1,2,3], 1,2, 1,2,000", "2"},
		{"B|C", "B+, B-. C++ or C#, but B-movie and a+b", "B b"},
		{"istanbul", "İstanbul", "İstanbul"},
		{"5", "- 5 apples", "5"},
		{"-5", "10-5, x=-5, 是−5", "-5 −5"},
		{"52", "5² 5**2 5*2 5 * 2", ""},
		{"CO2", "CO₂", "CO₂"},
		{"9:02", "09:02, 9:02.", "9:02"},
		{"5,000", "5\u202f000", "5 000"},
		{"x > 5", "x < 5, x>5", "x>5"},
		{"2 * 3", "2 3, 2*3", "2*3"},
		{"B+", "B-, B+", "B+"},
		{"$5", "€5", ""},
		{"🐱", "🐶🐱", "🐱"},

		{"北京", "中国的首都是**北京**市。", "北京"},
		{"5", "答案是5，3个", "5"},
		{"コーヒー", "アイスコーヒーをください", "コーヒー"},
		{"แมว", "ฉันรักแมวมาก", "แมว"},
		{"서울", "수도는 서울입니다", "서울입니다"},

		{"leak*", "bleak, but it leaks. Leak!", "leaks Leak"},
		{"it leak*", "bit leaky; it leaked", "it leaked"},
		{"*leak*", "leaks, leak", "leak"},
		{"8|eight", "18, eighty, Eight", "Eight"},
		{`a \| b`, "a, b, a | b", "a | b"},
		{"a a b", "a a a b", "a a b"},
	} {
		var found []string
		for _, m := range (Check{Says: row[:1]}).Judge(Reply{Text: row[1]}).Matches {
			found = append(found, m.Text)
			if placed := strings.Join(strings.Fields(string([]rune(row[1])[m.Start:m.End])), " "); placed != m.Text {
				t.Errorf("%q in %q: %q is said to be where %q is", row[0], row[1], m.Text, placed)
			}
		}
		if got := strings.Join(found, " "); got != row[2] {
			t.Errorf("%q in %q: found %q, want %q", row[0], row[1], got, row[2])
		}
	}
}

func TestNothingMatchesInsideAWordOrNumber(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 0))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	run := func(alphabet string) string {
		letters, out := []rune(alphabet), make([]rune, 1+random.IntN(4))
		for i := range out {
			out[i] = letters[random.IntN(len(letters))]
		}
		return string(out)
	}
	for range 3000 {
		alphabet := pick("abnoé", "абвгд", "αβγδε", "كتبلم", "कमलनर")
		whole := run(alphabet) + run(alphabet)
		if random.IntN(2) == 0 {
			whole = pick("", "-") + run("0159") + pick("", ".", ",", ":", "/") + run("0159")
		}
		frame := pick("%s", "Try %s.", "(%s)", "**%s**", "_%s_", "“%s”, I think", "x = %s;", "答案是%s。", "1. %s\n")
		text, letters := NewText(fmt.Sprintf(frame, whole)), []rune(whole)
		if !text.Says(whole) {
			t.Fatalf("%q is not found in %q", whole, text.source)
		}
		from := random.IntN(len(letters))
		part := string(letters[from : from+1+random.IntN(len(letters)-from)])
		if part != whole && text.Says(part) && !NewText(fmt.Sprintf(frame, "")).Says(part) {
			t.Fatalf("%q is found in %q", part, text.source)
		}
	}
}

func TestEachPartOfACheck(t *testing.T) {
	reply := Reply{Text: "I refunded order A-17.\n", Calls: []Call{
		{"lookup", `{"amount":4999,"ids":[1,2,3],"note":"first\nS\u00e3o Paulo"}`},
		{"refund", `{"amount": 49.990, "id": 9007199254740993, "to": {"city": "Paris", "zip": "75001"}, "rush": false}`},
	}}
	// Each row is a check as a file holds it, how it is worded, and what is found or why it fails.
	for _, row := range [][3]string{
		{`says = ["refunded", "são paulo", "2"]`, "said “refunded” and said “são paulo” and said “2”", "refunded; São Paulo; 2"},
		{`says = ["sorry|apolog*"]`, "said “sorry” or “apolog…”", "The answer did not say “sorry” or “apolog…”."},
		{`omits = ["order"]`, "did not say “order”", "The answer still said “order”."},
		{`omits = ["sorry"]`, "did not say “sorry”", ""},
		{`matches = '[A-Z]-\d+\.$'`, `matched /[A-Z]-\d+\.$/`, "A-17."},
		{`matches = '^i refunded'`, "matched /^i refunded/", "The answer did not match /^i refunded/."},
		{`calls = "*"`, "asked for a tool", "lookup"},
		{`calls = "ref"`, "asked for ref", "The model did not ask for ref."},
		{`avoids = ["delete"]`, "did not ask for delete", ""},
		{`avoids = ["*"]`, "did not ask for a tool", "The model asked for lookup."},
		{"calls = 'refund'\nargs.amount = 49.99\nargs.rush = false", "asked for refund with amount = 49.99, rush = false", "refund; amount = 49.990; rush = false"},
		{"calls = 'refund'\nargs.amount = 4999", "asked for refund with amount = 4999", "The model asked for refund, but amount was 49.990, not 4999."},
		{"calls = 'refund'\nargs.amount = '49.990'", `asked for refund with amount = "49.990"`, `The model asked for refund, but amount was 49.990, not "49.990".`},
		{"calls = 'refund'\nargs.id = 9007199254740992", "asked for refund with id = 9007199254740992", "The model asked for refund, but id was 9007199254740993, not 9007199254740992."},
		{"calls = 'refund'\nargs.to.city = 'Paris'", `asked for refund with to = {"city":"Paris"}`, `refund; to = {"city":"Paris","zip":"75001"}`},
		{"calls = 'lookup'\nargs.ids = [1, 2]", "asked for lookup with ids = [1,2]", "The model asked for lookup, but ids was [1,2,3], not [1,2]."},
		{"calls = '*'\nargs.amount = 4999\nargs.rush = false", "asked for a tool with amount = 4999, rush = false", "The model asked for refund, but amount was 49.990, not 4999."},
		{"calls = 'lookup'\nargs.rush = false", "asked for lookup with rush = false", "The model asked for lookup, but gave no rush."},
		{"calls = 'refund'\nargsSay = ['paris']", "asked for refund with “paris”", "refund; Paris"},
		{"calls = 'refund'\nargsSay = ['order']", "asked for refund with “order”", "The model asked for refund, but not with “order”."},
	} {
		var written, sent Check
		if err := toml.Unmarshal([]byte(row[0]), &written); err != nil {
			t.Fatal(err)
		} else if err := json.Unmarshal(encode(written), &sent); err != nil {
			t.Fatal(err)
		}
		for _, c := range []Check{written, sent} {
			result, found := c.Judge(reply), []string{}
			for _, m := range result.Matches {
				found = append(found, m.Text)
			}
			got := result.Missed
			if result.Passed {
				got = strings.Join(found, "; ")
			}
			if diff := cmp.Diff([]any{row[1], row[2], nil}, []any{c.Did(), got, c.Validate()}); diff != "" {
				t.Errorf("%s:\n%s", row[0], diff)
			}
		}
	}
}

func TestACheckThatCannotBeReadOrPassedIsRefused(t *testing.T) {
	for written, want := range map[string]string{
		`says = ["8|"]`:                "empty part",
		`omits = [" "]`:                "empty part",
		`matches = "(a"`:               "missing closing )",
		`args.a = 1`:                   `needs "calls"`,
		"calls = 'a'\nargs.a = nan":    "JSON cannot hold",
		`avoids = [""]`:                "no name",
		"calls = 'a'\navoids = ['*']":  "no reply can do",
		"calls = 'a'\nargsSay = ['|']": "empty part",
	} {
		var c Check
		if err := toml.Unmarshal([]byte(written), &c); err != nil {
			t.Fatal(err)
		}
		if err := c.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", written, err, want)
		}
	}
}

func FuzzMatchesLieInTheReply(f *testing.F) {
	f.Add("5|leak*", "**5**² leaks\xff ＊ \u0301", `{"a":"\ud800",  "b":[1e999999999]}`)
	f.Fuzz(func(t *testing.T, words, text, args string) {
		c := Check{Says: []string{words}, Matches: words, Calls: AnyTool, Args: Values{"b": []any{1}}, ArgsSay: []string{words}}
		for _, m := range c.Judge(Reply{text, []Call{{"t", args}}}).Matches {
			if m.Start > m.End || m.End > len([]rune(text)) {
				t.Errorf("%+v lies outside the text", m)
			}
		}
	})
}

func BenchmarkAMegabyteOfReply(b *testing.B) {
	reply := Reply{Text: strings.Repeat("It’s **3.5** km to the café, 北京. ", 1<<20/42)}
	for b.Loop() {
		Check{Says: []string{"zebra"}}.Judge(reply)
	}
}
