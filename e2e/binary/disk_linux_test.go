package binary

import (
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/wire"
	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"

	"golang.org/x/sys/unix"
)

func TestWhenTheSystemRefusesWritesNothingIsLost(t *testing.T) {
	h := newHome(t)
	h.double.Queue(double.Reply{Text: "Kept answer", Hold: true})
	p := h.serve()
	limitFiles := func(size uint64) {
		rig.Must(t, unix.Prlimit(p.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
	}
	c := p.session("")
	c.Say("Question")
	running := c.Start(execute)
	h.double.WaitHeld(t)
	limitFiles(0)
	h.double.Release()
	c.WaitFor(func(s wire.State) bool { return s.Unsaved != "" })
	c.Refuse(fault.NotSaved, engine.SessionRename{Name: "refused"})

	limitFiles(unix.RLIM_INFINITY)
	c.Await(running)
	rig.Must(t, p.Process.Kill())
	rig.Equal(t, h.serve().session(c.State.SessionID).Context(), []string{"user: Question", "assistant: Kept answer"})
}
