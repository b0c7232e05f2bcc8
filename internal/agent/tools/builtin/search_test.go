package builtin

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
)

func document(name, content string) session.Card {
	return session.Card{Type: session.Document, Content: content, Metadata: session.Metadata{FileName: name}}
}

func TestSearch(t *testing.T) {
	filler := strings.Repeat("The pond is what the class is here to see. ", 17) + "\n\n"
	library := []session.Card{
		document("pond.md", strings.Repeat(filler, 6)+"Newts hibernate under logs by the pond. "+filler),
		document("menu.txt", "The Café sells berries in boxes."),
		document("ja.txt", "学校の池には蛙が住んでいます。コーヒーはありません。"),
		document("zh.txt", "图书馆每天早上八点开门。"),
		document("ko.txt", "개구리는 연못에 산다."),
	}
	for query, want := range map[string]string{
		"Where is the pond newt hibernating?": "[pond.md, line 13]\nNewts hibernate",
		"pond":                                "The best 4 of 7 matching passages:",
		"CAFE":                                "[menu.txt, line 1]\nThe Café sells berries in boxes.",
		"berry":                               "[menu.txt",
		"box":                                 "[menu.txt",
		"蛙はどこ":                                "[ja.txt",
		"ｺｰﾋｰ":                                "[ja.txt",
		"图书馆几点开门":                             "[zh.txt",
		"개구리":                                 "[ko.txt",
		"what is the volcano":                 `No passage matches "what is the volcano" in pond.md, menu.txt`,
		"火山は":                                 "No passage matches",
	} {
		got, err := call(t, "", "search_documents", tool.Call{Args: fmt.Appendf(nil, `{"query":%q}`, query), Documents: library})
		if i := strings.Index(got, want); i < 0 || strings.Contains(got[:i], "[") {
			t.Errorf("%s gave %.150q, %v; want first %q", query, got, err, want)
		}
	}
	_, err := search(t.Context(), "?!", library)
	wantError(t, "?!", err, "no words")
	if got, _ := search(t.Context(), "pond", nil); !strings.Contains(got, "no documents") {
		t.Errorf("without documents: %q", got)
	}
}

func TestSearchCutsAnUnbrokenLineBetweenCharacters(t *testing.T) {
	long := strings.Repeat("水", 5000)
	got, err := search(t.Context(), "青蛙", []session.Card{document("a.txt", long+"青蛙"+long)})
	if !strings.Contains(got, "青蛙") || !utf8.ValidString(got) || len(got) > 2*passageBytes {
		t.Errorf("got %d bytes, %v: %.80q", len(got), err, got)
	}
}
