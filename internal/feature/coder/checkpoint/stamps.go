package checkpoint

import (
	"bytes"
	"encoding/gob"
	"io/fs"
	"os"
	"strconv"
	"time"

	"glassbox/internal/base/atomicfile"
)

// settleTime is longer than a tick of the coarsest disk's clock. A file changed
// more recently could change again and keep its stamp, so it is always read.
const settleTime = 3 * time.Second

// stamp changes whenever a file does. Changed is the time that no program can set back.
type stamp struct {
	Size, Modified, Changed int64
	Inode                   uint64
}

func stampOf(info fs.FileInfo) stamp {
	changed, inode := changeTime(info)
	return stamp{info.Size(), info.ModTime().UnixNano(), changed, inode}
}

// fingerprint shows a change to a file whose content is not stored.
func (s stamp) fingerprint() string {
	text := make([]byte, 0, 40)
	for _, n := range [...]int64{s.Size, s.Modified, s.Changed} {
		text = append(strconv.AppendInt(text, n, 32), '.')
	}
	return string(text)
}

type stamped struct {
	Stamp stamp
	Hash  string
}

// stampCache spares the reading of files that have not changed. A copy on disk
// does the same for the next process. To lose it costs only time.
type stampCache struct {
	file   string
	settle time.Duration
	byPath map[string]stamped
	// unsaved counts the entries that the copy lacks.
	unsaved int
}

func (c *stampCache) load() {
	if c.byPath != nil {
		return
	}
	data, err := os.ReadFile(c.file)
	if err != nil || len(data) < 64 || hashOf(data[64:]) != string(data[:64]) || gob.NewDecoder(bytes.NewReader(data[64:])).Decode(&c.byPath) != nil {
		c.byPath = map[string]stamped{}
	}
}

// isSettled reports whether a stamp that was taken after start can be trusted from now on.
func (c *stampCache) isSettled(s stamp, start time.Time) bool {
	return max(s.Modified, s.Changed) < start.Add(-c.settle).UnixNano()
}

// replace takes the stamps of a whole walk, and saves them once enough are new to be worth it.
func (c *stampCache) replace(byPath map[string]stamped, fresh int) {
	c.byPath = byPath
	if c.unsaved += fresh; c.unsaved <= len(byPath)/50 {
		return
	}
	var data bytes.Buffer
	if gob.NewEncoder(&data).Encode(byPath) == nil && atomicfile.Write(c.file, append([]byte(hashOf(data.Bytes())), data.Bytes()...)) == nil {
		c.unsaved = 0
	}
}
