//go:build unix

package coder_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/feature/coder"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// The person saves between turns, between calls, during commands and beside jobs, and undoes and redoes with and without force.
// Each version that they saved and did not replace themselves must then come back by undo and redo alone.
func TestNoVersionThatThePersonSavedIsBeyondRecovery(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := &walk{job: start(t, coder.Launch{NoVerify: true}), random: rand.New(rand.NewPCG(seed, 15)), saved: map[string]bool{}}
			w.put(".gitignore", "*.env\n")
			for _, name := range []string{"reached", "go"} {
				rig.Must(t, syscall.Mkfifo(filepath.Join(w.dir, name), 0o600))
			}
			for _, name := range walkFiles {
				w.save(name)
			}
			for range 14 {
				w.move()
			}
			w.recoverAll()
			for version := range w.saved {
				t.Errorf("%q is beyond recovery after:\n%s", version, strings.Join(w.log, "\n"))
			}
		})
	}
}

var walkFiles = []string{"a", "b", "c", "d.env"}

type walk struct {
	*job
	random *rand.Rand
	log    []string
	// saved are the person's versions that are still owed.
	saved map[string]bool
}

func (w *walk) say(format string, args ...any) string {
	w.log = append(w.log, fmt.Sprintf(format, args...))
	return fmt.Sprint("v", len(w.log))
}

func (w *walk) save(name string) {
	version := "mine " + w.say("the person saves %s", name)
	delete(w.saved, w.file(name))
	w.put(name, version)
	w.saved[version] = true
}

// A script says through one pipe that it has come to a point, and waits at the other.
const pause = "echo >reached; cat go; "

func (w *walk) reached() {
	_, err := os.ReadFile(filepath.Join(w.dir, "reached"))
	rig.Must(w.t, err)
}

func (w *walk) release() { w.put("go", "") }

func (w *walk) move() {
	order := w.random.Perm(len(walkFiles))
	one, other := walkFiles[order[0]], walkFiles[order[1]]
	script := func(name string) string {
		version := w.say("the agent changes %s", name)
		return []string{"rm -f " + name, "printf " + version + " >" + name, `f=` + name + `; printf ` + version + ` >"$f"`}[w.random.IntN(3)]
	}
	switch w.random.IntN(10) {
	case 0:
		w.save(one)
	case 1:
		w.task(write(one, w.say("the agent writes %s", one)), bash(script(other)))
	case 2: // during a command, and then perhaps under the next
		id := w.begin(bash(pause+script(one)), bash(script(walkFiles[order[1+w.random.IntN(2)]])))
		w.reached()
		w.save(other)
		w.release()
		w.Await(id)
	case 3: // between two calls
		id := w.begin(bash(script(one)), double.Reply{Calls: bash(script(one)).Calls, Hold: true})
		w.Double.WaitHeld(w.t)
		w.save(one)
		w.Double.Release()
		w.Await(id)
	case 4: // beside a job that outlives its turn
		w.task(calls(call("bash", "command", pause+script(one)+"; echo >reached; sleep 600", "background", true)))
		w.reached()
		w.save(other)
		w.release()
		w.reached()
	case 5: // at a question between two calls of one step
		id := w.begin(calls(bash(script(one)).Calls[0], call("bash", "command", "rm -rf none; "+script(one))))
		asked := w.question()
		w.save(one)
		w.Do(engine.ToolAnswer{CallID: asked.CardID, Approve: new(true)})
		w.Await(id)
	case 6, 7, 8:
		w.undo()
	default:
		w.say("redo")
		w.try(coder.Redo{}, fault.BadRequest)
	}
}

// try reports whether a command was carried out. It may be refused only with the given code.
func (w *walk) try(cmd wire.Command, refusal fault.Code) bool {
	w.t.Helper()
	err := w.Session.Do(w.t.Context(), cmd, func() {})
	if err != nil && !fault.Is(err, refusal) {
		w.t.Fatalf("%v after:\n%s", err, strings.Join(w.log, "\n"))
	}
	return err == nil
}

func (w *walk) state() wire.State {
	state, err := w.Session.State("")
	rig.Must(w.t, err)
	return state
}

func (w *walk) contents() (all []string) {
	for _, name := range walkFiles {
		all = append(all, w.file(name))
	}
	return all
}

// undo also holds that only listed files change, and that none is overwritten as the agent's for certain if it is the person's.
func (w *walk) undo() {
	steps := len(w.state().Steps)
	if steps == 0 {
		return
	}
	cmd := coder.Undo{Force: w.random.IntN(2) == 0, FromStep: new(w.random.IntN(steps))}
	list, err := w.coder.PreviewUndo(w.t.Context(), w.Session, cmd.FromStep)
	rig.Must(w.t, err)
	if len(list.Files) > 0 && w.random.IntN(3) == 0 {
		cmd.Keep = []string{list.Files[0].Path}
	}
	w.say("undo to %d, force %v, keeping %v", *cmd.FromStep, cmd.Force, cmd.Keep)
	before := w.contents()
	done := w.try(cmd, fault.EditedSince)
	for i, name := range walkFiles {
		at := slices.IndexFunc(list.Files, func(f coder.FileChange) bool { return f.Path == name })
		if w.file(name) != before[i] && (!done || at < 0 || slices.Contains(cmd.Keep, name) || w.saved[before[i]] && list.Files[at].Doubt == "") {
			w.t.Fatalf("%s was %q, and changed against the list %+v, after:\n%s", name, before[i], list.Files, strings.Join(w.log, "\n"))
		}
	}
}

// recoverAll redoes all that was undone, and then goes back to each step of each branch.
func (w *walk) recoverAll() {
	look := func() {
		entries, err := os.ReadDir(w.dir)
		rig.Must(w.t, err)
		for _, e := range entries {
			if e.Type().IsRegular() {
				delete(w.saved, w.file(e.Name()))
			}
		}
	}
	for look(); w.try(coder.Redo{}, fault.BadRequest); {
		look()
	}
	for _, branch := range w.state().Branches {
		w.try(engine.BranchSwitch{BranchID: branch.ID}, "")
		for step := range len(w.state().Steps) {
			if len(w.saved) > 0 {
				w.try(coder.Undo{Force: true, FromStep: &step}, "")
				look()
				w.try(coder.Redo{}, "")
			}
		}
	}
}
