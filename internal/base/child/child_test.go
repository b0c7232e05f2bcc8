//go:build unix

package child

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// family holds a named pipe open in a child and a grandchild, so its reader
// sees the end exactly when both are gone.
const family = `trap '' TERM HUP; exec 3>"$0"; tail -f /dev/null & echo up >&3; wait`

func TestMain(m *testing.M) {
	if pipe := os.Getenv("CHILD_TEST_PIPE"); pipe != "" {
		p, err := Start(context.Background(), Env(), "/bin/sh", "-c", family, pipe)
		if err != nil {
			panic(err)
		}
		panic(p.LastWords())
	}
	m.Run()
}

// wantFamilyToEnd starts a family, ends it once it is up, and blocks for as long as any of it lives.
func wantFamilyToEnd(t *testing.T, start func(pipe string) (end func())) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	end := start(pipe)
	file, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if line, err := bufio.NewReader(file).ReadString('\n'); line != "up\n" {
		t.Fatalf("the family said %q, %v", line, err)
	}
	end()
	if _, err := io.ReadAll(file); err != nil {
		t.Fatal(err)
	}
}

func TestChildrenEndWhenTheParentIsKilled(t *testing.T) {
	wantFamilyToEnd(t, func(pipe string) func() {
		parent := exec.Command(os.Args[0])
		parent.Env = append(os.Environ(), "CHILD_TEST_PIPE="+pipe)
		if err := parent.Start(); err != nil {
			t.Fatal(err)
		}
		return func() {
			_ = parent.Process.Kill()
			_ = parent.Wait()
		}
	})
}

func TestChildrenEndWithTheContext(t *testing.T) {
	wantFamilyToEnd(t, func(pipe string) func() {
		ctx, cancel := context.WithCancel(t.Context())
		p, err := Start(ctx, Env(), "/bin/sh", "-c", family, pipe)
		if err != nil {
			t.Fatal(err)
		}
		return func() {
			cancel()
			if p.Wait() == nil {
				t.Error("a killed program counts as a success")
			}
		}
	})
}

func TestLastWordsArePlainAndShort(t *testing.T) {
	script := `seq 1 20000; printf '\n\033[31mout of\a memory\033[0m\r\n' >&2; printf '%0300d\n' 0; exit 7`
	p, err := Start(t.Context(), Env(), "/bin/sh", "-c", script)
	if err != nil {
		t.Fatal(err)
	}
	want := "19995\n19996\n19997\n19998\n19999\n20000\nout of memory\n" + strings.Repeat("0", 240) + "…\n(exit status 7)"
	if got := p.LastWords(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEnvPassesOnlyWhatIsNamed(t *testing.T) {
	want := map[string]bool{
		"LC_ALL": true, "GGML_METAL": true, "https_proxy": true,
		"ANTHROPIC_API_KEY": false, "GLASSBOX_DATABASE_URL": false, "GGML_TOKEN": false,
	}
	for name := range want {
		t.Setenv(name, "C")
	}
	env := Env("GGML_*", "*_PROXY")
	for name, passes := range want {
		if slices.Contains(env, name+"=C") != passes {
			t.Errorf("%s passes: %v, want %v", name, !passes, passes)
		}
	}
}
