package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"glassbox/internal/base/config"
	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
	"glassbox/internal/llm/local"
)

// checkModels returns an error only when it is interrupted.
func (d *doctor) checkModels() error {
	storage, err := d.cfg.Storage()
	if err == nil {
		err = withPassphrase(d.ctx, d.cfg, d.cfg.OpenKeys)
	}
	if errors.Is(err, errInterrupted) {
		return err
	}
	d.report("Key storage", storageWords[storage], err)

	t := newTrial(d.cfg)
	defer t.Close()
	status := t.Status(d.ctx)
	failing := d.checkProviders(t, status.Providers, err)

	choice, err := d.cfg.Choice()
	name := d.cfg.Model
	if name == "" {
		name = choice.Model // not the one that Glassbox would fall back on, which would hide its failure
	}
	switch {
	case name != "":
		d.checkModel("Default model", name, failing)
	case err != nil:
		d.report("Default model", "", err)
	case status.DefaultModel != "":
		d.checkModel("Default model", status.DefaultModel, failing)
	default:
		d.report("Default model", "", fault.New(fault.NoModel, "None can be used yet. Run glassbox config to enter a key or choose the local model."))
	}
	if d.cfg.FallbackModel == "" {
		d.skip("Fallback model", "none is set")
	} else {
		d.checkModel("Fallback model", d.cfg.FallbackModel, failing)
	}
	own := []string{d.cfg.Local.Model}
	if chosen := localProvider + "/" + local.NameOf(choice.LocalFile); chosen == name || chosen == d.cfg.FallbackModel {
		own = append(own, choice.LocalFile)
	}
	d.checkLocal(own, status.Local)
	return nil
}

// checkProviders calls all that are set up at once, and returns the ids of those that failed.
func (d *doctor) checkProviders(t trial, all []wire.ProviderStatus, told error) (failing []string) {
	all = slices.DeleteFunc(all, func(p wire.ProviderStatus) bool {
		stored := slices.ContainsFunc(d.cfg.StoredKeys(), func(k config.StoredKey) bool { return k.Provider == p.ID })
		return p.Source == "none" && d.cfg.Providers[p.ID].Key == "" && !stored
	})
	errs := make([]error, len(all))
	var wg sync.WaitGroup
	for i, p := range all {
		wg.Go(func() { errs[i] = t.Probe(d.ctx, p.ID) })
	}
	wg.Wait()
	for i, p := range all {
		name, well := "Provider "+p.ID, p.BaseURL+" answers"
		if source := keySource(d.cfg, p); source != "(none)" {
			well += "; key: " + source
		}
		if errs[i] != nil {
			failing = append(failing, p.ID)
		}
		if errs[i] != nil && told != nil && errs[i].Error() == told.Error() {
			d.skip(name, "not checked until its stored key can be opened")
		} else {
			d.report(name, well, errs[i])
		}
	}
	return failing
}

func (d *doctor) checkModel(role, name string, failing []string) {
	id, _, _ := strings.Cut(name, "/")
	if slices.Contains(failing, id) {
		d.skip(role, name+" is not checked until its provider works")
		return
	}
	t := newTrial(d.cfg)
	defer t.Close()
	t.draft.Model = name
	err := t.Check(name)
	if err == nil {
		if problem := t.Status(d.ctx).Problem; problem != "" {
			err = errors.New(problem)
		} else if id != localProvider {
			err = t.SaveKey(d.ctx, wire.KeyEntry{Provider: id, Model: name})
		}
	}
	if err != nil {
		err = fault.New(fault.UnknownModel, "%s cannot be used. %v", name, err)
	}
	d.report(role, name, err)
}

// checkLocal has llama-server load each file, which tests both at once. The
// downloaded model is given by its path, since as the default it would be
// fetched again if it were damaged.
func (d *doctor) checkLocal(own []string, status wire.LocalStatus) {
	dir := filepath.Join(d.cfg.DataDir, "local", "models")
	downloaded, _ := fs.Glob(os.DirFS(dir), "*.gguf") // the pattern is well formed
	for i, name := range downloaded {
		downloaded[i] = filepath.Join(dir, name)
	}
	files := slices.Compact(slices.DeleteFunc(slices.Concat(own, downloaded), func(path string) bool { return path == "" }))
	switch {
	case len(files) == 0:
		d.skip("Local model", "not set up")
		return
	case status.ServerNote != "":
		d.report("Local model", "", fault.New(fault.ModelNotReady, "The program that runs it (llama-server) is not installed. Run glassbox config --provider local to fetch it, or set GLASSBOX_LLAMA_SERVER."))
		return
	}
	for _, path := range files {
		t := newTrial(d.cfg)
		t.draft.Local.Model = ""
		var err error
		if slices.Contains(downloaded, path) && t.Status(d.ctx).Local.DownloadBytes > 0 {
			err = fault.New(fault.ModelNotReady, "%s does not have its full size. Run glassbox config --provider local to fetch it again.", path)
		} else if err = t.StartLocal(wire.LocalStart{Path: path}); err == nil {
			_, err = t.Resolve(d.ctx, localProvider+"/"+local.NameOf(path))
		}
		t.Close()
		d.report("Local model", "llama-server runs, and loads "+path, err)
	}
}
