package clip

import (
	"strings"
	"testing"
)

func TestACutSplitsNoCharacterAndIsMarkedOnlyWhenSomethingWent(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Head("a日本", 7), "a日本"},
		{Head("a日本", 6), "a日"},
		{Head("🙂", 3), ""},
		{Head(strings.Repeat("\x80", 20), 10), strings.Repeat("\x80", 7)}, // paging through binary data must advance
		{Bytes("a日本", 7), "a日本"},
		{Bytes("a日本", 3), "a…"},
		{Chars("a日本", 3), "a日本"},
		{Chars("a日本", 2), "a日…"},
		{Line(" a\r\n\t日本 \n", 4), "a 日本"},
		{Line("a 日本", 3), "a 日…"},
		{Line("a"+strings.Repeat(" ", 5000)+"b", 3), "a b"},
		{OneLine("\x1ba\x00\n b\x07"), "a b"},
		{Tail("a日本", 3), "a日本"},
		{Tail("a日本", 2), "…日本"},
		{Line("a\xffb", 3), "a\ufffdb"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
