package importer

import (
	"strings"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/foreign"
)

// ReadRequest reads a file that holds one request, in every form that Import takes, and makes no session.
func ReadRequest(data []byte) (*foreign.Request, error) {
	var r *request
	body, top, err := unwrap(data)
	if err == nil {
		r, err = readRequest(body, top)
	}
	if err != nil {
		f := fault.From(err)
		words := strings.NewReplacer(wanted, "Use the JSON body of a request to Anthropic, OpenAI or Gemini.", " Nothing was imported.", "")
		return nil, fault.New(f.Code, "%s", words.Replace(f.Message))
	}
	return r.Request, nil
}
