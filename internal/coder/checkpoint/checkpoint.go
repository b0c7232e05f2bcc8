// Package checkpoint records a workspace's files, so that what a step did to
// them can be shown and taken back. It neither needs nor touches git.
//
// Files, folder listings and checkpoints are objects named by their SHA-256.
// They never change and arrive by rename, so processes share a store with no lock.
package checkpoint

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"glassbox/internal/fault"
	"glassbox/internal/tool/workspace"
)

// ID names a checkpoint. The same files give the same ID.
type ID string

// Span is the checkpoints on either side of a step.
type Span struct {
	Before ID `json:"before"`
	After  ID `json:"after"`
}

// Skip is a path that was left alone. Reason completes a sentence that starts with the path.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

type limits struct {
	fileBytes, treeBytes int64
	entries              int
}

// Store records one workspace. It is safe for concurrent use.
type Store struct {
	files   *workspace.Workspace
	objects objects
	limits  limits

	// mu guards what follows, and lets one Record or UndoSteps run at a time.
	mu sync.Mutex
	// included are the paths that Record has been told of.
	included map[string]bool
	stamps   stampCache
	// present are the objects that are known to be in the store.
	present map[string]bool
	// last is the latest checkpoint's own object.
	last []byte
}

// Open opens the store in a folder, and makes it if need be. If the folder is
// inside the workspace, it must be in one that is hidden from it.
func Open(dir string, files *workspace.Workspace) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, notSaved(dir, err)
	}
	return &Store{
		files: files, objects: objects{dir}, limits: limits{fileBytes: 20 << 20, treeBytes: 512 << 20, entries: 50_000},
		included: map[string]bool{}, present: map[string]bool{},
		stamps: stampCache{file: filepath.Join(dir, "stamps", hashOf([]byte(files.Dir()))), settle: settleTime},
	}, nil
}

func notSaved(dir string, err error) error {
	return fault.New(fault.NotSaved, "A checkpoint could not be saved in %s: %v. Check that the disk has room and that the folder is yours.", dir, err).Because(err)
}

// entry is what a checkpoint knows of a path. The zero entry means that nothing is there.
type entry struct {
	kind kind
	mode fs.FileMode
	// hash names a file's content, a link's target or a folder's listing. For
	// what was left out it is a fingerprint, which shows a change but cannot undo it.
	hash string
}

// kind is stored, so none may change its letter.
type kind byte

const (
	absent kind = 0
	file   kind = 'f'
	link   kind = 'l'
	folder kind = 'd'
	// unknown is what a checkpoint says of a path at which it did not look.
	unknown kind = '?'

	tooLarge   kind = 'L'
	unreadable kind = 'U'
	special    kind = 'S'
	// cut marks where the walk of too large a tree stopped.
	cut kind = 'C'
)

var reasons = map[kind]string{
	tooLarge:   "is too large to record",
	unreadable: "could not be read",
	special:    "is a pipe, socket or device",
	cut:        "and all that sorts after it are left out, as the workspace is too large. Files that the file tools change are still recorded",
}

// same does not look into folders, whose content is compared path by path.
func (e entry) same(other entry) bool {
	return e.kind == other.kind && e.mode == other.mode && (e.kind == folder || e.hash == other.hash)
}

func (e entry) leftOut() bool { return reasons[e.kind] != "" }

// isLeaf is true of all that is there and is not a folder.
func (e entry) isLeaf() bool { return e.kind != absent && e.kind != folder }
