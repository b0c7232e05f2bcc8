package coder

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/engine"
	"glassbox/internal/core/session"
)

// nestedNotes adds a folder's own notes when the agent first reads or changes a file under it.
type nestedNotes struct {
	engine.NoHook
	ws *sharedWorkspace
}

// othersCode names folders whose notes are not the project's, whether or not git ignores them.
var othersCode = []string{".git", "node_modules", "site-packages", "vendor", "third_party", "testdata", "fixtures"}

func (r nestedNotes) AfterStep(v engine.View, produced []session.Card) []engine.Reminder {
	var folders []string
	for i := range produced {
		facts := produced[i].Did()
		for _, file := range slices.Concat(facts.Read, facts.Changed) {
			// The workspace and the folders above it were read at the start.
			for dir := path.Dir(file); dir != "." && path.Base(dir) != ".." && !slices.Contains(folders, dir); dir = path.Dir(dir) {
				folders = append(folders, dir)
			}
		}
	}
	if folders = slices.DeleteFunc(folders, func(dir string) bool { return !r.hasNotes(dir) }); len(folders) == 0 {
		return nil
	}
	n := newNotes(r.ws, maxSessionNotes)
	var told []string
	for _, c := range v.Session.Lookup(v.Session.Active.CardIDs) {
		if seen := c.Did().Seen; c.Type == session.Reminder && c.Metadata.Author == notesAuthor && len(seen) > 0 {
			told, n.room = append(told, seen[0].Path), n.room-len(c.Content)
		}
	}
	n.room, n.told = min(n.room, maxNotes), told
	slices.Sort(folders)
	ctx := secret.With(context.Background(), r.ws.secrets.Masker(v.Session.Workspace.Reveal))
	for _, dir := range folders {
		n.addFolder(ctx, dir)
	}
	return n.cards
}

func (r nestedNotes) hasNotes(dir string) bool {
	there := func(name string) bool {
		if _, err := os.Lstat(filepath.Join(r.ws.project.Dir(), dir, name)); err != nil {
			return false // most folders have none, and this is a tenth of Follow's work
		}
		return r.ws.project.Follow(path.Join(dir, name), func(workspace.Entry) error { return nil }) == nil
	}
	isOthers := func(name string) bool { return slices.Contains(othersCode, name) }
	return !slices.ContainsFunc(strings.Split(dir, "/"), isOthers) && slices.ContainsFunc(slices.Concat(notesNames, furtherNotes), there) && !r.ws.project.Ignores(dir)
}
