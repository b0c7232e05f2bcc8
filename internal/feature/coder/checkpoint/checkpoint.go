// Package checkpoint keeps the one account of what happened to a workspace's
// files, which serves the list of changes, undo and the check. It neither needs nor touches git.
//
// Files, folder listings and checkpoints are objects named by their SHA-256. They never change and
// arrive by rename, so processes share a store, and only a sweep shuts the others out. A session's
// journal names the checkpoints on either side of each of its activities.
package checkpoint

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/fault"
)

// ID names a checkpoint. The same files give the same ID.
type ID string

// Span is the checkpoints on either side of an activity.
type Span struct {
	Before ID `json:"before"`
	After  ID `json:"after,omitempty"`
}

type limits struct {
	fileBytes int64
	// These bound the content that one checkpoint stores: of files that are not ignored, of ignored ones outside
	// ignored folders, of one such folder, of all of them, and beyond those of what is new since the last checkpoint.
	source, loose, folder, folders, fresh allowance
	// entries bounds a walk, once for what is ignored and once for the rest.
	entries int
}

var defaultLimits = limits{
	fileBytes: 20 << 20, entries: 200_000,
	source: allowance{files: 50_000, bytes: 512 << 20}, loose: allowance{files: 5000, bytes: 128 << 20},
	folder: allowance{files: 2000, bytes: 64 << 20}, folders: allowance{files: 10_000, bytes: 128 << 20},
	fresh: allowance{files: 2000, bytes: 32 << 20},
}

// Store records one workspace. It is safe for concurrent use.
type Store struct {
	files   *workspace.Workspace
	objects objects
	limits  limits

	// mu guards what follows. See hold.
	mu     sync.Mutex
	stamps stampCache
	// present are the objects that are known to be in the store, as it has been since the sweep that epoch names.
	present map[string]bool
	epoch   string
	// walked is what the last walk found. recent says that its dependency folders may be taken as they were.
	walked *tree
	recent bool
	// written counts the bytes stored under the present hold.
	written int64
}

// Open gives the store in a folder, which is made when first needed. If the folder is
// inside the workspace, it must be in one that is hidden from it.
func Open(dir string, files *workspace.Workspace) *Store {
	return &Store{
		files: files, objects: objects{dir}, limits: defaultLimits, present: map[string]bool{},
		stamps: stampCache{file: filepath.Join(dir, "stamps", hashOf([]byte(files.Dir()))), settle: settleTime},
	}
}

// hold gives the Store to one caller at a time, and keeps any process from sweeping until release.
func (s *Store) hold() (release func(), err error) {
	s.mu.Lock()
	lock := s.objects.lock()
	if err = os.MkdirAll(s.objects.dir, 0o700); err == nil {
		err = lock.RLock()
	}
	if err != nil {
		s.mu.Unlock()
		return nil, notSaved(s.objects.dir, err)
	}
	if epoch := s.objects.epoch(); epoch != s.epoch {
		s.epoch, s.walked = epoch, nil
		clear(s.present)
	}
	return func() {
		s.objects.grew(s.written)
		s.written = 0
		_ = lock.Close() // the lock ends with the file either way
		s.mu.Unlock()
	}, nil
}

func (o objects) lock() *flock.Flock { return flock.New(filepath.Join(o.dir, "lock")) }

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
	// ignored is known only of what a walk came across.
	ignored bool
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
	// dependency and surplus files have only a fingerprint: one for where it lies, the other for want of room.
	dependency kind = 'D'
	surplus    kind = 'N'
	// repository is a .git. Its hash is armed if git would run a program that it names.
	repository kind = 'G'
	// unseen is a folder that was not looked into.
	unseen kind = 'X'
	// cut marks where the walk of too large a tree stopped, and mark says something else of a whole checkpoint.
	cut  kind = 'C'
	mark kind = 'M'
)

const armed = "armed"

// reasons complete a sentence that starts with the path.
var reasons = map[kind]string{
	tooLarge:   "is too large to record",
	unreadable: "could not be read",
	special:    "is a pipe, socket or device",
	dependency: "is in a dependency folder, which is not recorded",
	surplus:    "is not recorded, as there are too many files",
	repository: "is a git repository, which undo leaves alone",
}

// same does not look into folders, whose content is compared path by path.
func (e entry) same(other entry) bool {
	return e.kind == other.kind && e.mode == other.mode && (e.kind == folder || e.hash == other.hash)
}

func (e entry) leftOut() bool { return reasons[e.kind] != "" }

// isLeaf is true of all that is there and is not a folder.
func (e entry) isLeaf() bool { return e.kind != absent && e.kind != folder }

// fingerprinted files come in thousands, so they are never read one by one.
func (e entry) fingerprinted() bool { return e.kind == dependency || e.kind == surplus }
