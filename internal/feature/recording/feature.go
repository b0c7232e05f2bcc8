package recording

import "glassbox/internal/server"

// Feature gives Glassbox recordings.
func Feature() server.Feature {
	return server.Feature{Name: "Recordings", Types: []any{Recording{}}}
}
