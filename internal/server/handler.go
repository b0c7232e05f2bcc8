package server

import "mime"

// Handler serves a route, and names the types that it reads and writes.
type Handler struct {
	// Serve's error becomes the response.
	Serve func(*Call) error
	// Body and Answer are zero values of those types, or nil.
	Body, Answer any
}

// None is the answer 204, with no body.
type None struct{}

// File is a body or an answer that is not read as JSON.
type File struct {
	// Type is the media type.
	Type string
	Data []byte
}

// Text is a File in UTF-8.
func Text(mediaType string, data []byte) File { return File{mediaType + "; charset=utf-8", data} }

// Sent is the answer of a handler that has written its own.
type Sent struct{}

// JSON makes a handler that reads a JSON body of up to MaxBody.
func JSON[Body, A any](serve func(*Call, Body) (A, error)) Handler {
	return Answer(func(c *Call) (answer A, err error) {
		var body Body
		if err := c.ReadJSON(&body); err != nil {
			return answer, err
		}
		return serve(c, body)
	}).Takes(*new(Body))
}

// Answer makes a handler that is given no body. Its answer is sent as JSON, unless it is None or a File.
func Answer[A any](serve func(*Call) (A, error)) Handler {
	return Raw(func(c *Call) error {
		answer, err := serve(c)
		if err != nil {
			return err
		}
		return c.Send(answer)
	}).Gives(*new(A))
}

// Done makes a handler that is given no body, and answers 204.
func Done(serve func(*Call) error) Handler {
	return Answer(func(c *Call) (None, error) { return None{}, serve(c) })
}

// Raw makes a handler that sends its own answer.
func Raw(serve func(*Call) error) Handler { return Handler{Serve: serve} }

// Takes names the type of a body that the handler reads by itself.
func (h Handler) Takes(body any) Handler {
	h.Body = body
	return h
}

// Gives names the type of an answer that the handler sends by itself.
func (h Handler) Gives(answer any) Handler {
	h.Answer = answer
	return h
}

// NameFile names the answer for a browser that saves it. The disposition is "inline" or "attachment".
func (c *Call) NameFile(disposition, name string) {
	c.Writer.Header().Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": name}))
}
