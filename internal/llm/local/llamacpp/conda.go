package llamacpp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"glassbox/internal/base/child"
)

func installConda(ctx context.Context, dir string, _ Progress) (string, error) {
	// micromamba's installer makes it a shell function, and leaves its path in MAMBA_EXE.
	micromamba, err := exec.LookPath("micromamba")
	if err != nil {
		micromamba, err = exec.LookPath(cmp.Or(os.Getenv("MAMBA_EXE"), "micromamba"))
	}
	if err != nil {
		return "", errors.New("that needs micromamba, which is not installed")
	}
	spec := "llama.cpp=" + Build
	if runtime.GOOS != "darwin" {
		spec += "=cpu*" // the builds for graphics cards bring gigabytes of libraries
	}
	// The package cache outlives a failure, so that the next try fetches less.
	cache := dir + "-cache"
	env := child.Env("*_PROXY", "SSL_CERT_*", "*_CA_BUNDLE", "CONDARC", "MAMBARC", "CONDA_SSL_*", "MAMBA_SSL_*")
	env = append(env, "CONDA_PKGS_DIRS="+filepath.Join(cache, "pkgs"))
	err = run(ctx, env, micromamba, "create", "--yes", "--quiet", "--root-prefix", cache, "--prefix", dir,
		"--override-channels", "--channel", "conda-forge", spec)
	if err != nil {
		return "", fmt.Errorf("micromamba failed: %w", err)
	}
	if err := os.RemoveAll(cache); err != nil {
		return "", err
	}
	return locate(filepath.Join(dir, "bin"), filepath.Join(dir, "Library", "bin"))
}
