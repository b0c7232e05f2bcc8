package engine

import (
	"bytes"
	"compress/gzip"
	"io"
	"slices"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/session"
	"glassbox/internal/core/wire"
)

// Owner names the person whose Glassbox this is. Their sessions and imports are limited only by what the fold costs.
const Owner = "owner"

// The limits on an import. A session takes no new work once it has reached three quarters of one, and the rest is
// for what was then under way. Both are measured by the same code, so whatever export writes, import opens.
const (
	// maxWeight bounds a Session.Weight, and so the memory and time of every later fold.
	maxWeight = 32 << 20
	// MaxEventObjects bounds the JSON objects of one event, and so the memory that decoding it takes.
	MaxEventObjects = 500_000
	// maxRequest is far more than any provider takes. In an import a request may also be as long as all the new text so far.
	maxRequest = 128 << 20

	// MaxGuestBytes and MaxGuestObjects bound the file of anyone but the Owner, and maxGuestEffort the time to check it.
	MaxGuestBytes   = 200 << 20
	MaxGuestObjects = 3_000_000
	maxGuestEffort  = 32 << 30
)

// ErrTooIntricate refuses a log that would cost too much to check.
var ErrTooIntricate = fault.New(fault.TooLarge, "This session has too many branches, takes, pictures or long requests to be checked safely, so nothing was imported.")

var (
	errFull        = fault.New(fault.TooLarge, "This session is as large as one can be. It can still be read and exported. Start a new one to go on.")
	errLongRequest = fault.New(fault.TooLarge, "This request is far longer than any model takes. Move some cards offstage.")
)

// effort counts what checking a log's requests, pictures and traces costs, as bytes that are copied and hashed.
type effort struct {
	bytes    int
	requests int
	recent   session.Recent
}

func (f *effort) add(seq int64, body session.Body) {
	// What these cost, beside copying a byte: parsing one, decoding a pixel, and passing a request on the way back to a far base.
	const parsed, pixel, passed = 16, 4, 32
	if stored := session.RequestOf(body); stored != nil {
		size, notes := stored.Size()
		f.bytes += size + parsed*notes
		if f.requests++; f.recent.Add(seq, stored) {
			f.bytes += passed * f.requests
		}
	}
	for _, c := range session.PicturesIn(body) {
		if image := c.Metadata.Image; image != nil {
			f.bytes += pixel * image.Width * image.Height
		}
	}
	if end, ok := body.(*session.StepFinished); ok && end.Cell != nil {
		if zip, err := gzip.NewReader(bytes.NewReader(end.Cell.Trace)); err == nil {
			size, _ := io.Copy(io.Discard, io.LimitReader(zip, session.MaxTrace)) // an import reports damage
			f.bytes += parsed * int(size)
		}
	}
}

// extent is what the export of a log's first events would take.
type extent struct {
	events, bytes, objects int
	effort                 effort
}

func (x *extent) add(body session.Body) {
	const envelope = 100                // its seq, time and type
	data, _ := session.EncodeBody(body) // the commit reports an event that cannot be encoded
	objects, _ := wire.Count(data)
	x.events, x.bytes, x.objects = x.events+1, x.bytes+envelope+len(data), x.objects+1+objects
	x.effort.add(int64(x.events), body)
}

func nearly(size, limit int) bool { return size > limit/4*3 }

// admits refuses new work that an import might not take back. x is a copy.
func (x extent) admits(s *session.Session, bodies []session.Body) error {
	if !slices.ContainsFunc(bodies, addsWork) {
		return nil
	}
	for _, body := range bodies {
		if stored := session.RequestOf(body); stored != nil {
			if size, notes := stored.Size(); size+notes > maxRequest || nearly(len(stored.Body)+len(stored.Notes), MaxEventObjects) {
				return errLongRequest
			}
		}
		if s.Owner != Owner {
			x.add(body)
		}
	}
	if nearly(s.Weight, maxWeight) || nearly(x.bytes, MaxGuestBytes) || nearly(x.objects, MaxGuestObjects) || nearly(x.effort.bytes, maxGuestEffort) {
		return errFull
	}
	return nil
}

// roomLocked is admits for the log as it stands.
func (s *Session) roomLocked(bodies []session.Body) error {
	for s.state.Owner != Owner && s.extent.events < len(s.log) {
		s.extent.add(s.log[s.extent.events].Body)
	}
	return s.extent.admits(s.state, bodies)
}
