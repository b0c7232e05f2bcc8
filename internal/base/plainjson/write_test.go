package plainjson

import (
	"encoding/json"
	"strings"
	"testing"
)

type pieces struct {
	strings.Builder
	longest int
}

func (p *pieces) Write(data []byte) (int, error) {
	p.longest = max(p.longest, len(data))
	return p.Builder.Write(data)
}

func TestWriteGivesWhatMarshalDoesInPieces(t *testing.T) {
	type inner struct {
		Items []int `json:"inner"`
	}
	type outer struct {
		Before string   `json:"before"`
		Items  []string `json:"items,omitempty"`
		inner
		Nested [][]inner       `json:"nested"`
		Raw    json.RawMessage `json:"raw"`
		Hidden []int           `json:"-"`
		File   []byte          `json:"file"`
	}
	long := strings.Repeat("<é>", 10_000)
	full := outer{`"items":[`, []string{long, long, long, ""}, inner{[]int{1, 2}}, [][]inner{{{}, {}}, nil, {}}, json.RawMessage(`[1,2]`), []int{1, 2}, []byte("ab")}
	for _, v := range []any{full, outer{}, nil, []int{1}, "text"} {
		var got pieces
		want, _ := Marshal(v)
		if err := Write(&got, v); err != nil || got.String() != string(want)+"\n" || got.longest > len(long)+2 {
			t.Errorf("wrote %.200s (%v) in pieces of %d, want %.200s", got.String(), err, got.longest, want)
		}
	}
}
