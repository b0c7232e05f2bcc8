package model

import (
	"bytes"
	"io"
	"slices"
)

// Forwarder is a Model that can send a request which it did not render. A wrapper
// that must shape every request, as a class's does, is none.
type Forwarder interface {
	// Forwarding gives the model as it sends such a request, or nil if it does not take that format.
	Forwarding(Forwarding) Model
}

// Forwarding is what someone else's request needs of a call.
type Forwarding struct {
	// Format names its codec.
	Format string
	// Provider is the one that it was made for, and so takes its format, if that is either of OpenAI's two.
	Provider string
	// Headers replace those of the same name. They hold no key.
	Headers []Header
	// AsStream is set if it asks for no stream, and makes one of the whole answer.
	AsStream func([]byte) ([]byte, error)
}

// maxAnswer bounds an answer that is not streamed.
const maxAnswer = 64 << 20

func (c *client) Forwarding(f Forwarding) Model {
	t, openAI := c.target, []string{"chat", "openai"}
	if f.Format != t.Format && (f.Provider != t.Provider || !slices.Contains(openAI, f.Format) || !slices.Contains(openAI, t.Format)) {
		return nil
	}
	return &client{format: t.Formats[f.Format], target: t, forwarding: f}
}

func (f Forwarding) endpoint(e Endpoint) Endpoint {
	for _, h := range f.Headers {
		e.Headers = append(slices.DeleteFunc(e.Headers, func(own Header) bool { return own.Name == h.Name }), h)
	}
	return e
}

// stream gives an answer's body as the decoder reads it. What is no answer goes to it as it came, to be explained there.
func (f Forwarding) stream(body io.Reader) io.Reader {
	if f.AsStream == nil {
		return body
	}
	whole, _ := io.ReadAll(io.LimitReader(body, maxAnswer)) // one that broke off is no answer
	if stream, err := f.AsStream(whole); err == nil {
		whole = stream
	}
	return bytes.NewReader(whole)
}
