package lesson

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"glassbox/internal/core/foreign"
	"glassbox/internal/core/model"
	"glassbox/internal/llm/recorded"
	"glassbox/internal/testkit/rig"
)

var (
	recordFrom = flag.String("record", "", "the address of the llama.cpp server to record the tapes from, with its /v1")
	recordAs   = flag.String("model", "", "the name of that server's model")
	recordOnly = flag.String("lessons", "", "the ids of the lessons to record, with commas between, if not all")
)

const tapesFolder = "../../llm/recorded/tapes"

// reel is one lesson's tape, as its file has it.
type reel struct {
	path  string
	calls []recorded.Call
	// asked holds the requests that the plan has come to.
	asked map[string]bool
}

func openReel(t *testing.T, f *file) *reel {
	r := &reel{path: filepath.Join(tapesFolder, f.ID+recorded.Suffix), asked: map[string]bool{}}
	data, err := os.ReadFile(r.path)
	if !errors.Is(err, fs.ErrNotExist) {
		rig.Must(t, err)
		r.calls, err = recorded.Read(data)
		rig.Must(t, err)
	}
	return r
}

func (r *reel) find(body []byte) *recorded.Call {
	r.asked[string(body)] = true
	i := slices.IndexFunc(r.calls, func(c recorded.Call) bool { return c.Request == string(body) })
	if i < 0 {
		i, r.calls = len(r.calls), append(r.calls, recorded.Call{Request: string(body)})
	}
	return &r.calls[i]
}

func (r *reel) save(t *testing.T) {
	var data bytes.Buffer
	zipped, err := gzip.NewWriterLevel(&data, gzip.BestCompression)
	rig.Must(t, err)
	rig.Must(t, errors.Join(json.NewEncoder(zipped).Encode(r.calls), zipped.Close()))
	// The build embeds no file whose name starts with a dot.
	part := filepath.Join(tapesFolder, "."+filepath.Base(r.path))
	rig.Must(t, os.WriteFile(part, data.Bytes(), 0o644))
	rig.Must(t, os.Rename(part, r.path))
}

func taped(t *testing.T) []*file {
	all, err := builtIn()
	rig.Must(t, err)
	return slices.DeleteFunc(slices.Clone(all), func(f *file) bool { return f.Level > lastTaped || len(f.Cards) == 0 })
}

// TestRecordTapes is make tapes. It keeps every answer as it comes, and asks only for those that a tape lacks, so it can be stopped and run again.
func TestRecordTapes(t *testing.T) {
	if *recordFrom == "" {
		t.Skip("make tapes runs it")
	}
	d, live := newDesk(t), recorded.Live(*recordAs, *recordFrom)
	if live.Info().Name != recorded.Name() {
		old, err := filepath.Glob(filepath.Join(tapesFolder, "*"+recorded.Suffix))
		rig.Must(t, err)
		for _, path := range old {
			rig.Must(t, os.Remove(path))
		}
		rig.Must(t, os.WriteFile(filepath.Join(tapesFolder, "model.txt"), []byte(*recordAs+"\n"), 0o644))
	}
	var plans []*plan
	var reels []*reel
	for _, f := range taped(t) {
		if *recordOnly != "" && !slices.Contains(strings.Split(*recordOnly, ","), f.ID) {
			continue
		}
		r := openReel(t, f)
		reels, plans = append(reels, r), append(plans, d.plan(f, live, func(request model.Rendered, n int) []json.RawMessage {
			call := r.find(request.Body)
			for len(call.Takes) < n {
				call.Takes = append(call.Takes, recordTake(t, live, request))
				r.save(t)
			}
			return call.Takes
		}))
	}
	for _, round := range rounds {
		for _, p := range plans {
			round(p)
		}
	}
	for _, r := range reels {
		r.calls = slices.DeleteFunc(r.calls, func(c recorded.Call) bool { return !r.asked[c.Request] })
		r.save(t)
	}
}

func recordTake(t *testing.T, live model.Model, request model.Rendered) json.RawMessage {
	var stream, said strings.Builder
	_, err := live.Stream(t.Context(), request, func(d model.Delta) {
		if d.Kind == model.DeltaRaw {
			fmt.Fprintf(&stream, "data: %s\n\n", d.Text)
		} else {
			said.WriteString(d.Text)
		}
	})
	rig.Must(t, err)
	reply, err := foreign.ReadReply(foreign.Chat, []byte(stream.String()))
	rig.Must(t, err)
	// The server's timings say nothing of the model, and would be half of a tape.
	var fields map[string]json.RawMessage
	rig.Must(t, json.Unmarshal(reply.Body, &fields))
	delete(fields, "timings")
	body, err := json.Marshal(fields)
	rig.Must(t, err)
	t.Logf("%q", said.String())
	return body
}
