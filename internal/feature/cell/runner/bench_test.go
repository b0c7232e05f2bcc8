package runner

import (
	"slices"
	"sync"
	"testing"
	"time"
)

// median reports the middle time of f, which a mean would hide behind a few slow starts.
func median(b *testing.B, f func()) {
	var times []time.Duration
	for b.Loop() {
		start := time.Now()
		f()
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
}

func tracedRun(b *testing.B, language Language, code string) func() {
	r := patient(b)
	if err := r.Check(Request{Language: language}); err != nil {
		b.Fatal(err)
	}
	return func() {
		if result, err := r.Run(b.Context(), Request{Language: language, Code: code, Trace: true}); err != nil || !result.Success || result.Trace == nil {
			b.Errorf("%+v, %v", result.Error, err)
		}
	}
}

func BenchmarkSmallTracedRun(b *testing.B) { median(b, tracedRun(b, JavaScript, smallProgram)) }

func BenchmarkThirtyAtOnce(b *testing.B) {
	one := tracedRun(b, JavaScript, smallProgram)
	median(b, func() {
		var all sync.WaitGroup
		for range 30 {
			all.Go(one)
		}
		all.Wait()
	})
}

func BenchmarkFullTrace(b *testing.B) {
	median(b, tracedRun(b, JavaScript, "const fib = (n) => n < 2 ? n : fib(n - 1) + fib(n - 2);\nconsole.log(fib(16));"))
}

func BenchmarkSmallPythonRun(b *testing.B) {
	median(b, tracedRun(b, Python, "def square(n):\n    return n * n\nprint([square(n) for n in range(3)])"))
}
