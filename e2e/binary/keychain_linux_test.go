package binary

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"

	"github.com/godbus/dbus/v5"
)

// busConfig starts no service by itself, so that only the test's own keyring is on the bus.
const busConfig = `<busconfig><type>session</type><listen>unix:path=SOCKET</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

// startKeyring runs an unlocked GNOME Keyring on a private bus, and returns the variable that leads there.
func startKeyring(t *testing.T) string {
	dir, err := os.MkdirTemp("", "keyring") // a socket's path must be short
	rig.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	daemon := func(name string, args ...string) *exec.Cmd {
		if _, err := exec.LookPath(name); err != nil {
			t.Skipf("THE KEYCHAIN WAS NOT TESTED: %v", err)
		}
		cmd := exec.CommandContext(t.Context(), name, args...)
		t.Cleanup(func() { _ = cmd.Wait() })
		return cmd
	}
	config := filepath.Join(dir, "bus.conf")
	rig.Must(t, os.WriteFile(config, []byte(strings.Replace(busConfig, "SOCKET", filepath.Join(dir, "bus"), 1)), 0o600))
	bus := daemon("dbus-daemon", "--nofork", "--print-address", "--config-file", config)
	out, err := bus.StdoutPipe()
	rig.Must(t, err)
	rig.Must(t, bus.Start())
	address, err := bufio.NewReader(out).ReadString('\n')
	rig.Must(t, err)
	address = strings.TrimSpace(address)

	conn, err := dbus.Connect(address)
	rig.Must(t, err)
	defer conn.Close()
	owned := make(chan *dbus.Signal, 8)
	conn.Signal(owned)
	rig.Must(t, conn.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, "org.freedesktop.secrets")))

	variable := "DBUS_SESSION_BUS_ADDRESS=" + address
	keyring := daemon("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	keyring.Env, keyring.Stdin = []string{variable, "HOME=" + dir, "XDG_RUNTIME_DIR=" + dir}, strings.NewReader("login password")
	rig.Must(t, keyring.Start())
	for limit := time.After(time.Minute); ; {
		select {
		case signal := <-owned:
			if strings.HasSuffix(signal.Name, "NameOwnerChanged") {
				return variable
			}
		case <-limit:
			t.Fatal("GNOME Keyring did not start")
		}
	}
}

func TestKeysMoveToARealKeychainAndBack(t *testing.T) {
	away := newcomer(t)
	desktop := away.with(startKeyring(t))
	desktop.saveKey()
	desktop.run("config --storage keychain", "", 0, "this computer's keychain")
	desktop.run("config --provider groq --key-stdin", double.Key, 0, "saved in this computer's keychain")
	desktop.run("config --model "+haiku, "", 0)
	desktop.answers(haiku)
	rig.Equal(t, desktop.filesHolding(double.Key), nil)

	away.run("doctor", "", 1, `^FAIL +Key storage: .*keychain.*unlock it`)
	away.run("config --storage file", "", 1, "keychain")
	rig.Holds(t, desktop.run("config --provider groq --remove-key", "", 0, "forgotten"), "yourself", false)
	desktop.run("config --storage file", "", 0)
	rig.Equal(t, desktop.filesHolding(double.Key), []string{"keys/anthropic.json"})
}

func TestWithoutAKeychainTheKeyStaysWhereItWas(t *testing.T) {
	h := newcomer(t)
	h.saveKey()
	h.run("config --storage keychain", "", 1, "keychain cannot be used.*--storage encrypted")
	h.run("config --show", "", 0, `^Key storage +file`, `^anthropic +stored \(file\) `)
}
