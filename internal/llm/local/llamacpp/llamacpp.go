// Package llamacpp finds llama.cpp's server program, or installs a pinned
// build of it in a private folder.
package llamacpp

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"glassbox/internal/base/child"
	"glassbox/internal/base/fault"
	"glassbox/internal/llm/local/download"
)

// Build is the pinned llama.cpp build, for both sources.
const Build = "9222"

const (
	program = "llama-server"
	// marker is written last in an installation's folder, and holds the
	// program's path inside it. A folder without one is debris.
	marker = "installed"
	advice = "Install llama.cpp yourself (`brew install llama.cpp` or `winget install llama.cpp`), " +
		"or set GLASSBOX_LLAMA_SERVER to the path of a llama-server, and try again."
)

// Installer knows where llama-server may come from.
type Installer struct {
	// Dir holds what is installed.
	Dir string
	// Server is a path from the settings. When it is set, nothing else is tried.
	Server string
	// Source limits where a missing server is fetched from: "release" or "conda". "" and "auto" allow both.
	Source string
	// ReleasesURL is the base of the release metadata API. Empty means GitHub's.
	ReleasesURL string
	Log         *slog.Logger
}

// Progress hears what is happening. Total is 0 when the size is unknown.
type Progress func(detail string, done, total int64)

type source struct {
	name, label, size string
	// install fills dir and returns the program's path.
	install func(ctx context.Context, dir string, report Progress) (string, error)
}

func (in Installer) sources() ([]source, error) {
	release := source{"release", "its official release", "about 20 MB", in.installRelease}
	conda := source{"conda", "conda-forge", "about 200 MB", installConda}
	switch in.Source {
	case "", "auto":
		return []source{release, conda}, nil
	case release.name:
		return []source{release}, nil
	case conda.name:
		return []source{conda}, nil
	}
	return nil, fault.New(fault.ModelNotReady,
		"%q is not a source of llama.cpp. Set server_source or GLASSBOX_LLAMA_SOURCE to auto, release or conda.", in.Source)
}

func (in Installer) dirOf(s source) string { return filepath.Join(in.Dir, s.name+"-"+Build) }

// find returns "" when the program has to be installed.
func (in Installer) find(sources []source) string {
	if path, err := exec.LookPath(program); err == nil {
		return path
	}
	for _, s := range sources {
		inside, err := os.ReadFile(filepath.Join(in.dirOf(s), marker))
		if err != nil {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(in.dirOf(s), string(inside))); err == nil {
			return path
		}
	}
	return ""
}

// Note states what Ensure would download, and is empty when that is nothing.
func (in Installer) Note() string {
	sources, err := in.sources()
	if in.Server != "" || err != nil || in.find(sources) != "" {
		return ""
	}
	var offers []string
	for _, s := range sources {
		offers = append(offers, s.size+" from "+s.label)
	}
	return "Glassbox also fetches llama.cpp, the program that runs the model: " + strings.Join(offers, ", or if that fails ") + "."
}

// Ensure returns the path of llama-server, and installs it first if need be.
func (in Installer) Ensure(ctx context.Context, report Progress) (string, error) {
	if in.Server != "" {
		path, err := exec.LookPath(in.Server)
		if err != nil {
			return "", fault.New(fault.ModelNotReady,
				"The llama-server in the settings, %s, cannot be run: %v. Correct or remove GLASSBOX_LLAMA_SERVER or `server` in config.toml.",
				in.Server, download.Reason(err)).Because(err)
		}
		return path, nil
	}
	sources, err := in.sources()
	if err != nil {
		return "", err
	}
	if path := in.find(sources); path != "" {
		return path, nil
	}

	unlock, err := download.Lock(ctx, filepath.Join(in.Dir, "install"), func() {
		report("Waiting for another Glassbox that is installing llama.cpp", 0, 0)
	})
	if err != nil {
		return "", err
	}
	defer unlock()
	if path := in.find(sources); path != "" {
		return path, nil
	}
	var failures strings.Builder
	for _, s := range sources {
		report(fmt.Sprintf("Fetching llama.cpp from %s (%s)", s.label, s.size), 0, 0)
		path, err := in.install(ctx, s, report)
		if err == nil {
			return path, nil
		}
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		in.Log.Warn("llama.cpp was not installed", "source", s.name, "error", err)
		fmt.Fprintf(&failures, "From %s: %v\n", s.label, err)
	}
	return "", fault.New(fault.ModelNotReady, "Glassbox could not get llama.cpp, the program that runs the model.\n%s%s", &failures, advice)
}

// install leaves either a working, marked installation or nothing. It works in
// the final folder, because conda writes that folder's path into its files.
func (in Installer) install(ctx context.Context, s source, report Progress) (path string, err error) {
	dir := in.dirOf(s)
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, os.RemoveAll(dir))
		}
	}()
	if path, err = s.install(ctx, dir, report); err != nil {
		return "", err
	}
	// A build can be intact and still need libraries that this system lacks.
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	if err := run(ctx, Env(), path, "--version"); err != nil {
		return "", fmt.Errorf("that build does not run on this computer: %w%s", err, lacking(runtime.GOOS, err.Error()))
	}
	inside, err := filepath.Rel(dir, path)
	if err != nil {
		return "", err
	}
	return path, os.WriteFile(filepath.Join(dir, marker), []byte(inside), 0o600)
}

// lacking names what to install, from the last words of a build that did not start.
func lacking(goos, said string) string {
	switch {
	case strings.Contains(said, "GLIBC"):
		return "\nIt needs a newer Linux, such as Debian 13 or Ubuntu 24.04. On an older one, install micromamba, and conda-forge's build is used."
	case strings.Contains(said, "libgomp"):
		return "\nIt needs OpenMP: install the package libgomp1 (on Fedora, libgomp)."
	case goos == "windows": // which gives only a status
		return "\nIt needs Microsoft's Visual C++ Redistributable, which may be missing: winget search Microsoft.VCRedist.2015+"
	}
	return ""
}

// Env is the environment for llama-server: what tunes it for the hardware, and
// no more. Its other LLAMA_ARG_ variables can open it to the network or give
// its callers a shell.
func Env() []string {
	return child.Env("LLAMA_ARG_THREADS", "LLAMA_ARG_N_GPU_LAYERS", "LLAMA_ARG_DEVICE",
		"GGML_*", "OMP_*", "MKL_*", "CUDA_*", "HIP_*", "HSA_*", "ROCM_*", "ROCR_*", "VK_*")
}

func run(ctx context.Context, env []string, path string, args ...string) error {
	process, err := child.Start(ctx, env, path, args...)
	if err != nil {
		return err
	}
	if process.Wait() != nil {
		return errors.New(process.LastWords())
	}
	return nil
}

// locate finds the program in the first of the folders that holds it.
func locate(dirs ...string) (string, error) {
	for _, dir := range dirs {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("it holds no %s for %s", program, runtime.GOOS)
}
