package importer

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// exampleFile is the one session that ships with Glassbox. A real model wrote its answers, when scripts/record-example was last run.
//
//go:embed example/session.json
var exampleFile []byte

// tour has a line for each thing to look at.
//
//go:embed example/tour.txt
var tour string

// OpenExample gives the owner's copy, and makes it if they have none. The steps keep the
// name of the model that was recorded, and any new step uses the owner's own.
func OpenExample(ctx context.Context, e *engine.Engine, owner string) (sessionID string, err error) {
	log, err := ReadExport(e.Events, exampleFile)
	if err != nil {
		return "", fmt.Errorf("read the example: %w", err)
	}
	ours := e.Models.Default(engine.OnBehalfOf(ctx, owner))
	for _, event := range log {
		switch body := event.Body.(type) {
		case *session.Created:
			body.Origin = &session.Origin{Kind: session.FromRecording, Source: body.Setup.SelectedModel, Notes: strings.Split(strings.TrimSpace(tour), "\n")}
			body.Setup.SelectedModel, body.Budget = ours, e.Budget
		case *session.SettingsChanged:
			body.Settings.SelectedModel = ours
		}
	}
	return e.Import(ctx, owner, "glassbox:example", session.LogOf(log))
}
