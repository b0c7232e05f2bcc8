package llamacpp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"glassbox/internal/base/lazy"
	"glassbox/internal/llm/local/download"
)

const tag = "b" + Build

// archives names each platform's official archive, less its common start.
var archives = map[string]string{
	"linux/amd64":   "ubuntu-x64.tar.gz",
	"linux/arm64":   "ubuntu-arm64.tar.gz",
	"darwin/amd64":  "macos-x64.tar.gz",
	"darwin/arm64":  "macos-arm64.tar.gz",
	"windows/amd64": "win-cpu-x64.zip",
	"windows/arm64": "win-cpu-arm64.zip",
}

var sha256Digest = lazy.Regexp(`^sha256:([0-9a-fA-F]{64})$`)

// asset is a file of a release, as GitHub's API describes it.
type asset struct {
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	Digest string `json:"digest"`
	URL    string `json:"browser_download_url"`
}

func archiveName() (string, error) {
	platform := runtime.GOOS + "/" + runtime.GOARCH
	if archives[platform] == "" {
		return "", fmt.Errorf("there is no build for %s", platform)
	}
	return "llama-" + tag + "-bin-" + archives[platform], nil
}

func (in Installer) installRelease(ctx context.Context, dir string, report Progress) (string, error) {
	name, err := archiveName()
	if err != nil {
		return "", err
	}
	assets, err := in.assets(ctx)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(assets, func(a asset) bool { return a.Name == name })
	if i < 0 {
		return "", fmt.Errorf("release %s has no %s", tag, name)
	}
	digest := sha256Digest().FindStringSubmatch(assets[i].Digest)
	if digest == nil || assets[i].Size <= 0 {
		return "", fmt.Errorf("the release states no size and checksum (SHA-256) for %s, and Glassbox runs nothing unchecked", name)
	}

	archive := download.File{URL: assets[i].URL, Path: filepath.Join(in.Dir, name), Size: assets[i].Size, SHA256: digest[1]}
	err = archive.Fetch(ctx, func(stage download.Stage, done int64) {
		if stage == download.Fetching {
			report("Downloading llama.cpp, the program that runs the model", done, archive.Size)
		}
	})
	if err != nil {
		return "", err
	}
	defer os.Remove(archive.Path)
	report("Unpacking llama.cpp", 0, 0)
	if err := unpack(archive.Path, dir); err != nil {
		return "", fmt.Errorf("%s could not be unpacked: %w", name, err)
	}
	return locate(dir, filepath.Join(dir, "llama-"+tag), filepath.Join(dir, "build", "bin"))
}

func (in Installer) assets(ctx context.Context) ([]asset, error) {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	base := strings.TrimRight(cmp.Or(in.ReleasesURL, "https://api.github.com"), "/")
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, base+"/repos/ggml-org/llama.cpp/releases/tags/"+tag, nil)
	if err != nil {
		return nil, fmt.Errorf("GLASSBOX_LLAMA_RELEASES_URL is not a web address: %w", download.Reason(err))
	}
	req.Header.Set("Accept", "application/vnd.github+json")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, fmt.Errorf("%s could not be reached: %w", req.URL.Host, download.Reason(err))
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %d %s", req.URL.Host, resp.StatusCode, http.StatusText(resp.StatusCode))
	}
	var release struct {
		Assets []asset `json:"assets"`
	}
	if err := json.NewDecoder(io.LimitReader(resp.Body, 8<<20)).Decode(&release); err != nil {
		return nil, fmt.Errorf("%s did not describe a release: %w", req.URL.Host, err)
	}
	return release.Assets, nil
}
