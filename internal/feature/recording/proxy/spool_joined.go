package proxy

import (
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/foreign"
)

// joinedReply spools a reply whole and not in pieces. That is for a model that has seen the call's credential,
// and may spell it across events, where it cannot be blanked.
type joinedReply struct {
	call            *Call
	response        *Response
	body            []byte
	ending, spooled bool
}

// lastEvent says when it is worth trying to read a stream, which at every piece would take quadratic time.
var lastEvent = lazy.Regexp(`"message_stop"|data: ?\[DONE\]|"response\.(completed|incomplete)"|"finishReason"`)

func (j *joinedReply) add(piece []byte) {
	from := max(0, len(j.body)-len(`"response.incomplete"`))
	j.body = append(j.body, piece...)
	if j.ending = j.ending || lastEvent().Match(j.body[from:]); j.ending && len(piece) > 0 {
		j.spooled = false
		j.spool()
	}
}

// spool replaces what it has written before, and writes nothing of a reply that is not whole.
func (j *joinedReply) spool() {
	if j.spooled {
		return
	}
	if reply, err := foreign.ReadReply(j.call.Format, j.body); err == nil {
		j.spooled = true
		j.call.file.status(j.response)
		j.call.file.piece(j.response, j.call.Blank(reply.Body))
	}
}
