package runner

import (
	"encoding/json"
	"errors"
	"time"

	"glassbox/internal/base/clip"
	"glassbox/internal/feature/cell/turtle"
)

// read notes that the program took its next line. The parent knows the lines, so a child cannot make one up.
func (c *collector) read() {
	read := InputRead{Output: c.units}
	if n := len(c.reads); n < len(c.input) {
		read.Text = c.input[n]
	} else if read.Ended = true; n > len(c.input) {
		return
	}
	if n := len(c.trace.Steps); c.trace.Cut == "" && n > 0 && c.trace.Steps[n-1].Event == EventInput {
		read.Step = n
	}
	c.reads, c.question = append(c.reads, read), ""
}

// pause keeps what a program that has ended at a question needs to come back to it.
func (c *collector) pause(clock []int64) bool {
	c.from.AskedMs, c.from.Clock = time.Now().UnixMilli(), clock
	c.from.WaitsMs = c.from.WaitsMs[:len(c.input)]
	return len(clock) <= 2*maxReadings && len(c.reads) == len(c.input)
}

// draw makes a turtle's call. A mistake that the program is not waiting to hear of ends it.
func (c *collector) draw(call turtleCall) bool {
	value, err := c.canvas.Do(call.Call, len(c.trace.Steps)+1)
	switch {
	case errors.Is(err, turtle.ErrFull):
		c.finish(&Failure{Kind: FailDrawing, Line: call.Line})
	case call.Waits:
		reply := turtleReply{Value: value}
		if err != nil {
			reply.Error = clip.Bytes(err.Error(), maxMessage)
		}
		line, err := json.Marshal(reply)
		select {
		case c.feed <- append(line, '\n'):
			return err == nil
		default:
			return false
		}
	case err != nil:
		c.finish(&Failure{Kind: FailException, Message: "TurtleGraphicsError: " + err.Error(), Line: call.Line})
	}
	return true
}
