package bench

import (
	"testing"
	"time"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
)

var ordinaryMessage = engine.MessageSend{Content: new("A message of an ordinary length, with a question at its end?")}

// each reports the median time of a command and the bytes that it has sent to the page, which must not grow with the session.
func (l loaded) each(times int, cmd wire.Command, longest time.Duration, mostBytes int) {
	var took []time.Duration
	before := l.owner.read
	l.within(time.Duration(times)*longest, 150, func() {
		for range times {
			began := time.Now()
			l.do(cmd)
			took = append(took, time.Since(began))
		}
	})
	sent := (l.owner.read - before) / times
	l.b.ReportMetric(ms(percentile(took, 50)), "ms-each")
	if l.b.ReportMetric(float64(sent), "bytes-each"); sent > mostBytes {
		l.b.Errorf("each sent %d bytes; want at most %d", sent, mostBytes)
	}
}

func BenchmarkLoadOfAddingACard(b *testing.B) {
	atTwoSizes(b, 2000, func(b *testing.B, cards int) {
		l := load(b, nil)
		for range cards {
			l.do(ordinaryMessage)
		}
		l.each(100, ordinaryMessage, 20*time.Millisecond, 3000)
	})
}

func BenchmarkLoadOfARetry(b *testing.B) {
	atTwoSizes(b, 100, func(b *testing.B, takes int) {
		l := load(b, briefly)
		for range 400 {
			l.do(ordinaryMessage)
		}
		l.do(engine.StepExecute{})
		for range takes - 1 {
			l.do(engine.StepRetry{})
		}
		l.each(9, engine.StepRetry{}, 100*time.Millisecond, 9000)
	})
}
