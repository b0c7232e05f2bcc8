package coder

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"glassbox/internal/agent/sandbox"
	"glassbox/internal/agent/tools/git"
	"glassbox/internal/agent/tools/mcp"
	"glassbox/internal/agent/tools/web"
	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/fault"
	"glassbox/internal/base/secret"
	"glassbox/internal/core/session"
	"glassbox/internal/core/tool"
	"glassbox/internal/feature/coder/checkpoint"
	"glassbox/internal/feature/coder/deny"
	"glassbox/internal/feature/coder/skill"
)

// sharedWorkspace is what the sessions of one folder share in this process, if their folders and rules are the same.
type sharedWorkspace struct {
	// setup and files keep the rules. unguarded is for the files that the model never sees.
	setup
	unguarded setup
	key       string
	rules     *deny.Rules
	further   []*workspace.Workspace
	approved  approvedServers

	files       *workspace.Workspace
	skills      *skill.Set
	secrets     *secret.Set
	checkpoints *checkpoint.Store
	// Each kind of sandbox is opened when first needed, as it may cost money.
	policy sandbox.Policy
	// These are the deferred tools that act outside the sandbox.
	git     *git.Tool
	web     tool.Tool
	servers *mcp.Servers
	users   int

	mu    sync.Mutex
	boxes map[boxKey]*sandbox.Sandbox
}

// boxKey tells sandboxes apart. Only a remote one has the network on or off as a whole.
type boxKey struct {
	kind    sandbox.Kind
	network bool
}

func realFolder(dir string) (string, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return "", fault.New(fault.NotFound, "The workspace %s cannot be opened. If it has moved, resume the session from its new place.", dir).Because(err)
	}
	return resolved, nil
}

func (c *Coder) acquireWorkspace(dir string, b session.Bounds) (*sharedWorkspace, error) {
	resolved, err := realFolder(dir)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	key := resolved + "\x00" + reachOf(b)
	ws := c.workspaces[key]
	if ws == nil {
		if ws, err = c.openWorkspace(resolved, b); err != nil {
			return nil, err
		}
		if c.workspaces == nil {
			c.workspaces = map[string]*sharedWorkspace{}
		}
		c.workspaces[key], ws.key = ws, key
	}
	ws.users++
	return ws, nil
}

func (c *Coder) openWorkspace(dir string, b session.Bounds) (*sharedWorkspace, error) {
	hidden := []string{c.Config.ConfigDir, c.Config.DataDir}
	key, err := c.Config.MaskingKey()
	if err != nil {
		return nil, err
	}
	ws := &sharedWorkspace{boxes: map[boxKey]*sandbox.Sandbox{}}
	if ws.unguarded, err = c.openSetup(dir); err != nil {
		return nil, err
	}
	whole, unseen := ws.unguarded.project, ws.unguarded.unseen
	var further []string
	for _, folder := range outermost(dir, b.Folders) {
		// One that is gone, or has become a link, is out of reach.
		if opened, err := workspace.Open(folder, unseen...); err == nil && opened.Dir() == folder {
			ws.further, further = append(ws.further, opened), append(further, folder)
		} else if err == nil {
			_ = opened.Close() // it was not used
		}
	}
	places := deny.Places{Workspace: dir, Home: c.Config.Home, Others: further}
	if top := whole.Repository(); top != "" {
		places.Others = append(slices.Clip(further), top)
	}
	ws.rules = deny.Compile(b.Rules, places)
	var guard workspace.Guard
	var rules sandbox.Rules
	if ws.rules.GuardsFiles() {
		guard, rules = ws.rules.Guard, ws.rules
	}
	files := whole.With(guard, ws.further...)
	ws.files, ws.setup = files, setup{config: c.Config, project: whole.With(guard), writable: files, unseen: unseen}
	home, _ := os.UserHomeDir() // with no home there are no skills of the person's
	ws.secrets, ws.skills = c.secretsOf(files, key, unseen, further), skill.Find(context.Background(), ws.project, home, hidden...)
	ws.checkpoints = checkpoint.Open(checkpointsIn(c.Config), whole.With(nil, ws.further...))
	ws.policy = sandbox.Policy{
		Workspace: dir, Repository: files.Repository(), ReadOnly: ws.skills.Folders(), Hidden: hidden, Cache: filepath.Join(c.Config.DataDir, "sandbox"), Environ: c.Environ,
		Further: further, Rules: rules, Files: ws.walk, E2BKey: c.Config.Agent.E2BKey, OpenSandboxKey: c.Config.Agent.OpenSandboxKey,
		Limits: sandbox.Limits{MemoryMB: c.Config.Agent.MaxMemoryMB, Processes: c.Config.Agent.MaxProcesses, FileMB: c.Config.Agent.MaxFileMB},
	}
	ws.git, ws.web, ws.servers = git.New(files), web.New(ws.mayFollow), mcp.New(c.Config.MCP, files, filepath.Join(c.Config.DataDir, "mcp"))
	return ws, nil
}

func (c *Coder) releaseWorkspace(ws *sharedWorkspace) {
	c.mu.Lock()
	ws.users--
	last := ws.users == 0
	if last {
		delete(c.workspaces, ws.key)
	}
	c.mu.Unlock()
	if !last {
		return
	}
	ws.approved.close()
	ws.servers.Close()
	for _, box := range ws.boxes {
		if err := box.Close(); err != nil {
			c.Engine.Log.Warn("a sandbox was not closed", "kind", box.Kind(), "error", err)
		}
	}
	for _, folder := range append(ws.further, ws.unguarded.project) {
		_ = folder.Close() // it was only read
	}
}

func (ws *sharedWorkspace) dir() string { return ws.files.Dir() }

func (ws *sharedWorkspace) warnings() (all []string) {
	for _, p := range ws.skills.Problems {
		all = append(all, p.String())
	}
	return append(all, warningsOf(ws.ruleProblems())...)
}

func (ws *sharedWorkspace) sandbox(t session.Terms) (box *sandbox.Sandbox, err error) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	key, policy := boxKey{sandbox.Kind(t.Sandbox), isRemote(t) && t.AllowNetwork}, ws.policy
	if box = ws.boxes[key]; box == nil {
		policy.Network = key.network
		if box, err = sandbox.Open(key.kind, policy); err == nil {
			ws.boxes[key] = box
		}
	}
	return box, err
}

// stamp hashes a file of ordinary size, so that touching it is no change, and goes by the size and time of any other.
func (ws *sharedWorkspace) stamp(path string) session.Stamp {
	const mostHashed = 1 << 20
	s := session.Stamp{Path: path}
	_ = ws.files.Follow(path, func(e workspace.Entry) error { // what cannot be reached has no hash
		s.Hash = fmt.Sprint(e.Info.Size(), "@", e.Info.ModTime().UnixNano())
		if e.Info.Size() > mostHashed {
			return nil
		}
		file, err := e.Open()
		if err != nil {
			return err
		}
		defer file.Close()
		sum := sha256.New()
		if _, err = io.CopyBuffer(sum, io.LimitReader(file, mostHashed), make([]byte, 4096)); err == nil {
			s.Hash = hex.EncodeToString(sum.Sum(nil)[:8])
		}
		return err
	})
	return s
}
