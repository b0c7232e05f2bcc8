//go:build unix

package llamacpp

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// entry is a file, or a symbolic link when it has a target.
type entry struct{ name, content, target string }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tarball(t *testing.T, entries ...entry) []byte {
	var out bytes.Buffer
	packed := gzip.NewWriter(&out)
	w := tar.NewWriter(packed)
	for _, e := range entries {
		header := &tar.Header{Name: e.name, Mode: 0o4755, Size: int64(len(e.content))}
		if e.target != "" {
			header.Typeflag, header.Linkname = tar.TypeSymlink, e.target
		}
		must(t, w.WriteHeader(header))
		_, err := io.WriteString(w, e.content)
		must(t, err)
	}
	must(t, w.Close())
	must(t, packed.Close())
	return out.Bytes()
}

func zipped(t *testing.T, entries ...entry) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, e := range entries {
		file, err := w.Create(e.name)
		must(t, err)
		_, err = io.WriteString(file, e.content)
		must(t, err)
	}
	must(t, w.Close())
	return out.Bytes()
}

// unpackBelow unpacks two levels below base, so that an escape would land where the test can see it.
func unpackBelow(t *testing.T, base, name string, data []byte) (string, error) {
	archive := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(archive, data, 0o600))
	dir := filepath.Join(base, "a", "b")
	return dir, unpack(archive, dir)
}

func TestUnpackKeepsFilesAndLibraryLinks(t *testing.T) {
	dir, err := unpackBelow(t, t.TempDir(), "x.tar.gz", tarball(t,
		entry{name: "./top/"},
		entry{name: "./top/lib.so", target: "lib.so.0"},
		entry{name: "./top/lib.so.0", content: "code"}))
	must(t, err)
	if got, err := os.ReadFile(filepath.Join(dir, "top", "lib.so")); string(got) != "code" {
		t.Errorf("through the link: %q, %v", got, err)
	}
	info, err := os.Stat(filepath.Join(dir, "top", "lib.so.0"))
	must(t, err)
	if info.Mode() != 0o700 {
		t.Errorf("mode is %v, want private, runnable and not setuid", info.Mode())
	}

	dir, err = unpackBelow(t, t.TempDir(), "x.zip", zipped(t, entry{name: "bin/"}, entry{name: "bin/ggml.dll", content: "code"}))
	must(t, err)
	if got, err := os.ReadFile(filepath.Join(dir, "bin", "ggml.dll")); string(got) != "code" {
		t.Errorf("from the zip: %q, %v", got, err)
	}
}

func TestUnpackStaysInItsFolder(t *testing.T) {
	base := t.TempDir()
	for name, data := range map[string][]byte{
		"parent.tar.gz":        tarball(t, entry{name: "../out", content: "x"}),
		"absolute.tar.gz":      tarball(t, entry{name: filepath.Join(base, "out"), content: "x"}),
		"link-up.tar.gz":       tarball(t, entry{name: "up", target: ".."}, entry{name: "up/out", content: "x"}),
		"link-absolute.tar.gz": tarball(t, entry{name: "base", target: base}),
		"link-chain.tar.gz":    tarball(t, entry{name: "here", target: "."}, entry{name: "chain", target: "here/../out"}),
		"link-placed.tar.gz":   tarball(t, entry{name: "../out", target: "x"}),
		"parent.zip":           zipped(t, entry{name: "../../out", content: "x"}),
	} {
		if _, err := unpackBelow(t, base, name, data); err == nil {
			t.Errorf("%s was accepted", name)
		}
		for _, outside := range []string{filepath.Join(base, "out"), filepath.Join(base, "a", "out")} {
			if _, err := os.Lstat(outside); err == nil {
				t.Fatalf("%s wrote %s", name, outside)
			}
		}
	}
}

func TestUnpackRefusesAHugeFile(t *testing.T) {
	var out bytes.Buffer
	packed := gzip.NewWriter(&out)
	must(t, tar.NewWriter(packed).WriteHeader(&tar.Header{Name: "huge", Size: unpackLimit + 1}))
	must(t, packed.Close())
	if _, err := unpackBelow(t, t.TempDir(), "x.tar.gz", out.Bytes()); err == nil || !strings.Contains(err.Error(), "1 GiB") {
		t.Errorf("got %v", err)
	}
}
