package runner

import (
	_ "embed"
	"encoding/json"
	"os"
	"strconv"

	"glassbox/internal/base/clip"
	"glassbox/internal/feature/cell/qjs"
)

//go:embed js_world.js
var worldSource string

// installWorld gives the program the keyboard and the turtle.
func (s *script) installWorld(j job, replies <-chan []byte) {
	vm, read := s.vm, 0
	ask := vm.NewFunc("prompt", func(args qjs.Args) qjs.Value {
		s.out.send(report{Question: args.At(0).Text(MaxOutput)})
		s.clock.settle()
		line, note := qjs.Undefined, "prompt() finds that the input has ended"
		if read < len(j.Input) {
			line, note = vm.NewString(j.Input[read]), "prompt() reads "+strconv.Quote(clip.Bytes(j.Input[read], 160))
		} else if !j.Ended {
			at := s.position().Line
			s.tracer.atCall(EventEnd, "", at)
			s.out.exit(report{Error: &Failure{Kind: FailInput, Line: at}, Clock: s.clock.tape.readings})
		}
		if read < len(j.WaitsMs) {
			s.clock.ms, s.clock.reads = s.clock.ms+j.WaitsMs[read], 0
		}
		read++
		s.tracer.atCall(EventInput, note, s.position().Line)
		s.out.send(report{Read: true})
		return line
	})
	draw := vm.NewFunc("turtle", func(args qjs.Args) qjs.Value {
		call := turtleCall{Line: s.position().Line, Waits: vm.Truthy(args.At(1))}
		if json.Unmarshal([]byte(args.At(0).Text(MaxOutput)), &call.Call) != nil {
			return vm.ThrowTypeError("The turtle cannot use so large a value.")
		}
		if s.out.send(report{Turtle: &call}); !call.Waits {
			return qjs.Undefined
		}
		return vm.NewString(string(<-replies))
	})
	words, err := json.Marshal(j.Turtle)
	if err != nil {
		os.Exit(2)
	}
	if vm.Call(vm.Eval(worldSource, "built-in"), ask, draw, vm.NewString(string(words))).Thrown() {
		s.fail(FailCrash, vm.Catch())
	}
}

// atCall records a step inside a built-in, with what the program's innermost call last saw.
func (t *tracer) atCall(event TraceEvent, note string, line int) {
	if !t.recording() {
		return
	}
	t.record(func(step *TraceStep) {
		seen := t.globals
		for frame := range t.vm.Stack() {
			if call, ok := t.calls[frame.ID]; ok && call.function == frame.Function {
				seen = call
				break
			}
		}
		step.Event, step.Note, step.Line, step.Scopes = event, note, line, t.scopes(seen)
	})
}
