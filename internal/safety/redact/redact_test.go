package redact

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"
)

func free(texts ...string) []Field {
	fields := make([]Field, len(texts))
	for i, text := range texts {
		fields[i] = Field{Name: fmt.Sprint(i), Text: text}
	}
	return fields
}

func TestFindingsSayWhatWentAndWhere(t *testing.T) {
	got := Record(free("Ça va? I’m Zoë, call me on ０７７００ ９００１２３.", "Hi Zoe"), Options{})
	want := []Finding{
		{Field: "0", Kind: Name, Text: "Zoë", Start: 14, End: 18, At: 14, Keepable: true},
		{Field: "0", Kind: Phone, Text: "０７７００ ９００１２３", Start: 31, End: 65, At: 33},
		{Field: "1", Kind: Name, Text: "Zoe", Start: 3, End: 6, At: 3, Keepable: true},
	}
	if !slices.Equal(got.Findings, want) {
		t.Errorf("got %+v", got.Findings)
	}
}

func TestOptions(t *testing.T) {
	for name, c := range map[string]struct {
		options    Options
		text, want string
	}{
		"a kept guess stays and does not spread": {Options{Keep: []string{"flicka"}}, "I read my friend Flicka. Flicka is a horse.", "I read my friend Flicka. Flicka is a horse."},
		"a school can be kept":                   {Options{Keep: []string{"Eton College"}}, "I went to Eton College on a trip", "I went to Eton College on a trip"},
		"keeping a part keeps no full name":      {Options{Keep: []string{"Ana"}}, "My name is Ana Ruiz.", "My name is [name]."},
		"contact details cannot be kept":         {Options{Keep: []string{"a@example.com", "415-555-0132", "123-45-6789"}}, "a@example.com, 415-555-0132, 123-45-6789", "[email], [phone], [id]"},
		"a kept name opens no email":             {Options{Keep: []string{"ana"}}, "my name is ana@example.com", "my name is [email]"},
		"hiding takes whole words in any case":   {Options{Hide: []string{"Léeds"}}, "LEEDS, leeds's river, leedsy", "[hidden], [hidden]'s river, leedsy"},
		"hiding crosses a line break":            {Options{Hide: []string{"red house"}}, "the red\r\nhouse", "the [hidden]"},
		"hidden phrases may overlap":             {Options{Hide: []string{"a b c d", "b c", "c e"}}, "a b c e", "a [hidden]"},
		"hiding outranks keeping":                {Options{Hide: []string{"Ana"}, Keep: []string{"Ana"}}, "I'm Ana", "I'm [hidden]"},
		"hiding spares placeholders":             {Options{Hide: []string{"name", "hidden", "[", "[email]"}}, "[name] [email] name", "[name] [email] [hidden]"},
		"hiding reads round a placeholder":       {Options{Hide: []string{"twin [name] limps"}}, "a twin [name] limps.", "a [hidden] [name] [hidden]."},
		"hiding reaches a joined-up word":        {Options{Hide: []string{"Whitlock"}}, "a whitlock99 or jwhitlock", "a [hidden] or [hidden]"},
		"a long phrase is hidden whole":          {Options{Hide: []string{strings.Repeat("a b c ", 50) + "d"}}, "so " + strings.Repeat("a b c ", 50) + "d e", "so [hidden] e"},
		"hiding works in Chinese":                {Options{Hide: []string{"朝阳"}}, "我家在朝阳区", "我家在[hidden]区"},
		"blank options do nothing":               {Options{Hide: []string{"", " ", "\u200b"}, Keep: []string{""}}, "I'm Ana ok", "I'm [name] ok"},
	} {
		if got := Record(free(c.text), c.options).Texts[0]; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestASchoolAfterANameGoesWithIt(t *testing.T) {
	for text, want := range map[string]string{
		"I am Maya Patel from Oakwood School.":             "I am [name] from [school].",
		"My name is Sam, at Green Valley Academy":          "My name is [name], at [school]",
		"I asked Mrs Okafor of Hillcrest High School.":     "I asked Mrs [name] of [school].",
		"I am Maya Patel from Brazil.":                     "I am [name] from Brazil.",
		"I asked my friend Priya at school.":               "I asked my friend [name] at school.",
		"Jane Goodall from Cambridge University wrote it.": "Jane Goodall from Cambridge University wrote it.",
	} {
		if got := Record(free(text), Options{}).Texts[0]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAHomeworkHeadingLosesItsName(t *testing.T) {
	for text, want := range map[string]string{
		"Why do cats purr? - by Chloe Adams, Class 7B": "Why do cats purr? - by [name], Class 7B",
		"Tom Okafor (Year 8)\nWhy is the sea salty?":   "[name] (Year 8)\nWhy is the sea salty?",
		"Priya - grade 6":                    "[name] - grade 6",
		"Hurricane Maria, class 5 winds hit": "Hurricane Maria, class 5 winds hit",
		"Science Today, Grade 7":             "Science Today, Grade 7",
	} {
		if got := Record(free(text), Options{}).Texts[0]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestACaughtNameLeavesTheSameWordInStoredWork(t *testing.T) {
	memory := NewMemory([]byte("key"), nil)
	memory.Learn(Record(free("my sister Rose and my nan May helped", "my friend June, my brother Christian and my cousin Paris"), Options{}))
	for _, line := range []string{
		"The river rose in May.", "It rained from March to May.", "The wettest was June.", "We went last May and I saw it.", "It floods between May and June.",
		"The rose may die.", "They danced on May Day.", "Rome became Christian.", "It was acted at the Rose in London.", "It was signed in Paris.",
		"I went with {name:May}.", "{name:May} measured it.", "It is in {name:May}'s bag.", "I like {name:Rose}.", "I gave it to {name:Paris}.",
	} {
		e := parseExample(line)
		e.fields[0].CuesOnly = true
		if got := Record(e.fields, Options{Memory: memory}).Texts; !slices.Equal(got, e.wanted()) {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

func TestAStudiedFullNameOutranksAnEarlierGuessButNoCue(t *testing.T) {
	for earlier, want := range map[string]string{"Why did Anne ": "Anne was queen.", "my friend Anne": "[name] was queen."} {
		memory := NewMemory([]byte("key"), nil)
		memory.Learn(Record(free(earlier), Options{}))
		if got := Record(free("Why did Anne Boleyn die?", "Anne was queen."), Options{Memory: memory}).Texts[1]; got != want {
			t.Errorf("after %q: got %q", earlier, got)
		}
	}
}

func TestHidingReachesEveryRole(t *testing.T) {
	fields := []Field{{Name: "t", Role: SourceTitle, Text: "Ruiz family"}, {Name: "a", Role: SourceAuthor, Text: "A. Ruiz"}, {Name: "u", Role: SourceURL, Text: "https://example.org/ruiz/1"}}
	want := []string{"[hidden] family", "A. [hidden]", "https://example.org/[hidden]/1"}
	if got := Record(fields, Options{Hide: []string{"ruiz"}}).Texts; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestLaterTextsLoseTheRecordsNamesAndTeachItNothing(t *testing.T) {
	result := Record(free("my name is marie"), Options{Hide: []string{"Leeds"}})
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			got, found := result.Later(Field{Text: "Marie, did Marie Curie see Leeds? Ask my friend Tom."})
			if got != "[name], did Marie Curie see [hidden]? Ask my friend [name]." || len(found) != 3 {
				t.Errorf("got %q, %+v", got, found)
			}
		})
	}
	wg.Wait()
	if got, _ := result.Later(Field{Text: "Tom", CuesOnly: true}); got != "Tom" {
		t.Errorf("got %q", got)
	}
	if got, _ := (Result{}).Later(Field{Text: "a@example.com"}); got != "[email]" {
		t.Errorf("the zero Result gave %q", got)
	}
}

func TestAPrivateKeyGoesWhole(t *testing.T) {
	marker := func(word string) string { return "-----" + word + " RSA PRIVATE KEY-----" }
	text := "see " + marker("BEGIN") + "\nbWFkZSB1cA+/\nZm9y==\n" + marker("END") + " ok"
	if got := Record(free(text), Options{}).Texts[0]; got != "see [secret] ok" {
		t.Errorf("got %q", got)
	}
}

// check holds what must be true of any record.
func check(t *testing.T, fields []Field, options Options) {
	result := Record(fields, options)
	again := slices.Clone(fields)
	for i, field := range fields {
		restored, end := result.Texts[i], len(field.Text)
		for _, f := range slices.Backward(result.Findings) {
			if f.Field != field.Name {
				continue
			}
			if f.Start >= f.End || f.End > end || field.Text[f.Start:f.End] != f.Text || f.Keepable != (f.Kind == Name || f.Kind == School) {
				t.Fatalf("%q: bad finding %+v", field.Text, f)
			}
			rest, ok := strings.CutPrefix(restored[f.At:], f.Kind.Placeholder())
			if !ok {
				t.Fatalf("%q: no placeholder for %+v", field.Text, f)
			}
			restored, end = restored[:f.At]+f.Text+rest, f.Start
		}
		if restored != field.Text {
			t.Fatalf("the findings restore %q as %q", field.Text, restored)
		}
		if utf8.ValidString(field.Text) && !utf8.ValidString(result.Texts[i]) {
			t.Fatalf("%q was cut inside a character", field.Text)
		}
		again[i].Text = result.Texts[i]
	}
	if second := Record(again, options); len(second.Findings) > 0 {
		t.Fatalf("redacting twice turned %q into %q", result.Texts, second.Texts)
	}
}

func FuzzRecord(f *testing.F) {
	for i, e := range readExamples(f, "development") {
		last := e.fields[len(e.fields)-1]
		f.Add(e.fields[0].Text, last.Text, uint8(i), "the", "sam")
	}
	f.Add("my name is \xff\x00ﬁ [name", "㍿…\u0301", uint8(0), "f", "")
	f.Fuzz(func(t *testing.T, first, second string, role uint8, hide, keep string) {
		check(t, []Field{{Name: "a", Role: FreeText, Text: first}, {Name: "b", Role: Role(role % 4), Text: second}}, Options{Hide: []string{hide}, Keep: []string{keep}})
	})
}

// Cutting sentences and joining the halves puts cues at the ends of texts and
// beside details that they do not expect.
func TestSplicedSentencesKeepTheInvariants(t *testing.T) {
	examples := readExamples(t, "development")
	for i, e := range examples {
		head, tail := e.fields[0].Text, examples[(i*7+3)%len(examples)].fields[0].Text
		for cut := i % 5; cut < len(head); cut += 5 {
			check(t, []Field{{Name: "a", Role: FreeText, Text: head[:cut]}, {Name: "b", Role: Role(cut % 4), Text: head[:cut] + tail[cut%len(tail):]}}, Options{})
		}
	}
}

func TestAFieldThatNeverSettlesIsHiddenWhole(t *testing.T) {
	// Each removal makes the next "x" follow a placeholder.
	options := Options{Hide: []string{"[hidden] x", "go"}}
	fields := free("go"+strings.Repeat(" x", 50), "fine")
	if got := Record(fields, options).Texts; !slices.Equal(got, []string{"[hidden]", "fine"}) {
		t.Errorf("got %q", got)
	}
	check(t, fields, options)
}

// BenchmarkRecord runs each text at two sizes: equal MB/s means linear time.
func BenchmarkRecord(b *testing.B) {
	var sentences strings.Builder
	for _, e := range readExamples(b, "development") {
		sentences.WriteString(e.fields[0].Text + "\n")
	}
	for _, c := range []struct{ name, unit string }{
		{"prose", "Bees visit about 2,000 flowers a day, and I want to know why their numbers fell after 2006. "},
		{"details", sentences.String()},
		{"cues", "my friend "}, {"names", "im sam "}, {"digits", "1 "}, {"dots", "a."},
		{"ats", "a@"}, {"spelt", "x at y dot com "}, {"keys", "sk-"}, {"word", "a"}, {"han", "我叫"},
	} {
		for _, size := range []int{1 << 16, 1 << 20} {
			fields := free(strings.Repeat(c.unit, size/len(c.unit)))
			b.Run(fmt.Sprintf("%s/%dKiB", c.name, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(fields[0].Text)))
				for b.Loop() {
					Record(fields, Options{})
				}
			})
		}
	}
}
