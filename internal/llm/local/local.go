// Package local runs a model on this computer. It fetches the model's file,
// gets llama.cpp's server and keeps it as a child process. It speaks no chat
// format: callers point a Chat Completions codec at the Server that it returns.
package local

import (
	"cmp"
	"context"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"

	"glassbox/internal/base/fault"
	"glassbox/internal/llm/local/download"
	"glassbox/internal/llm/local/llamacpp"
)

// What a zero Window or ThinkingBudget stands for, in tokens.
const (
	DefaultWindow         = 8192
	DefaultThinkingBudget = 512
)

// Options configure a Manager.
type Options struct {
	// Dir is a private folder for the model and the server.
	Dir string
	// Server is the path of llama-server from the settings.
	Server string
	// ServerSource says where a missing server comes from: "", "auto", "release" or "conda".
	ServerSource string
	// HubURL is HF_ENDPOINT. Empty means huggingface.co.
	HubURL string
	// ReleasesURL is the base of the release metadata API. Empty means GitHub's.
	ReleasesURL string
	// Window and ThinkingBudget count tokens. Zero means the default.
	Window, ThinkingBudget int
	// Key is what the server demands of callers. Empty means a random one for each start.
	Key string
	Log *slog.Logger
}

// Server is a running llama-server. Each start has a new address.
type Server struct {
	// BaseURL ends in /v1.
	Model, BaseURL, Key    string
	Window, ThinkingBudget int
	// NoTools is set when the model's chat template would silently drop tools.
	NoTools bool
	// Images is set when it sees pictures.
	Images bool
}

// The values of Status.Phase.
const (
	PhaseOff         = "off"
	PhaseInstalling  = "installing"
	PhaseDownloading = "downloading"
	PhaseVerifying   = "verifying"
	PhaseStarting    = "starting"
	PhaseReady       = "ready"
	PhaseFailed      = "failed"
)

// Status describes the model that was last started, or the default one while the phase is off.
type Status struct {
	Phase string
	// Model has no provider before it. Label is for people.
	Model string
	Label string
	// DownloadBytes is what is still to fetch for the default model.
	DownloadBytes int64
	// ServerNote states the size of the llama.cpp download, when one is needed.
	ServerNote string
	// Detail says what is happening now. Done and Total count its bytes; Total is 0 when unknown.
	Detail string
	Done   int64
	Total  int64
	// Error may have several lines.
	Error   string
	NoTools bool
}

// Manager runs at most one model. It is safe for concurrent use.
type Manager struct {
	opts      Options
	installer llamacpp.Installer
	weights   download.File

	mu     sync.Mutex
	latest *run // nil before the first Start
}

// New starts nothing and writes nothing.
func New(opts Options) *Manager {
	opts.Log = cmp.Or(opts.Log, slog.New(slog.DiscardHandler))
	opts.Window = cmp.Or(opts.Window, DefaultWindow)
	opts.ThinkingBudget = cmp.Or(opts.ThinkingBudget, DefaultThinkingBudget)
	if abs, err := filepath.Abs(opts.Dir); err == nil {
		opts.Dir = abs
	}
	hub := strings.TrimRight(cmp.Or(opts.HubURL, "https://huggingface.co"), "/")
	return &Manager{
		opts: opts,
		installer: llamacpp.Installer{
			Dir: filepath.Join(opts.Dir, "llama.cpp"), Server: cleanPath(opts.Server),
			Source: opts.ServerSource, ReleasesURL: opts.ReleasesURL, Log: opts.Log,
		},
		weights: download.File{
			URL:  hub + "/" + defaultRepo + "/resolve/" + defaultRevision + "/" + defaultFile,
			Path: filepath.Join(opts.Dir, "models", defaultFile), Size: defaultSize, SHA256: defaultSHA256,
		},
	}
}

// Start brings up the GGUF file at path, or the default model when path is
// empty. It returns at once and goes on in the background. A model that is
// starting or running is left alone if it is the same one, and replaced if
// not. An error means that nothing changed.
func (m *Manager) Start(path string) error {
	if m.opts.Window < 0 || m.opts.ThinkingBudget < 0 {
		return fault.New(fault.BadRequest, "The local model's window and thinking_budget cannot be negative. Correct them in config.toml.")
	}
	path, err := checkFile(path)
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	previous := m.latest
	if previous != nil {
		if previous.path == path && previous.live() {
			return nil
		}
		previous.stop()
	}
	m.latest = m.begin(path, previous)
	return nil
}

// Stop cancels what is under way, keeps partial downloads, and returns once the child has ended.
func (m *Manager) Stop() {
	if r := m.current(); r != nil {
		r.stop()
		<-r.done
	}
}

// Status never waits for the work in the background.
func (m *Manager) Status() Status {
	status := Status{Phase: PhaseOff}
	if r := m.current(); r != nil {
		status = r.snapshot()
	}
	if status.Phase == PhaseOff {
		status.Model, status.Label = defaultName, defaultLabel
	}
	status.DownloadBytes = m.weights.Remaining()
	status.ServerNote = m.installer.Note()
	return status
}

// Wait blocks until the model that was last started is ready. It gives a
// fault.ModelNotReady if that one fails, is stopped or is replaced.
func (m *Manager) Wait(ctx context.Context) (Server, error) {
	r := m.current()
	if r == nil {
		return Server{}, errOff
	}
	return r.wait(ctx)
}

// Downloaded reports whether the default model is whole on disk.
func (m *Manager) Downloaded() bool { return m.weights.Whole() }

func (m *Manager) current() *run {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.latest
}
