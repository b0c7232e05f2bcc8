package details

import (
	"context"
	"encoding/json"

	"glassbox/internal/base/fault"
	"glassbox/internal/base/lazy"
	"glassbox/internal/safety/redact"
)

var wordsInFile = lazy.Regexp(`"(?:content|text|instructions|system|title|input|output|arguments|name|user|user_id|safety_identifier)"\s*:\s*("(?:\\.|[^"\\])*")`)

// CheckImport refuses a file of a session that holds a detail. Its words cannot be changed,
// since it records what was sent. No guess is made at its names, most of which a model wrote.
func (s Service) CheckImport(ctx context.Context, learner string, data []byte, given []string) error {
	memory, err := s.Load(ctx, learner)
	if err != nil {
		return err
	}
	var fields []redact.Field
	for _, m := range wordsInFile().FindAllSubmatch(data, -1) {
		field := redact.Field{CuesOnly: true}
		if json.Unmarshal(m[1], &field.Text) == nil {
			fields = append(fields, field)
		}
	}
	if found := redact.Record(fields, redact.Options{Memory: memory, Given: given}).Findings; len(found) > 0 {
		return fault.New(fault.BadRequest, "This file holds what looks like a personal detail (%s), so nothing was imported. Attach its text to a session instead, which hides such details.", found[0].Kind)
	}
	return nil
}
