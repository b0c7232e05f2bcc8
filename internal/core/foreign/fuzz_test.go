package foreign_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"glassbox/internal/core/foreign"
	"glassbox/internal/core/session"
)

// survives wants the same bytes for no change, and a request for any other. It reads moves as changes, two bytes each.
func survives(t *testing.T, format foreign.Format, body string, moves []byte) {
	foreign.Detect([]byte(body))
	r, err := foreign.Read(format, []byte(body))
	if err != nil {
		return
	}
	c := unchanged(r)
	if out := mustRewrite(t, r, c); !bytes.Equal(out.Body, r.Body) || len(out.Repairs) > 0 {
		t.Fatalf("no change gave %v\n%s\nfor\n%s", out.Repairs, out.Body, body)
	}
	for move := range slices.Chunk(moves[:len(moves)/2*2], 2) {
		if len(c.Items) == 0 {
			break
		}
		switch at := int(move[1]) % len(c.Items); move[0] % 7 {
		case 0:
			drop(at)(&c)
		case 1:
			c.Items[0], c.Items[at] = c.Items[at], c.Items[0]
		case 2:
			edit(at, "Edited")(&c)
		case 3:
			c.Items[at].Part = -1
		case 4:
			c.Items = append(c.Items, c.Items[at])
		case 5:
			c.Instructions, c.Detach = c.Instructions[min(at, len(c.Instructions)):]+"\n\nMore", true
		default:
			c.Tools, c.Tuning = append(slices.Clip(c.Tools[:min(at, len(c.Tools))]), session.ToolDef{Name: "new"})[move[1]%2:], session.Tuning{Effort: "low"}
		}
	}
	out := mustRewrite(t, r, c)
	checkSpans(t, out)
	mustRead(t, r.Format, string(out.Body))
}

func FuzzRewrite(f *testing.F) {
	formats := []foreign.Format{foreign.Messages, foreign.Chat, foreign.Responses, foreign.Gemini}
	for i, format := range formats {
		for _, body := range samples {
			f.Add(byte(i), withPixel(body), []byte{0, 1, 1, 2, 2, 3, 3, 0, 4, 1})
		}
		f.Add(byte(i), withPixel(samples[format]), []byte{5, 0, 6, 0, 1, 5, 2, 4})
	}
	f.Add(byte(2), `{"input":"Hi","instructions":"","tools":[]}`, []byte{2, 0})
	f.Fuzz(func(t *testing.T, format byte, body string, moves []byte) {
		survives(t, formats[int(format)%len(formats)], body, moves)
	})
}

// Random bytes are seldom JSON, so this puts a value of each kind in every place.
func TestAnyValueMayStandAnywhere(t *testing.T) {
	for format, body := range samples {
		var visit func(key, value gjson.Result) bool
		visit = func(_, value gjson.Result) bool {
			for i, odd := range []string{"null", "1", `""`, `"x"`, "[ ]", "{ }", `["x",null]`, `[{}]`} {
				changed, n := body[:value.Index]+odd+body[value.Index+len(value.Raw):], byte(value.Index+i)
				survives(t, format, changed, []byte{n, n / 2, n / 7, n / 3, 2, n})
			}
			if value.Type == gjson.JSON {
				value.ForEach(visit)
			}
			return true
		}
		gjson.Parse(body).ForEach(visit)
	}
}
