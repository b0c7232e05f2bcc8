package workspace

import (
	"context"
	"errors"
	"io/fs"
	"strings"
)

// inode identifies a file, whatever its name.
type inode struct{ device, number uint64 }

var errHardLink = errors.New("it is a hard link to a file that may be outside the workspace. Ask the person to replace it with a copy")

// maxCensus bounds the search for a file's other names.
const maxCensus = 300_000

// linkFinder finds the names of files that have several. It walks the workspace
// when it first meets one, so it serves a single call.
type linkFinder struct {
	w     *Workspace
	names map[inode][]string
}

// namesOf returns every name of a file, or errHardLink if one is out of reach.
func (c *linkFinder) namesOf(ctx context.Context, e Entry) ([]string, error) {
	id, links := identify(e.Info)
	if links <= 1 || !e.Info.Mode().IsRegular() {
		return []string{e.Path}, nil
	}
	if c.names == nil {
		c.names = map[inode][]string{}
		seen := 0
		err := walker{c.w, false, func(other Entry) error {
			if id, links := identify(other.Info); links > 1 && other.Info.Mode().IsRegular() && c.w.mayChange(other.Path) == nil {
				c.names[id] = append(c.names[id], other.Path)
			}
			if seen++; seen > maxCensus {
				return fs.SkipAll
			}
			return nil
		}}.start(ctx, ".")
		if err != nil {
			return nil, err
		}
	}
	if uint64(len(c.names[id])) < links {
		return nil, errHardLink
	}
	return c.names[id], nil
}

// mayRead lets installed packages pass, which pnpm and uv link from their stores.
func (c *linkFinder) mayRead(ctx context.Context, e Entry) error {
	if rel := "/" + e.Path; strings.Contains(rel, "/node_modules/") || strings.Contains(rel, "/site-packages/") {
		return nil
	}
	_, err := c.namesOf(ctx, e)
	return err
}
