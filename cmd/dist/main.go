// Command dist writes the release archives and their checksums. Run it through
// make dist, which builds the web bundle first.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const allTargets = "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64"

func main() {
	out := flag.String("out", "dist", "the `folder` to write")
	onlyNotices := flag.Bool("notices", false, "print the licence notices for this system, and build nothing")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = strings.Fields(allTargets)
	}
	var err error
	if *onlyNotices {
		var text []byte
		if text, err = notices(nil); err == nil {
			_, err = os.Stdout.Write(text)
		}
	} else {
		err = release(*out, targets)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func release(out string, targets []string) error {
	if _, err := os.Stat("web/dist/index.html"); err != nil {
		return errors.New("the web bundle is not built; run make dist")
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	version, at := describe()
	var sums strings.Builder
	for _, target := range targets {
		system, processor, _ := strings.Cut(target, "/")
		files, err := contents(system, processor)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		folder, pack, ending := "glassbox-"+version+"-"+system+"-"+processor, tarball, ".tar.gz"
		if system == "windows" {
			pack, ending = zipped, ".zip"
		}
		archive, err := pack(folder, files, at)
		if err == nil {
			err = os.WriteFile(filepath.Join(out, folder+ending), archive, 0o644)
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), folder+ending)
		fmt.Printf("%s (%.0f MB)\n", filepath.Join(out, folder+ending), float64(len(archive))/1e6)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

// describe names and dates the archives by the commit, so that building it again gives the same bytes.
func describe() (version string, at time.Time) {
	name, err := run(nil, "git", "describe", "--tags", "--always", "--dirty")
	if err != nil {
		return "devel", time.Now()
	}
	stamp, _ := run(nil, "git", "log", "-1", "--format=%ct") // there is a commit
	seconds, _ := strconv.ParseInt(stamp, 10, 64)
	return strings.ReplaceAll(name, "/", "-"), time.Unix(seconds, 0).UTC()
}

// contents builds the program for one system, and gathers what goes with it.
func contents(system, processor string) ([]file, error) {
	dir, err := os.MkdirTemp("", "glassbox-dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	env, name := []string{"GOOS=" + system, "GOARCH=" + processor}, "glassbox"
	if system == "windows" {
		name += ".exe"
	}
	if _, err := run(env, "go", "build", "-trimpath", "-buildvcs=auto", "-ldflags=-s -w", "-o", filepath.Join(dir, name), "./cmd/glassbox"); err != nil {
		return nil, err
	}
	program, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return nil, err
	}
	text, err := notices(env)
	if err != nil {
		return nil, err
	}
	files := []file{{name, 0o755, program}, {"THIRD-PARTY-NOTICES.txt", 0o644, text}}
	for _, pattern := range []string{"LICENSE", "README.md", "docs/*.md", "docs/*/*.png", "docs/*/*.md", "deploy/*.service"} {
		paths, _ := filepath.Glob(pattern) // the patterns are valid
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			files = append(files, file{filepath.ToSlash(path), 0o644, data})
		}
	}
	return files, nil
}

func run(env []string, name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Env = append(append(os.Environ(), "CGO_ENABLED=0"), env...)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s %s: %s", name, args[0], exit.Stderr)
	}
	return strings.TrimSpace(string(out)), err
}
