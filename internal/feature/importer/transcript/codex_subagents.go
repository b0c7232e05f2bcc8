package transcript

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// codexFamily is what a session and its sub-agents share. Each has a rollout of its own, which names its parent.
type codexFamily struct {
	// said holds what the model wrote in those read so far, since a forked sub-agent's rollout begins by repeating it.
	said map[[sha256.Size]byte]bool
	// children are the rollouts' paths by their parent's id, and nil until they are looked for.
	children map[string][]string
}

// spawn is a call that started a sub-agent. Its answer names that.
type spawn struct{ callID, answer string }

const spawnedBy = "payload.source.subagent.thread_spawn"

// noteSpawn sees each of a rollout's own items.
func (c *codex) noteSpawn(item gjson.Result) {
	id := item.Get("call_id").Str
	if item.Get("name").Str == "spawn_agent" {
		c.spawns = append(c.spawns, spawn{callID: strings.Clone(id)})
	}
	for i := len(c.spawns) - 1; i >= 0 && c.spawns[i].answer == ""; i-- {
		if output := item.Get("output"); c.spawns[i].callID == id && output.Exists() {
			c.spawns[i].answer = strings.Clone(output.Raw)
		}
	}
}

// inherits reports an item of the model's that a forked sub-agent got from its parent, and did not ask for.
func (c *codex) inherits(item gjson.Result) bool {
	key := sha256.Sum256([]byte(firstOf(item, "call_id", "encrypted_content", "content.0.text", "@this").String()))
	c.inheriting = c.inheriting && c.family.said[key]
	c.family.said[key] = true
	return c.inheriting
}

// readSubagents reads the rollouts that name this one as their parent, and theirs in turn.
func (c *codex) readSubagents() error {
	if len(c.spawns) == 0 {
		return nil
	} else if c.family.children == nil {
		c.family.children = c.findChildren()
	}
	paths := c.family.children[c.ID]
	if delete(c.family.children, c.ID); len(paths) == 0 {
		c.note(subagentsUnread)
	}
	for _, path := range paths {
		err := c.instead(path, func(string) error {
			child := newCodex(c.reading, c.family)
			err := child.readAll()
			for _, s := range c.spawns {
				if strings.Contains(s.answer, child.ID) || child.Title != "" && strings.Contains(s.answer, child.Title+`\"`) {
					child.CallID = cmp.Or(child.CallID, s.callID)
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// findChildren looks at the start of each rollout that was written since this one began: in sessions/YYYY/MM/DD, or else beside it.
func (c *codex) findChildren() map[string][]string {
	children := map[string][]string{}
	if c.file.Path == "" {
		return children
	}
	folder, _ := filepath.Abs(filepath.Dir(c.file.Path)) // with no working folder it finds none
	top := filepath.Join(folder, "..", "..", "..")
	if filepath.Base(top) != "sessions" {
		top = ""
	}
	_ = filepath.WalkDir(cmp.Or(top, folder), func(path string, entry fs.DirEntry, err error) error { // what cannot be read is noted as not read
		if err != nil || entry.IsDir() && top == "" && path != folder {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err != nil || !info.Mode().IsRegular() || !strings.HasPrefix(info.Name(), "rollout-") || info.ModTime().UnixMilli() < c.began {
			return c.ctx.Err()
		}
		if file, done, err := Open(path); err == nil {
			first, _ := bufio.NewReader(io.LimitReader(file.open(), 1<<20)).ReadString('\n') // it then names no parent
			if parent := kept(gjson.Get(first, spawnedBy+".parent_thread_id")); parent != "" {
				children[parent] = append(children[parent], path)
			}
			done()
		}
		return c.ctx.Err()
	})
	return children
}
