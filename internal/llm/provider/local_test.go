package provider

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"glassbox/internal/base/fault"
	"glassbox/internal/core/wire"
)

// ownFile starts as a GGUF file does. No real server is run on it.
func ownFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "My Model.gguf")
	if err := os.WriteFile(path, []byte("GGUF"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestALocalChoiceOutlivesARestart(t *testing.T) {
	s, file := newSite(t), ownFile(t)
	env := []string{"GLASSBOX_LLAMA_SERVER", filepath.Join(s.home, "missing-server")}
	r := s.start(env...)
	wantFault(t, r.StartLocal(wire.LocalStart{Path: file + "x"}), fault.BadRequest, "no file")
	wantDefault(t, r, "", "")
	if err := r.StartLocal(wire.LocalStart{Path: `"` + file + `"`}); err != nil {
		t.Fatal(err)
	}
	r.Close()
	_, err := r.Resolve(t.Context(), "local/my-model")
	wantFault(t, err, fault.ShuttingDown, "")

	idle := NewIdle(r.cfg, nil)
	defer idle.Close()
	if list := idle.AwaitModels(t.Context()); len(list.Models) != 1 || idle.Status(t.Context()).Local.Phase != "off" {
		t.Errorf("an idle registry listed %+v, with the status %+v", list, idle.localStatus())
	}

	r = s.start(env...)
	wantDefault(t, r, "local/my-model", "")
	if local := r.Status(t.Context()).Local; local.Phase == "off" || local.Model != "local/my-model" {
		t.Errorf("it did not start by itself: %+v", local)
	}
	_, err = r.Resolve(t.Context(), "local/my-model")
	wantFault(t, err, fault.ModelNotReady, "missing-server")

	if runtime.GOOS != "windows" {
		if err := os.WriteFile(env[1], []byte("#!/bin/sh\necho second life >&2\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		_, err = r.Resolve(t.Context(), "local/my-model")
		wantFault(t, err, fault.ModelNotReady, "second life")
	}

	r.StopLocal()
	wantDefault(t, s.start(env...), "", "")
}

func TestTheLabelAndTheDownloadDescribeOneModel(t *testing.T) {
	s, file := newSite(t), ownFile(t)
	server := []string{"GLASSBOX_LLAMA_SERVER", filepath.Join(s.home, "missing-server")}
	for label, env := range map[string][]string{"Qwen3 0.6B": server, "My Model.gguf": append(server, "GLASSBOX_LOCAL_MODEL", file)} {
		r := s.start(env...)
		if err := r.StartLocal(wire.LocalStart{Path: file}); err != nil {
			t.Fatal(err)
		}
		_, _ = r.local.Wait(t.Context())
		got := r.localStatus()
		if got.Phase != "failed" || got.Model != "local/my-model" || got.Label != label || (got.DownloadBytes > 0) != (label == "Qwen3 0.6B") {
			t.Errorf("want the offer of %s, got %+v", label, got)
		}
		r.StopLocal()
	}
}

func TestOnlyStartLocalDownloads(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	s, file := newSite(t), ownFile(t)
	for _, env := range [][]string{
		{"GLASSBOX_MODEL", "local/qwen3-0.6b"},
		{"GLASSBOX_MODEL", "local/my-model", "GLASSBOX_LOCAL_MODEL", file},
	} {
		r := s.start(env...)
		_, err := r.Resolve(t.Context(), env[1])
		wantFault(t, err, fault.ModelNotReady, "setup page")
		if local := r.Status(t.Context()).Local; local.Phase != "off" || local.Model != env[1] || s.log() != "" {
			t.Errorf("status %+v, requests %q", local, s.log())
		}
	}

	r := s.start()
	if err := r.StartLocal(wire.LocalStart{}); err != nil {
		t.Fatal(err)
	}
	if _, err := r.local.Wait(t.Context()); err == nil || s.log() == "" {
		t.Fatalf("the download was not tried: %v", err)
	}
	wantDefault(t, s.start(), "", "not downloaded")
}
