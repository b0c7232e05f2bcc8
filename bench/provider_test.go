//go:build unix

package bench

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"
)

const word = "so "

// provider answers at once in Anthropic's format: a read of another file at each step, then a last word. Unlike the
// tests' double it does not read what it is sent, since that time would be counted against both agents.
type provider struct {
	tool  string
	steps int
	// first numbers the first file. With words, each reply starts with that many events of text, and every event is flushed.
	first, words int
	// asked, if set, runs while the agent waits for each reply, which is time that is not counted.
	asked func()

	mu sync.Mutex
	// arrived is when each request had come whole, and answered when its reply had been sent.
	arrived, answered []time.Time
	sizes             []int64
}

func (p *provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost || r.URL.Path != "/v1/messages" {
		http.NotFound(w, r)
		return
	}
	size, _ := io.Copy(io.Discard, r.Body)
	p.mu.Lock()
	defer p.mu.Unlock()
	n := p.first + len(p.arrived)
	p.arrived, p.sizes = append(p.arrived, time.Now()), append(p.sizes, size)
	if p.asked != nil {
		p.asked()
	}

	block := fmt.Sprintf(`{"type":"tool_use","id":"toolu_%06d","name":%q,"input":{}}`, n, p.tool)
	delta := `{"type":"input_json_delta","partial_json":` + strconv.Quote(fmt.Sprintf(`{"path":%q}`, fileName(n))) + `}`
	reason := "tool_use"
	if n == p.steps {
		block, delta, reason = `{"type":"text","text":""}`, `{"type":"text_delta","text":"Done."}`, "end_turn"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	event := func(kind, fields string) {
		if fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, fields); p.words > 0 {
			_ = http.NewResponseController(w).Flush()
		}
	}
	event("message_start", fmt.Sprintf(`,"message":{"id":"msg_%d","type":"message","role":"assistant","model":%q,"content":[],"usage":{"input_tokens":%d,"output_tokens":1}}`, n, model, size/4))
	index := `,"index":0`
	if p.words > 0 {
		event("content_block_start", index+`,"content_block":{"type":"text","text":""}`)
		for range p.words {
			event("content_block_delta", index+`,"delta":{"type":"text_delta","text":"`+word+`"}`)
		}
		event("content_block_stop", index)
		index = `,"index":1`
	}
	event("content_block_start", index+`,"content_block":`+block)
	event("content_block_delta", index+`,"delta":`+delta)
	event("content_block_stop", index)
	event("message_delta", `,"delta":{"stop_reason":"`+reason+`"},"usage":{"output_tokens":20}`)
	event("message_stop", "")
	p.answered = append(p.answered, time.Now())
}

func fileName(n int) string { return fmt.Sprintf("src/file%04d.txt", n) }
