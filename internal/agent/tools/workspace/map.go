package workspace

import (
	"fmt"
	"path"
	"strings"

	"glassbox/internal/agent/tools/workspace/ignore"
	"glassbox/internal/base/clip"
	"glassbox/internal/base/fault"
)

const (
	// A folder with more entries than mapCrowd is not read to its end. No part
	// of it is shown, as which part came first would depend on the disk.
	mapCrowd = 3000
	// mapEntries is how many entries are looked at in all.
	mapEntries = 20_000
	mapCut     = "[Deeper folders are left out.]\n"
)

// Map describes the workspace in at most maxBytes, a folder a line and the
// upper ones first. It leaves out what is ignored, and depends only on names.
func (w *Workspace) Map(maxBytes int) string {
	type folder struct {
		rel   string
		rules ignore.Rules
	}
	var out strings.Builder
	seen := 0
	for queue := []folder{{".", w.outer}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		room := maxBytes - out.Len() - len(mapCut)
		dir, err := w.enter(at.rel, false)
		var entries []Entry
		if err == nil {
			entries, err = w.list(dir, at.rel, mapCrowd)
			seen += len(entries)
			entries, at.rules = unignored(entries, at.rules)
			dir.Close()
		}
		line := mapName(at.rel) + "/:"
		if err != nil {
			line += fmt.Sprintf(" (%v)", fault.Reason(err))
			seen += mapCrowd
		} else if len(entries) == 0 {
			line += " (empty)"
		}
		share := room
		if at.rel != "." {
			share = min(room, max(maxBytes/10, 100))
		}
		for i, e := range foldersFirst(entries) {
			name := mapName(path.Base(e.Path))
			if e.Info.IsDir() {
				name += "/"
			}
			if more := fmt.Sprintf(" (%d more)", len(entries)-i); len(line)+len(name)+len(more)+2 > share {
				line += more
				break
			}
			line += " " + name
			if e.Info.IsDir() && !strings.HasPrefix(name, ".") && name != "node_modules/" {
				queue = append(queue, folder{e.Path, at.rules})
			}
		}
		if len(line) >= room || seen > mapEntries {
			return clip.Head(out.String()+mapCut, max(maxBytes, 0))
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}

func mapName(name string) string {
	if strings.Contains(name, " ") {
		return fmt.Sprintf("%q", name)
	}
	return shown(name)
}
