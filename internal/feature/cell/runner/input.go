package runner

import (
	"crypto/rand"
	"encoding/binary"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
)

// A program never waits for a person. When it asks for a line that it was not given, its process ends with FailInput.
// Once the line is typed it runs again from its start, with the same chance and the same readings of the clock, and so
// comes to the same question in the same state.

// The limits of what one run reads.
const (
	MaxLines = 1000
	MaxInput = 64 << 10
)

// maxReadings bounds Paused.Clock, which no run comes near.
const maxReadings = 100_000

// InputRead is a line that a program read.
type InputRead struct {
	// Text is the line, unless the input had Ended.
	Text  string `json:"text"`
	Ended bool   `json:"ended,omitempty"`
	// Output is how much had been printed, its question included, as in TraceStep.
	Output int `json:"output"`
	// Step is the step of the trace that read it, and is absent if none was recorded.
	Step int `json:"step,omitempty"`
}

// Paused is what it takes to bring a program back to the question at which it ended.
type Paused struct {
	Seed uint32 `json:"seed"`
	// StartMs is when it first ran, and AskedMs when it asked, in Unix milliseconds.
	StartMs int64 `json:"startMs"`
	AskedMs int64 `json:"askedMs"`
	// WaitsMs holds how long it waited for each line.
	WaitsMs []int64 `json:"waitsMs"`
	// Clock holds its readings, by turns a time in microseconds and how often that was read.
	Clock []int64 `json:"clock"`
}

// resumed gives what a request's child starts from, which for a new run is a new seed and the present.
func resumed(req Request) Paused {
	now := time.Now().UnixMilli()
	var seed [4]byte
	_, _ = rand.Read(seed[:]) // never fails
	p := Paused{Seed: binary.BigEndian.Uint32(seed[:]), StartMs: now}
	if req.From != nil {
		p = *req.From
		p.WaitsMs = append(slices.Clone(p.WaitsMs), max(0, now-p.AskedMs))
	}
	// One more than the lines, for the end of the input.
	p.WaitsMs = append(p.WaitsMs, make([]int64, max(0, len(req.Input)+1-len(p.WaitsMs)))...)
	p.Clock = append([]int64{}, p.Clock[:len(p.Clock)&^1]...)
	return p
}

func checkInput(lines []string) error {
	size := 0
	for _, line := range lines {
		if size += len(line); strings.ContainsAny(line, "\r\n") {
			return fault.New(fault.BadRequest, "A line of input cannot hold a line break. Give each line by itself.")
		}
	}
	if len(lines) > MaxLines || size > MaxInput {
		return fault.New(fault.TooLarge, "A run reads at most %d lines of input, and %d KiB in all. Type less, or run it again from the start.", MaxLines, MaxInput>>10)
	}
	return nil
}

// asksFor finds a program that may ask. Only its clock is recorded, since that makes a much-read clock coarser.
var asksFor = lazy.Regexp(`input|stdin|getpass|prompt|confirm`)

var address = lazy.Regexp(`0x[0-9a-f]+`)

// GoesOn reports whether a resumed run printed again what it had before, but for the addresses that Python gives its objects.
func (r Result) GoesOn(before string) bool {
	return strings.HasPrefix(address().ReplaceAllString(r.Output, "0x"), address().ReplaceAllString(before, "0x"))
}

// Transcript is the output as a terminal would show it, with each typed line in its place.
func (r Result) Transcript() string {
	var all strings.Builder
	units, from := utf16.Encode([]rune(r.Output)), 0
	for _, read := range r.Reads {
		to := min(max(from, read.Output), len(units))
		all.WriteString(string(utf16.Decode(units[from:to])) + read.Text + "\n")
		from = to
	}
	return all.String() + string(utf16.Decode(units[from:]))
}

// tape gives a resumed program the readings of the clock that it had before, and records the new ones.
// python_input.py has the same for Python.
type tape struct {
	readings []int64
	// at is the reading to give next, which has been given used times. It is past the last once all have.
	at   int
	used int64
}

func (t *tape) read(now int64) int64 {
	if t.at < len(t.readings) {
		value := t.readings[t.at]
		if t.used++; t.used >= t.readings[t.at+1] {
			t.at, t.used = t.at+2, 0
		}
		return value
	}
	// After each thousand readings the clock ticks a millisecond more coarsely, so that a busy loop fills no memory.
	if n := len(t.readings); n > 0 && now-t.readings[n-2] <= int64(n/2000*1000) {
		t.readings[n-1]++
	} else {
		t.readings, t.at = append(t.readings, now, 1), n+2
	}
	return t.readings[len(t.readings)-2]
}
