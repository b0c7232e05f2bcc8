package runner

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"runtime"
	"time"

	"glassbox/internal/agent/sandbox/confine"
)

// childArgument makes this program a JavaScript child.
const childArgument = "__cell"

// A child takes over here and not in main, so that every program that can
// start one, a test too, is able to be one, and so that it skips the start-up
// work of packages that it never uses. Init also runs on a locked thread, as confine wants.
func init() {
	if len(os.Args) == 2 && os.Args[1] == childArgument {
		serve()
	}
}

// launchSelf runs this program again, as a child.
func launchSelf(ctx context.Context, c *collector) error {
	// On Linux this name still works after the program's file has been upgraded.
	self := "/proc/self/exe"
	if runtime.GOOS != "linux" {
		var err error
		if self, err = os.Executable(); err != nil {
			return err
		}
	}
	argv := confine.Command(self, childArgument)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	// The second thread notices the parent's death while the first is busy.
	cmd.Env = []string{"GOMAXPROCS=2", "TZ=UTC"}
	cmd.Stdout, cmd.Stderr = c, &c.stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	go pump(ctx, stdin, c.feed)
	_ = cmd.Wait()
	return nil
}

// serve is the whole life of a child.
func serve() {
	out := &reporter{os.Stdout}
	// Go loads the time zone at its first use, which would come too late.
	time.Local = time.UTC
	if err := confine.Self(4 * MaxTime); err != nil {
		out.exit(report{Refusal: err.Error()})
	}
	in := bufio.NewReader(os.Stdin)
	var j job
	line, err := in.ReadBytes('\n')
	if err != nil || json.Unmarshal(line, &j) != nil {
		os.Exit(2)
	}
	replies := make(chan []byte, 1)
	go func() {
		for {
			reply, err := in.ReadBytes('\n')
			if err != nil {
				os.Exit(2)
			}
			replies <- reply
		}
	}()
	runJavaScript(j, out, replies)
}

type reporter struct{ w io.Writer }

// send returns the report's size.
func (r *reporter) send(message report) int {
	line, err := json.Marshal(message)
	if err == nil {
		_, err = r.w.Write(append(line, '\n'))
	}
	if err != nil {
		os.Exit(2)
	}
	return len(line) + 1
}

// exit sends the last report, and does not return.
func (r *reporter) exit(message report) {
	message.Done = true
	r.send(message)
	os.Exit(0)
}
