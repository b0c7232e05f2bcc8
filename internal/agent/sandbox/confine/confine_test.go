//go:build linux || darwin

package confine

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// The test's own program is the child. Init runs on a locked thread.
func init() {
	if len(os.Args) != 5 || os.Args[1] != "child" {
		return
	}
	file, address := os.Args[3], os.Args[4]
	if os.Args[2] == "true" {
		if err := Self(time.Minute); err != nil {
			panic(err)
		}
	}
	_, read := os.ReadFile(file)
	_, dial := net.Dial("tcp", address)
	fmt.Println("read", read == nil, "dial", dial == nil, "write", os.Mkdir(file+".new", 0o700) == nil, "start", exec.Command("/bin/sh", "-c", ":").Run() == nil)
	os.Exit(0)
}

func TestAConfinedProcessOnlyComputesAndPrints(t *testing.T) {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	for _, confined := range []bool{false, true} {
		file := filepath.Join(t.TempDir(), "diary")
		if err := os.WriteFile(file, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		argv := []string{os.Args[0], "child", fmt.Sprint(confined), file, server.Addr().String()}
		if confined {
			argv = Command(argv...)
		}
		got, err := exec.CommandContext(t.Context(), argv[0], argv[1:]...).CombinedOutput()
		if want := fmt.Sprintf("read %[1]t dial %[1]t write %[1]t start %[1]t\n", !confined); err != nil || string(got) != want {
			t.Errorf("confined=%t gave %s%v", confined, got, err)
		}
	}
}
