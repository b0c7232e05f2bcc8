package local

import (
	"context"
	"sync"

	"glassbox/internal/base/fault"
	"glassbox/internal/llm/local/download"
)

var errOff = fault.New(fault.ModelNotReady, "The local model is not running. Start it, or choose another model.")

// run is one life of one model, from Start until it fails or is stopped.
type run struct {
	path   string // empty for the default model
	ctx    context.Context
	cancel context.CancelFunc
	ready  chan struct{}
	done   chan struct{} // closed once this run's children, and all earlier runs', have ended

	mu      sync.Mutex // guards the rest; once ctx has ended, only stop changes it
	status  Status
	server  Server
	failure error
}

// begin waits for the previous run in the background, so that two models are never in memory at once.
func (m *Manager) begin(path string, previous *run) *run {
	r := &run{path: path, ready: make(chan struct{}), done: make(chan struct{})}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	r.status = Status{Phase: PhaseStarting, Model: NameOf(path), Label: LabelOf(path), Detail: "Looking for llama.cpp"}
	go func() {
		defer close(r.done)
		if previous != nil {
			<-previous.done
		}
		if !r.live() {
			return
		}
		if err := fault.From(m.work(r)); r.fail(err) {
			// The message can quote the child, which can quote a prompt.
			m.opts.Log.Warn("the local model failed", "model", NameOf(path), "cause", err.Cause)
		}
	}()
	return r
}

// work lasts as long as the model runs, and returns why it no longer does.
func (m *Manager) work(r *run) error {
	program, err := m.installer.Ensure(r.ctx, func(detail string, done, total int64) {
		r.report(PhaseInstalling, detail, done, total)
	})
	if err != nil {
		return err
	}
	file, sampling := r.path, []string(nil)
	if r.path == "" {
		file, sampling = m.weights.Path, defaultSampling
		if err := m.fetchDefault(r); err != nil {
			return err
		}
	}
	r.report(PhaseStarting, "Loading "+LabelOf(r.path), 0, 0)
	want := Server{Model: NameOf(r.path), Key: m.opts.Key, Window: m.opts.Window, ThinkingBudget: m.opts.ThinkingBudget}
	return serve(r.ctx, program, file, want, sampling, func(server Server) {
		m.opts.Log.Info("the local model is ready", "model", server.Model, "window", server.Window, "tools", !server.NoTools)
		r.succeed(server)
	})
}

func (m *Manager) fetchDefault(r *run) error {
	err := m.weights.Fetch(r.ctx, func(stage download.Stage, done int64) {
		switch stage {
		case download.Waiting:
			r.report(PhaseDownloading, "Another Glassbox is downloading "+defaultLabel, done, m.weights.Size)
		case download.Fetching:
			r.report(PhaseDownloading, "Downloading "+defaultLabel, done, m.weights.Size)
		case download.Verifying:
			r.report(PhaseVerifying, "Checking that the file is intact (SHA-256)", done, m.weights.Size)
		}
	})
	if fault.Is(err, fault.ModelNotReady) {
		return fault.New(fault.ModelNotReady,
			"%v\nYou can also use a GGUF file of your own, or set HF_ENDPOINT to a mirror of huggingface.co.", err).Because(err)
	}
	return err
}

func (r *run) live() bool { return r.ctx.Err() == nil }

// update applies change and reports true, unless the run is over.
func (r *run) update(change func()) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.live() {
		return false
	}
	change()
	return true
}

func (r *run) enterLocked(phase string) {
	r.status = Status{Phase: phase, Model: r.status.Model, Label: r.status.Label}
}

func (r *run) report(phase, detail string, done, total int64) {
	r.update(func() {
		r.enterLocked(phase)
		r.status.Detail, r.status.Done, r.status.Total = detail, done, total
	})
}

func (r *run) succeed(server Server) {
	r.update(func() {
		r.enterLocked(PhaseReady)
		r.server, r.status.NoTools = server, server.NoTools
		close(r.ready)
	})
}

func (r *run) fail(err *fault.Error) bool {
	return r.update(func() {
		r.enterLocked(PhaseFailed)
		r.failure, r.status.Error = err, err.Message
		r.cancel()
	})
}

// stop also clears a failure. It does not wait.
func (r *run) stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.enterLocked(PhaseOff)
	r.failure = errOff
	r.cancel()
}

func (r *run) snapshot() Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.status
}

func (r *run) wait(ctx context.Context) (Server, error) {
	select {
	case <-r.ready:
	case <-r.ctx.Done():
	case <-ctx.Done():
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.failure != nil:
		return Server{}, r.failure
	case r.status.Phase == PhaseReady:
		return r.server, nil
	}
	return Server{}, ctx.Err()
}
