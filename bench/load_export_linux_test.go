package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/plainjson"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/importer"
	"glassbox/internal/testkit/rig"
)

// roundTrip times the export of a session and the import of that. The copy must give the same request for the step.
func (l loaded) roundTrip(path string, step int, longest time.Duration, mostMB, mostExportMB float64) {
	var export []byte
	var copied wire.SessionRef
	l.within(longest, mostMB, func() {
		export = l.ask(http.MethodGet, path+"/export")
		rig.Must(l.b, json.Unmarshal(l.send(http.MethodPost, "/api/sessions/import", string(export)), &copied))
	})
	if l.b.ReportMetric(float64(len(export))/1e6, "export-MB"); float64(len(export))/1e6 > mostExportMB {
		l.b.Errorf("the export has %d bytes; want at most %.0f MB", len(export), mostExportMB)
	}
	request := fmt.Sprint("/steps/", step, "/request")
	own, other := l.ask(http.MethodGet, path+request), l.ask(http.MethodGet, "/api/sessions/"+copied.SessionID+request)
	rig.Equal(l.b, []bool{bytes.Contains(own, []byte(`"messages"`)), bytes.Equal(own, other)}, []bool{true, true})
}

// Ten pictures leave the context and come back that many times, with a step after each move.
func BenchmarkLoadOfPicturesMovedOutAndIn(b *testing.B) {
	atTwoSizes(b, 120, func(b *testing.B, times int) {
		l, random := load(b, briefly), rand.NewChaCha8([32]byte{})
		for range 10 {
			noise := image.NewGray(image.Rect(0, 0, 300, 300))
			_, _ = random.Read(noise.Pix)
			var file bytes.Buffer
			rig.Must(b, png.Encode(&file, noise))
			l.send(http.MethodPost, l.path+"/documents?name=noise.png", file.String())
		}
		l.do(ordinaryMessage)
		var state wire.State
		rig.Must(b, json.Unmarshal(l.ask(http.MethodGet, l.path), &state))
		for range times {
			for _, ids := range [][]string{state.ContextIDs[10:], state.ContextIDs} {
				l.do(engine.ContextUpdate{ContextIDs: ids})
				l.do(engine.StepExecute{})
			}
		}
		once := float64(len(l.ask(http.MethodGet, l.path+"/steps/3/request"))) / 1e6
		b.ReportMetric(once, "request-MB")
		l.roundTrip(l.path, 1+2*times, 30*time.Second, 200, 1.5*once)
	})
}

func BenchmarkLoadOfExportingManyTakes(b *testing.B) {
	atTwoSizes(b, 1000, func(b *testing.B, takes int) {
		l := load(b, briefly)
		l.do(ordinaryMessage)
		l.do(engine.StepExecute{})
		for range takes - 1 {
			l.do(engine.StepRetry{})
		}
		l.roundTrip(l.path, 2, 5*time.Second, 150, 3)
	})
}

func BenchmarkLoadOfExportingALongRecording(b *testing.B) {
	atTwoSizes(b, 10, func(b *testing.B, megabytes int) {
		l, file := load(b, nil), filepath.Join(b.TempDir(), "file.jsonl")
		steps := writeTranscript(b, file, megabytes<<20, 5000, 100_000)
		transcript, err := os.ReadFile(file)
		rig.Must(b, err)
		var made wire.SessionRef
		rig.Must(b, json.Unmarshal(l.send(http.MethodPost, "/api/sessions/import", string(transcript)), &made))
		b.ReportMetric(float64(steps), "steps")
		l.roundTrip("/api/sessions/"+made.SessionID, steps, 45*time.Second, 300, 3*float64(megabytes))
	})
}

// BenchmarkFullSession adds to a session until it takes no more, and imports its export for the same person.
func BenchmarkFullSession(b *testing.B) {
	const cards = 2000
	turned := &session.ContextChanged{Runs: []session.Run{{From: 1, Len: cards - 1}, {Len: 1}}}
	long := &session.InstructionsChanged{Instructions: strings.Repeat("The tide comes in. ", 5000)}
	for _, way := range []struct {
		name, owner string
		event       session.Body
	}{{"moves", rig.Owner, turned}, {"text", "a teacher", long}} {
		b.Run(way.name, func(b *testing.B) {
			e, ctx := rig.New(b, rig.Options{}).Engine, b.Context()
			opening := e.Blank(ctx, way.owner)
			for range cards {
				opening.First.Events = append(opening.First.Events, &session.CardAdded{Card: engine.NewCard(session.User, "Hello", session.Metadata{})})
			}
			s, err := e.CreateOpen(ctx, opening)
			rig.Must(b, err)
			defer s.Release()
			for n := 0; err == nil && n < 500; n++ {
				err = s.Record(ctx, engine.When{}, func(engine.View) (more engine.Effect, _ error) {
					for range 50 {
						more.Events = append(more.Events, way.event)
					}
					return more, nil
				})
			}
			rig.Equal(b, fault.Is(err, fault.TooLarge), true)
			var file bytes.Buffer
			export := s.Export()
			rig.Must(b, plainjson.Write(&file, export))
			b.ResetTimer()
			_, err = importer.Import(ctx, e, way.owner, importer.Bytes(file.Bytes()), nil)
			rig.Must(b, err)
			rig.Equal(b, file.Len() <= importer.MaxBytes, true)
			b.ReportMetric(float64(len(export.Events)), "events")
			b.ReportMetric(float64(file.Len())/1e6, "export-MB")
		})
	}
}
