package session

// Workspace is the folder that a coding session works in, and its terms.
type Workspace struct {
	Dir string `json:"dir"`
	// ParentID and Role are set for a sub-agent.
	ParentID string `json:"parentId,omitempty"`
	Role     string `json:"role,omitempty"`
	Terms
}

// Terms are what the person allows an agent. They belong to no branch, so
// that a fork or a restore cannot loosen them.
type Terms struct {
	Permission   PermissionMode `json:"permission" jsonschema:"enum=auto,enum=ask_dangerous,enum=ask_all"`
	Sandbox      string         `json:"sandbox"`
	AllowNetwork bool           `json:"allowNetwork,omitempty"`
	// Plan refuses whatever could change a file.
	Plan bool `json:"plan,omitempty"`
	// Check is the command that verifies edits. CheckDetected is set when the
	// project's files suggested it, rather than the person.
	Check         string `json:"check,omitempty"`
	CheckDetected bool   `json:"checkDetected,omitempty"`
	NoCheck       bool   `json:"noCheck,omitempty"`
	// Reveal names the secrets that are not masked, with spaces between.
	Reveal string `json:"reveal,omitempty"`
	// MaxCalls limits the model calls that follow one command, and MaxUSD their cost where the session has no budget in dollars. 0 means no limit.
	MaxCalls int     `json:"maxCalls,omitempty"`
	MaxUSD   float64 `json:"maxUsd,omitempty"`
}

// PermissionMode says which tool calls wait for the person.
type PermissionMode string

// The permission modes.
const (
	AskNothing   PermissionMode = "auto"
	AskDangerous PermissionMode = "ask_dangerous"
	AskAll       PermissionMode = "ask_all"
)
