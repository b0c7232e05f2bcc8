package coder

// Changes are what the agent did to a coding session's workspace, as the files stand now.
type Changes struct {
	// Diff is a unified diff of the files. The list for an undo has none.
	Diff  string       `json:"diff"`
	Files []FileChange `json:"files"`
	// Notes say what else the person should know, such as that a commit remains.
	Notes []string `json:"notes"`
}

// FileChange is a file that differs, or a generated folder that stands for many.
type FileChange struct {
	Path string `json:"path"`
	// Kind is what happened to it, which undo reverses.
	Kind FileChangeKind `json:"kind"`
	// Files counts those that a folder stands for.
	Files   int  `json:"files,omitempty"`
	Ignored bool `json:"ignored,omitempty"`
	// Autorun marks a file that the person's own tools run by themselves, outside the sandbox.
	Autorun bool `json:"autorun,omitempty"`
	// Doubt says why the change may be the person's. Conflict marks one that undo takes back only by force.
	Doubt    string `json:"doubt,omitempty"`
	Conflict bool   `json:"conflict,omitempty"`
	// Stays says why undo cannot take it back, as the end of a sentence that starts with the path.
	Stays string `json:"stays,omitempty"`
}

// FileChangeKind says what happened to a file.
type FileChangeKind string

// A change of mode alone is FileModified too.
const (
	FileAdded    FileChangeKind = "added"
	FileModified FileChangeKind = "modified"
	FileDeleted  FileChangeKind = "deleted"
)
