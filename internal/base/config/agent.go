package config

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"glassbox/internal/base/fault"
)

// Agent holds the coding agent's settings. Nothing in a project's folder can set them.
type Agent struct {
	Permission, Sandbox string
	// NetworkHosts are those that commands may reach unasked.
	NetworkHosts []string
	// AnswerTimeout is how long a question waits for the person.
	AnswerTimeout time.Duration
	// MaxSteps and MaxUSD limit the model calls that follow one command. 0 means no limit.
	MaxSteps int
	MaxUSD   float64
	// Effort is "fixed" or "staged".
	Effort string
	// SubagentModel is provider/model. Empty means the parent's.
	SubagentModel string
	// These limit each command. Zero leaves one to the sandbox's default.
	MaxMemoryMB, MaxProcesses, MaxFileMB int
	// The remote sandboxes' keys come only from the environment.
	E2BKey, OpenSandboxKey string
}

// OpenSandbox's own SDK reads openSandboxAlias.
const e2bKey, openSandboxKey, openSandboxAlias = "E2B_API_KEY", "OPENSANDBOX_API_KEY", "OPEN_SANDBOX_API_KEY"

var defaultAgent = Agent{Permission: "ask_dangerous", Sandbox: "auto", AnswerTimeout: 5 * time.Minute, MaxSteps: 200, MaxUSD: 10, Effort: "fixed"}

func (a *Agent) settings() []setting {
	return []setting{
		{"agent.permission_mode", "GLASSBOX_PERMISSION_MODE", text(&a.Permission, oneOf("auto", "ask_dangerous", "ask_all")), "Which of the coding agent's calls ask first: `auto`, `ask_dangerous` or `ask_all`."},
		{"agent.sandbox", "GLASSBOX_SANDBOX", text(&a.Sandbox, oneOf("auto", "bwrap", "landlock", "seatbelt", "e2b", "opensandbox", "none")), "`auto`, `bwrap`, `landlock`, `seatbelt`, `e2b`, `opensandbox` or `none`."},
		{"agent.network_hosts", "GLASSBOX_NETWORK_HOSTS", field{listKind, a.setHosts, func() string { return strings.Join(a.NetworkHosts, ", ") }}, "The hosts that commands may reach unasked, each as `--allow-host` takes it."},
		{"agent.answer_seconds", "GLASSBOX_ANSWER_SECONDS", number(&a.AnswerTimeout, 1, 7*86400, time.Second), "How long the agent's questions wait for you."},
		{"agent.max_steps", "GLASSBOX_MAX_STEPS", number(&a.MaxSteps, 0, 1_000_000, 1), "The most model calls for one task. 0 is no limit."},
		{"agent.max_usd", "GLASSBOX_MAX_USD", dollars(&a.MaxUSD), "The most dollars for one task, in a session with no budget in dollars. 0 is no limit."},
		{"agent.effort", "GLASSBOX_EFFORT", text(&a.Effort, oneOf("fixed", "staged")), "`fixed`, or `staged` to think hard after your message and after a check, and less after an edit. It stays fixed for a model whose cache a change would lose."},
		{"agent.subagent_model", "GLASSBOX_SUBAGENT_MODEL", text(&a.SubagentModel, modelName), "The `provider/model` of sub-agents, in place of their parent's."},
		{"agent.max_memory_mb", "GLASSBOX_MAX_MEMORY_MB", number(&a.MaxMemoryMB, 16, 1<<30, 1), "The memory that one command may have in use, with all that it starts."},
		{"agent.max_processes", "GLASSBOX_MAX_PROCESSES", number(&a.MaxProcesses, 8, 1<<22, 1), "The processes that one command may have at a time. It may have 16 times as many threads."},
		{"agent.max_file_mb", "GLASSBOX_MAX_FILE_MB", number(&a.MaxFileMB, 1, 1<<30, 1), "The largest file that a command may write."},
	}
}

func (a *Agent) setHosts(value string) error {
	a.NetworkHosts = strings.Fields(strings.ReplaceAll(value, ",", " "))
	return nil
}

// Project is what the person has said about one folder.
type Project struct {
	Dir string `json:"dir"`
	// Verify is the command that checks edits.
	Verify string `json:"verify,omitempty"`
	// Allow lists the permissions that were given for good.
	Allow []string `json:"allow,omitempty"`
	// Servers holds the answers about the servers of its .mcp.json, by name.
	Servers map[string]ServerChoice `json:"servers,omitempty"`
}

// ServerChoice is an answer about a server. It holds only for as long as the server has that fingerprint.
type ServerChoice struct {
	Fingerprint string `json:"fingerprint"`
	Approved    bool   `json:"approved"`
}

type projectFile struct {
	header
	Project
}

// changingProject orders this process's changes. Each project has a file of its own, so other processes rarely meet there.
var changingProject sync.Mutex

// ProjectFile is where a project's record is kept.
func (c *Config) ProjectFile(dir string) string {
	sum := sha256.Sum256([]byte(dir))
	return filepath.Join(c.ConfigDir, "projects", hex.EncodeToString(sum[:8])+".json")
}

// Project returns what is remembered of a folder.
func (c *Config) Project(dir string) (Project, error) {
	file, err := readStored[projectFile](c.ProjectFile(dir))
	if fault.Is(err, fault.UnreadableFile) {
		err = fault.New(fault.UnreadableFile, "%s, which holds this project's check and permissions, cannot be read. Mend or delete it.", c.ProjectFile(dir)).Because(err)
	}
	return file.Project, err
}

// ChangeProject changes what is remembered of a folder.
func (c *Config) ChangeProject(dir string, change func(*Project)) error {
	changingProject.Lock()
	defer changingProject.Unlock()
	p, err := c.Project(dir)
	if err != nil {
		return err
	}
	p.Dir = dir
	change(&p)
	return writeStored(c.ProjectFile(dir), projectFile{header{plainVersion}, p})
}
