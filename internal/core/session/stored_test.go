package session

import (
	"encoding/json"
	"slices"
	"testing"
)

// A log may hold snapshots of one name, and flips without asLeft. Later events count places in the context that those left.
func TestAStoredLogKeepsItsMeaning(t *testing.T) {
	const log = `[
		{"seq":1,"type":"session.created","data":{"branchId":"b_1"}},
		{"seq":2,"type":"snapshot.created","data":{"id":"n_1","name":"twin"}},
		{"seq":3,"type":"step.started","data":{"kind":"model"}},
		{"seq":4,"type":"step.finished","data":{"status":"done","cards":[{"id":"c_1","type":"assistant","metadata":{"stepNumber":1,"take":1}}]}},
		{"seq":5,"type":"card.edited","data":{"card":{"id":"c_2","type":"assistant","metadata":{"stepNumber":1,"take":1,"editOf":"c_1"}}}},
		{"seq":6,"type":"snapshot.created","data":{"id":"n_2","name":"twin"}},
		{"seq":7,"type":"take.selected","data":{"take":1}},
		{"seq":8,"type":"snapshot.restored","data":{"id":"n_1"}},
		{"seq":9,"type":"snapshot.restored","data":{"id":"n_2"}}
	]`
	var rows []struct {
		Type string
		Data json.RawMessage
	}
	err, events := json.Unmarshal([]byte(log), &rows), make([]Event, 9)
	for i := 0; i < len(events) && err == nil; i++ {
		events[i].Seq = int64(i + 1)
		events[i].Body, err = CoreTypes().Decode(rows[i].Type, rows[i].Data)
	}
	if err != nil {
		t.Fatal(err)
	}
	for seq, want := range map[int][]string{7: {"c_1"}, 8: nil, 9: {"c_2"}} {
		s, err := Fold("s", events[:seq])
		if err != nil || !slices.Equal(s.Active.Context, want) {
			t.Errorf("after event %d the context is %v, want %v (error: %v)", seq, s.Active.Context, want, err)
		}
	}
}
