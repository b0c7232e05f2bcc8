//go:build unix

package llamacpp

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"glassbox/internal/base/fault"
)

const works = "#!/bin/sh\necho version: 9222\n"

// micromamba installs a server, and refuses a call that could use another channel, build or the person's own folders.
const micromamba = `#!/bin/sh
[ -z "$OPENAI_API_KEY" ] || { echo "saw a key"; exit 1; }
case "$*" in
  "create --yes --quiet --root-prefix "*" --override-channels --channel conda-forge llama.cpp=9222"*) ;;
  *) echo "bad call: $*"; exit 1 ;;
esac
/bin/mkdir -p "$7/bin" && printf '#!/bin/sh\n' >"$7/bin/llama-server" && /bin/chmod +x "$7/bin/llama-server"
`

// world is a computer with nothing on its PATH, and a double of the release API.
type world struct {
	Installer
	bin       string
	asset     asset
	downloads atomic.Int32
}

func newWorld(t *testing.T, server string) *world {
	w := &world{bin: t.TempDir()}
	t.Setenv("PATH", w.bin)
	t.Setenv("MAMBA_EXE", "")
	t.Setenv("OPENAI_API_KEY", "private")
	archive := tarball(t, entry{name: "llama-b9222/llama-server", content: server})
	mux := http.NewServeMux()
	mux.HandleFunc("GET /repos/ggml-org/llama.cpp/releases/tags/b9222", func(out http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(out, `{"assets":[{"name":"llama-b9222-xcframework.zip","size":1,"digest":null},`+
			`{"name":%q,"size":%d,"digest":%s,"browser_download_url":%q}]}`, w.asset.Name, w.asset.Size, orNull(w.asset.Digest), w.asset.URL)
	})
	mux.HandleFunc("GET /archive", func(out http.ResponseWriter, _ *http.Request) {
		w.downloads.Add(1)
		_, _ = out.Write(archive)
	})
	api := httptest.NewServer(mux)
	t.Cleanup(api.Close)
	name, err := archiveName()
	must(t, err)
	w.asset = asset{name, int64(len(archive)), fmt.Sprintf("sha256:%x", sha256.Sum256(archive)), api.URL + "/archive"}
	w.Installer = Installer{Dir: t.TempDir(), ReleasesURL: api.URL + "/", Log: slog.New(slog.DiscardHandler)}
	return w
}

func orNull(text string) []byte {
	if text == "" {
		return []byte("null")
	}
	quoted, _ := json.Marshal(text)
	return quoted
}

func (w *world) onPath(t *testing.T, name, script string) string {
	path := filepath.Join(w.bin, name)
	must(t, os.WriteFile(path, []byte(script), 0o700))
	return path
}

func quiet(string, int64, int64) {}

func (w *world) wantPath(t *testing.T, want string, downloads int32) {
	t.Helper()
	if got, err := w.Ensure(t.Context(), quiet); got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if got := w.downloads.Load(); got != downloads {
		t.Errorf("%d downloads, want %d", got, downloads)
	}
	if note := w.Note(); note != "" {
		t.Errorf("with a server at hand, the note is %q", note)
	}
}

func (w *world) wantFault(t *testing.T, words ...string) {
	t.Helper()
	_, err := w.Ensure(t.Context(), quiet)
	for _, word := range words {
		if !fault.Is(err, fault.ModelNotReady) || !strings.Contains(err.Error(), word) {
			t.Errorf("got %v, want a fault with %q", err, word)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(w.Dir, "*-"+Build)); len(left) > 0 {
		t.Errorf("a failure left %v", left)
	}
}

func TestSettingsComeBeforePathAndPathBeforeDownloads(t *testing.T) {
	w := newWorld(t, works)
	w.wantPath(t, w.onPath(t, "llama-server", works), 0)
	w.Server = w.onPath(t, "my-server", works)
	w.wantPath(t, w.Server, 0)
	w.Server += "-typo"
	w.wantFault(t, "my-server-typo", "GLASSBOX_LLAMA_SERVER")
}

func TestTheReleaseIsAnnouncedAndInstalledOnce(t *testing.T) {
	w := newWorld(t, works)
	if note := w.Note(); !strings.Contains(note, "about 20 MB") || !strings.Contains(note, "about 200 MB") {
		t.Errorf("the note %q lacks a size", note)
	}
	must(t, os.MkdirAll(filepath.Join(w.Dir, "release-9222", "llama-b9222", "llama-server"), 0o700)) // debris of a crash
	var all sync.WaitGroup
	for range 3 {
		all.Go(func() { w.wantPath(t, filepath.Join(w.Dir, "release-9222", "llama-b9222", "llama-server"), 1) })
	}
	all.Wait()
}

func TestAnUncheckedReleaseIsRefused(t *testing.T) {
	for _, c := range []struct {
		words     string
		spoil     func(*world)
		downloads int32
	}{
		{"runs nothing unchecked", func(w *world) { w.asset.Digest = "" }, 0},
		{"runs nothing unchecked", func(w *world) { w.asset.Digest = "md5:" + strings.Repeat("0", 32) }, 0},
		{"not the expected one", func(w *world) { w.asset.Digest = "sha256:" + strings.Repeat("0", 64) }, 1},
		{"has no llama-b9222-bin-", func(w *world) { w.asset.Name = "other.zip" }, 0},
		{"404 Not Found", func(w *world) { w.ReleasesURL += "elsewhere" }, 0},
	} {
		t.Run(c.words, func(t *testing.T) {
			w := newWorld(t, works)
			c.spoil(w)
			w.wantFault(t, c.words, "needs micromamba", "brew install llama.cpp")
			if got := w.downloads.Load(); got != c.downloads {
				t.Errorf("%d downloads, want %d", got, c.downloads)
			}
		})
	}
}

func TestCondaFollowsAReleaseThatDoesNotRun(t *testing.T) {
	w := newWorld(t, "#!/bin/sh\necho libgomp.so.1: not found; exit 127\n")
	w.onPath(t, "micromamba", micromamba)
	w.Source = "release"
	w.wantFault(t, "does not run on this computer: libgomp.so.1: not found", "install the package libgomp1")
	w.Source = "auto"
	w.wantPath(t, filepath.Join(w.Dir, "conda-9222", "bin", "llama-server"), 2)
}

func TestABuildThatDoesNotRunSaysWhatItLacks(t *testing.T) {
	for want, got := range map[string]string{
		"Debian 13":  lacking("linux", "libc.so.6: version `GLIBC_2.38' not found"),
		"Visual C++": lacking("windows", "(exit status 0xc0000135)"),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q does not name %s", got, want)
		}
	}
}

func TestASettingChoosesConda(t *testing.T) {
	w := newWorld(t, works)
	w.Source = "anaconda"
	w.wantFault(t, `"anaconda" is not a source`)
	w.Source = "conda"
	w.onPath(t, "micromamba", "#!/bin/sh\necho nothing provides glibc; exit 1\n")
	w.wantFault(t, "nothing provides glibc")
	w.onPath(t, "micromamba", micromamba)
	w.wantPath(t, filepath.Join(w.Dir, "conda-9222", "bin", "llama-server"), 0)
}
