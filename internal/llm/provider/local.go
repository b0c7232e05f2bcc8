package provider

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/model"
	"glassbox/internal/core/wire"
	"glassbox/internal/llm/local"
)

const (
	localID = "local"
	// localAnswer is room for an answer after the thinking. Without a limit, a
	// small model that starts repeating itself goes on until its window is full.
	localAnswer = 2048
)

var errClosed = fault.New(fault.ShuttingDown, "Glassbox is shutting down. Start it again to use the local model.")

// StartLocal brings up a local model, downloading what is missing, and makes it the default.
func (r *Registry) StartLocal(start wire.LocalStart) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return errClosed
	}
	path := cmp.Or(unwrap(start.Path), r.cfg.Local.Model)
	if abs, err := filepath.Abs(path); err == nil && path != "" && !strings.HasPrefix(path, "~") {
		path = abs // the next start may be from another folder
	}
	if err := r.local.Start(path); err != nil {
		return err
	}
	return r.chooseLocked(func(c *config.Choice) {
		c.Model, c.LocalFile = localName(path), cmp.Or(path, c.LocalFile)
	})
}

// StopLocal stops the local model or its download, and it is no longer the
// default. What was downloaded is kept.
func (r *Registry) StopLocal() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.local.Stop()
	if choice, _ := r.cfg.Choice(); strings.HasPrefix(choice.Model, localID+"/") {
		if err := r.chooseLocked(func(c *config.Choice) { c.Model = "" }); err != nil {
			r.log.Warn("the local model is still the stored default", "error", err)
		}
	}
}

func (r *Registry) chooseLocked(change func(*config.Choice)) error {
	choice, _ := r.cfg.Choice() // a damaged file is replaced, and SaveChoice refuses a newer one
	change(&choice)
	return r.cfg.SaveChoice(choice)
}

func localName(path string) string { return localID + "/" + local.NameOf(path) }

// localFiles lists the person's own files, then "" for the default model.
func (r *Registry) localFiles() []string {
	choice, _ := r.cfg.Choice() // Status reports a damaged file
	var files []string
	for _, path := range []string{choice.LocalFile, r.cfg.Local.Model} {
		if path != "" {
			files = append(files, path)
		}
	}
	return append(files, "")
}

// findLocal returns the file of a local model that can start with no download.
func (r *Registry) findLocal(id string) (path string, err error) {
	for _, path := range r.localFiles() {
		switch {
		case local.NameOf(path) != id:
		case path == "" && !r.local.Downloaded():
			return "", fault.New(fault.ModelNotReady, "The local model is not downloaded yet. Open the setup page and choose the small local model.")
		case isGone(path):
			return "", fault.New(fault.ModelNotReady, "The local model's file, %s, is not there. Put it back, or choose another model on the setup page.", path)
		case r.local.Status().ServerNote != "":
			return "", fault.New(fault.ModelNotReady, "The program that runs local models (llama.cpp) is not installed yet. Open the setup page and start the local model there.")
		default:
			return path, nil
		}
	}
	return "", fault.New(fault.UnknownModel, "There is no local model named %.80q. Use %s, or give your own file on the setup page.", id, localName(""))
}

// isGone leaves a path that starts with ~ to the manager, which expands it.
func isGone(path string) bool {
	_, err := os.Stat(path)
	return filepath.IsAbs(path) && errors.Is(err, fs.ErrNotExist)
}

// runs reports whether the status is that of this model, at work or on its way.
func runs(s local.Status, id string) bool {
	return s.Model == id && s.Phase != local.PhaseOff && s.Phase != local.PhaseFailed
}

// wake sees to it that the model is starting or ready. It leaves another local
// model alone, since previews call it too, and two sessions would take turns
// ending each other's steps.
func (r *Registry) wake(id string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch s := r.local.Status(); {
	case r.closed:
		return errClosed
	case runs(s, id) && (s.Phase == local.PhaseDownloading || s.Phase == local.PhaseInstalling):
		return fault.New(fault.ModelNotReady, "The local model is still downloading. The setup page shows how far it is.")
	case runs(s, id):
		return nil
	case runs(s, s.Model):
		return fault.New(fault.ModelNotReady, "One local model runs at a time, and now that is %s/%s. Choose it for this session, or start %.80q on the setup page.", localID, s.Model, id)
	}
	path, err := r.findLocal(id)
	if err != nil {
		return err
	}
	if err := r.local.Start(path); err != nil {
		return fault.New(fault.ModelNotReady, "%v", fault.From(err)).Because(err)
	}
	return nil
}

func (r *Registry) resolveLocal(ctx context.Context, id string) (model.Model, error) {
	if err := r.wake(id); err != nil {
		return nil, err
	}
	server, err := r.local.Wait(ctx)
	if err != nil {
		return nil, err
	}
	if server.Model != id {
		return nil, fault.New(fault.ModelNotReady, "Another local model, %s/%s, has just been started. Choose it for this session.", localID, server.Model)
	}
	return newModel("chat", r.localTarget(server)), nil
}

// localTarget takes a server that has only its model's name, for one that is not running.
func (r *Registry) localTarget(s local.Server) model.Target {
	t := r.catalogue.Describe(model.Target{
		Provider: localID, Label: "The local model", ID: s.Model, BaseURL: s.BaseURL, Key: s.Key, KeyVariable: config.LocalKeyVariable,
		Options: r.withSettings(model.Options{Stall: slowStall, Thinking: model.ThinkingBudgeted, ThinkingBudget: s.ThinkingBudget}),
	}, model.Listed{})
	t.Info.MaxOutput, t.Info.OutputLimit = min(s.ThinkingBudget+localAnswer, s.Window), s.Window
	t.Info.Window, t.Info.NoTools, t.Info.Images = s.Window, s.NoTools, s.Images
	return r.overrule(t)
}

// localModels lists those that could be called now, and starts none.
func (r *Registry) localModels(ctx context.Context) []model.Info {
	if s := r.local.Status(); s.Phase == local.PhaseReady {
		if server, err := r.local.Wait(ctx); err == nil {
			return []model.Info{r.localTarget(server).Info}
		}
	} else if runs(s, s.Model) {
		return []model.Info{r.localTarget(local.Server{Model: s.Model}).Info}
	}
	var all []model.Info
	seen := map[string]bool{}
	for _, path := range r.localFiles() {
		if _, err := r.findLocal(local.NameOf(path)); err == nil && !seen[localName(path)] {
			seen[localName(path)] = true
			all = append(all, r.localTarget(local.Server{Model: local.NameOf(path)}).Info)
		}
	}
	return all
}

func (r *Registry) localStatus() wire.LocalStatus {
	s := r.local.Status()
	offered := r.cfg.Local.Model
	if !runs(s, s.Model) {
		s.Label = local.LabelOf(offered)
	}
	if s.Phase == local.PhaseOff {
		s.Model = local.NameOf(offered)
	}
	if s.Label != local.LabelOf("") {
		s.DownloadBytes = 0
	}
	return wire.LocalStatus{
		Phase: s.Phase, Model: localID + "/" + s.Model, Label: s.Label, DownloadBytes: s.DownloadBytes, ServerNote: s.ServerNote,
		Detail: s.Detail, Done: s.Done, Total: s.Total, Error: s.Error, NoTools: s.NoTools,
	}
}
