package session

// Workspace is the folder that a coding session works in, and its terms.
type Workspace struct {
	Dir string `json:"dir"`
	// ParentID and Role are set for a sub-agent.
	ParentID string `json:"parentId,omitempty"`
	Role     string `json:"role,omitempty"`
	Terms
	Bounds
}

// Terms are what the person allows an agent. They belong to no branch, so
// that a fork or a restore cannot loosen them.
type Terms struct {
	Permission   PermissionMode `json:"permission" jsonschema:"enum=auto,enum=ask_dangerous,enum=ask_all"`
	Sandbox      string         `json:"sandbox"`
	AllowNetwork bool           `json:"allowNetwork,omitempty"`
	// Hosts are those that commands may reach unasked, with spaces between. AllowNetwork opens all of the network instead.
	Hosts string `json:"hosts,omitempty"`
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

// Bounds are where an agent may work beyond its folder, what it is denied, and what it must deliver. Like Terms, they belong to no branch.
type Bounds struct {
	// Folders are further ones that it can change, absolute and free of links.
	Folders []string `json:"folders,omitempty"`
	// Rules are kept here so that no edit of their files loosens them.
	Rules []RuleSet `json:"rules,omitempty"`
	// Tools, unless empty, are the only ones that it may call.
	Tools []string `json:"tools,omitempty"`
	// Schema is a JSON schema that its final answer must fit.
	Schema string `json:"schema,omitempty"`
}

// RuleSet is the permission rules of one source, as they are written in .claude/settings.json.
type RuleSet struct {
	// Source is a flag, or a file by its path from the workspace or the home folder.
	Source string `json:"source"`
	// Base is the folder from which a path with one leading slash starts, written as Source is.
	Base string   `json:"base"`
	Deny []string `json:"deny,omitempty"`
	Ask  []string `json:"ask,omitempty"`
}
