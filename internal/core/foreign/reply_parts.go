package foreign

import "cmp"

// newReply gets the parts from the reader of requests, so that they have the keys of their echo.
func newReply(f Format, answer *tree) *Reply {
	r := &Reply{Format: f, Body: answer.write(nil), ID: cmp.Or(answer.str("id"), unwrapped(answer).str("responseId"))}
	if echo, err := echoOf(f, answer); err == nil {
		r.Parts = echo.Parts
	}
	return r
}

// echoOf is the request whose history is nothing but this answer. Of several choices it has the first.
func echoOf(f Format, answer *tree) (*Request, error) {
	inner := unwrapped(answer)
	request := treeWith("model", cmp.Or(inner.str("model"), inner.str("modelVersion")))
	switch f {
	case Messages:
		request.push("messages", treeWith("role", "assistant", "content", inner.list("content")))
	case Chat:
		request.push("messages", treeWith().update(inner.first("choices").get("message")).set("role", "assistant"))
	case Responses:
		request.set("input", inner.list("output"))
	case Gemini:
		request.push("contents", treeWith("role", "model", "parts", inner.first("candidates").list("content", "parts")))
	}
	return Read(f, request.write(nil))
}
