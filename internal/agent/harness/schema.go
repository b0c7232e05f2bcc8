package harness

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

const (
	// SchemaAuthor writes the card that gives the schema, and misfitAuthor those that send an answer back.
	SchemaAuthor = "answer schema"
	misfitAuthor = "answer check"
	// Misfit is the code of a run whose answer did not fit its schema.
	Misfit fault.Code = "answer_misfit"
	// misfits is which such answer ends the run.
	misfits = 3
)

// Schema sends back a final answer that is not JSON of the form that the session's bounds give.
type Schema struct{ engine.NoHook }

// SchemaNotice tells the agent of a schema, or that there no longer is one.
func SchemaNotice(schema string) engine.Reminder {
	if schema == "" {
		return engine.Reminder{Author: SchemaAuthor, Text: "Your final answer no longer has to be JSON."}
	}
	return engine.Reminder{Author: SchemaAuthor, Text: "A program reads your final answer. It must be only JSON, with no other words, and fit this JSON schema:\n" + schema}
}

// AfterStep implements engine.Hook.
func (Schema) AfterStep(v engine.View, produced []session.Card) []engine.Reminder {
	schema := v.Session.Workspace.Schema
	if schema == "" || !Finishing(v, produced) {
		return nil
	}
	var said []string
	for _, c := range produced {
		if c.Type == session.Assistant {
			said = append(said, c.Content)
		}
	}
	_, err := Fit(schema, strings.Join(said, "\n\n"))
	if err == nil {
		return nil
	}
	attempt := 1
	for c := range thisRun(v, nil) {
		if c.Type == session.Reminder && c.Metadata.Author == misfitAuthor {
			attempt++
		}
	}
	if attempt >= misfits {
		return []engine.Reminder{{Author: misfitAuthor, Facts: &session.Facts{Halt: Misfit}, Text: fmt.Sprintf("The run was stopped: after %d attempts, the answer does not fit the schema: %v.", misfits, err)}}
	}
	return []engine.Reminder{{Author: misfitAuthor, Text: fmt.Sprintf("Your answer does not fit the schema: %v. Answer again, with only the JSON.", err)}}
}

// CompileSchema fetches nothing that a schema refers to.
func CompileSchema(text string) (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(text), &schema); err != nil {
		return nil, err
	}
	// The library knows two drafts, each by one spelling.
	if strings.Contains(schema.Schema, "draft-0") {
		schema.Schema = "http://json-schema.org/draft-07/schema#"
	} else {
		schema.Schema = ""
	}
	return schema.Resolve(nil)
}

var fence = lazy.Regexp("(?ms)^```(?:json)?[ \t]*\r?\n(.*?)^```")

// Fit gives the JSON of an answer, on one line, or says why it does not fit. The JSON may stand in the answer's only block of code.
func Fit(schema, answer string) (string, error) {
	compiled, err := CompileSchema(schema)
	if err != nil {
		return "", err
	}
	if blocks := fence().FindAllStringSubmatch(answer, 2); len(blocks) == 1 {
		answer = blocks[0][1]
	}
	var value any
	var line bytes.Buffer
	if err := json.Unmarshal([]byte(answer), &value); err != nil {
		return "", fmt.Errorf("it is not JSON (%w)", err)
	} else if err := compiled.Validate(value); err != nil {
		return "", fmt.Errorf("%.600s", strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "validating root: ")), " "))
	}
	err = json.Compact(&line, []byte(answer))
	return line.String(), err
}
