// Command wiregen prints, as one JSON object, a JSON Schema of all that the server and its
// features send and take, and the API reference. Run it from the module's root, or by make gen.
package main

import (
	"encoding/json"
	"log"
	"os"

	"glassbox/internal/app"
)

func main() {
	api, err := describe(app.Describe())
	var page string
	if err == nil {
		page, err = api.reference()
	}
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(map[string]any{"schema": api.schema(), "reference": page})
	}
	if err != nil {
		log.Fatal(err)
	}
}
