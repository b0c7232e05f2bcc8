package checkpoint

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"glassbox/internal/base/atomicfile"
	"glassbox/internal/base/fault"
)

type objects struct{ dir string }

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func (o objects) path(hash string) string { return filepath.Join(o.dir, "objects", hash[:2], hash[2:]) }

// An object over partSize is stored as a list of parts of that size, so that
// a log that grows, or a database that changes a page, adds only those parts.
const (
	partSize    = 256 << 10
	partsSuffix = ".parts"
)

// parts is empty for an object that is stored whole, or not at all.
func (o objects) parts(hash string) []string {
	list, _ := os.ReadFile(o.path(hash) + partsSuffix)
	return slices.DeleteFunc(strings.Fields(string(list)), func(part string) bool { return !isHash(part) })
}

// has also compares sizes, since objects are not synced and a power cut may leave one short.
func (o objects) has(hash string, size int64) bool {
	if info, err := os.Stat(o.path(hash)); err == nil || size <= partSize {
		return err == nil && info.Size() == size
	}
	for _, part := range o.parts(hash) {
		if !o.has(part, min(size, partSize)) {
			return false
		}
		size -= min(size, partSize)
	}
	return size == 0
}

// put says how many bytes it wrote.
func (o objects) put(hash string, data []byte) (written int64, err error) {
	if o.has(hash, int64(len(data))) {
		return 0, nil
	}
	name, content := o.path(hash), data
	if len(data) > partSize {
		name, content = name+partsSuffix, nil
		for part := range slices.Chunk(data, partSize) {
			partHash := hashOf(part)
			n, err := o.put(partHash, part)
			if written += n; err != nil {
				return written, err
			}
			content = append(append(content, partHash...), '\n')
		}
		_ = os.Remove(o.path(hash)) // one that is short would hide the parts
	}
	// On Windows a rename fails while another process reads the twin that it has just put there.
	if err := atomicfile.Write(name, content); err != nil && !o.has(hash, int64(len(data))) {
		return written, notSaved(o.dir, err)
	}
	return written + onDisk(int64(len(content))), nil
}

// onDisk rounds a file's size up to the blocks that it takes.
func onDisk(size int64) int64 { return (size + 4095) &^ 4095 }

func isHash(text string) bool {
	_, err := hex.DecodeString(text)
	return err == nil && len(text) == 2*sha256.Size
}

func (o objects) get(hash string) ([]byte, error) {
	if !isHash(hash) {
		return nil, fault.New(fault.BadRequest, "%.80q is not the id of a checkpoint.", hash)
	}
	data, err := os.ReadFile(o.path(hash))
	if err != nil {
		for _, part := range o.parts(hash) {
			var more []byte
			if more, err = os.ReadFile(o.path(part)); err != nil {
				break
			}
			data = append(data, more...)
		}
	}
	if err == nil && hashOf(data) != hash {
		err = errors.New("its content does not match its name")
	}
	if err != nil {
		return nil, o.damaged(hash, err)
	}
	return data, nil
}

func (o objects) damaged(hash string, cause error) error {
	return fault.New(fault.NotFound, "This checkpoint cannot be used: %s is damaged, or was dropped to make room for newer ones. No file was changed.", o.path(hash)).Because(cause)
}

// listing is a folder's entries by name. A checkpoint is a listing too: "." is
// the workspace, and the rest are whole paths that overrule what that says.
type listing map[string]entry

const listingHeader = "glassbox listing 1\n"

// ignoredBit is stored with an entry's mode.
const ignoredBit = fs.ModeTemporary

// encode ends each entry with a zero byte, the only one that no name can hold.
func (l listing) encode() []byte {
	data := []byte(listingHeader)
	for _, name := range slices.Sorted(maps.Keys(l)) {
		e := l[name]
		if e.ignored {
			e.mode |= ignoredBit
		}
		data = strconv.AppendUint(append(data, max(byte(e.kind), '-')), uint64(e.mode), 8)
		data = append(append(append(append(append(data, ' '), e.hash...), ' '), name...), 0)
	}
	return data
}

func (o objects) listing(hash string) (listing, error) {
	data, err := o.get(hash)
	if err != nil {
		return nil, err
	}
	rest, ok := strings.CutPrefix(string(data), listingHeader)
	if !ok {
		return nil, o.damaged(hash, errors.New("not a listing"))
	}
	l := listing{}
	for row := range strings.FieldsFuncSeq(rest, func(r rune) bool { return r == 0 }) {
		fields := strings.SplitN(row[1:], " ", 3)
		mode, err := strconv.ParseUint(fields[0], 8, 32)
		if err != nil || len(fields) != 3 {
			return nil, o.damaged(hash, fmt.Errorf("bad entry %q", row))
		}
		if l[fields[2]] = (entry{}); row[0] != '-' {
			l[fields[2]] = entry{kind(row[0]), fs.FileMode(mode) &^ ignoredBit, fields[1], fs.FileMode(mode)&ignoredBit != 0}
		}
	}
	return l, nil
}
