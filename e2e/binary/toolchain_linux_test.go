package binary

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"glassbox/internal/testkit/double"
	"glassbox/internal/testkit/rig"
)

// packageIndex serves one Python package, two, which has a program.
func packageIndex(t *testing.T) string {
	var wheel bytes.Buffer
	archive := zip.NewWriter(&wheel)
	for name, text := range map[string]string{
		"two.py":                             "N = 2\ndef main(): print('the program ran')\n",
		"two-1.0.dist-info/METADATA":         "Metadata-Version: 2.1\nName: two\nVersion: 1.0\n",
		"two-1.0.dist-info/WHEEL":            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		"two-1.0.dist-info/entry_points.txt": "[console_scripts]\nrun-two = two:main\n",
		"two-1.0.dist-info/RECORD":           "",
	} {
		w, _ := archive.Create(name)
		_, _ = w.Write([]byte(text))
	}
	rig.Must(t, archive.Close())
	routes := http.NewServeMux()
	routes.HandleFunc("/two/", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!DOCTYPE html><a href="/two-1.0-py3-none-any.whl">two</a>`)
	})
	routes.HandleFunc("/two-1.0-py3-none-any.whl", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(wheel.Bytes()) })
	index := httptest.NewServer(routes)
	t.Cleanup(index.Close)
	return index.URL
}

func TestAnApprovedPipInstallLastsAndLeavesThePersonsPythonAlone(t *testing.T) {
	onEachSandbox(t, func(m *machine) {
		m.env = append(m.env, "PIP_INDEX_URL="+packageIndex(m.t))
		m.byHand(`site=$(python3 -m site --user-site); mkdir -p $site; echo 'N = 1' >$site/mine.py`)
		m.double.Queue(calls("bash", `{"command":"python3 -m pip install two","network":true}`), double.Reply{Text: "Installed it."})
		s := m.screen("code")
		s.enter("Install", "Allow bash? It wants to reach 127.0.0.1:")
		s.press("y" + enter)
		s.sees("● Installed it.")
		m.matches(string(m.double.Last().Body), "Exit code 0.*Successfully installed two-1.0")

		told := m.act("--allow-network", bash(`python3 -c 'import mine, two; print(mine.N, two.N)' && run-two`),
			bash(`python3 -m venv --without-pip $TMPDIR/env && python3 -m pip --python $TMPDIR/env/bin/python install -q two && ls $TMPDIR/env/bin`))
		m.matches(told[0], "Exit code 0.*1 2\nthe program ran")
		m.matches(told[1], "Exit code 0.*run-two")
		m.byHand(`! python3 -c 'import two'`)
	})
}

func TestPoolsAndTerminalsWorkWithoutOpeningThePersons(t *testing.T) {
	onEachSandbox(t, func(m *machine) {
		m.double.Queue(double.Reply{Text: "Here."})
		person := m.screen("code")
		person.enter("Keep a terminal open", "● Here.")
		terminal, err := os.Readlink(fmt.Sprintf("/proc/%d/fd/0", person.cmd.Process.Pid))
		rig.Must(m.t, err)
		shared, err := os.CreateTemp("/dev/shm", "unlisted")
		rig.Must(m.t, err)
		defer os.Remove(shared.Name())
		defer shared.Close()
		m.put("repo/use.py", `import multiprocessing, os, pty
from multiprocessing import shared_memory
if __name__ == "__main__":
    with multiprocessing.Pool(2) as pool: print(pool.map(abs, [-1, -2]))
    memory = shared_memory.SharedMemory(create=True, size=10); memory.close(); memory.unlink()
    master, peer = pty.openpty()
    os.write(master, b"typed\n"); print(os.read(peer, 10), os.isatty(peer))
    pty.spawn(["sh", "-c", "test -t 0 && echo in a terminal"])
`)
		told := m.act("", bash("python3 use.py"), bash("(: <"+terminal+") || echo unread; (: >"+terminal+") || echo unwritten; ls /dev/shm"))
		m.matches(told[0], `Exit code 0.*\[1, 2\]\nb'typed\\n' True\nin a terminal`)
		m.matches(told[1], "unread\nunwritten", "!unlisted")
	})
}

func TestThePromptSaysWhereTemporaryFilesCanGo(t *testing.T) {
	onEachSandbox(t, func(m *machine) {
		told := m.act("", bash(`touch $TMPDIR/a`), bash(`python3 -c 'import tempfile; tempfile.TemporaryFile(dir="/tmp")'`))
		m.matches(told[0], "Exit code 0")
		m.sent("so /tmp is not", !strings.Contains(told[1], "Exit code 0"))
	})
}

func TestRootWorksInAnotherUsersTreeAsThatUser(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("it needs root")
	}
	onEachSandbox(t, func(m *machine) {
		m.put("repo/src/a.txt", "a\n", "repo/roots/a.txt", "a\n", "tools/bin/greet", "#!/bin/sh\necho greeted\n", "private.txt", "PRIVATE")
		m.byHand(`git init -q; git add .; git commit -qm First; chown -R 4321:4322 .; chown -R 0:0 roots; chmod 700 . ~ ~/tools/bin/greet`)
		m.env = append(m.env, "PATH="+m.person+"/tools/bin:"+os.Getenv("PATH"))
		told := m.act("--permission-mode auto",
			bash(`set -e; greet; test -w roots/a.txt; echo b | tee -a src/a.txt roots/a.txt; mkdir made; touch made/a ~/a $TMPDIR/a; chmod +x src/a.txt; git status --short; python3 -c 'import pty; pty.openpty()'`),
			calls("write_file", `{"path":"written/a.txt","content":"a"}`, "call_tool", `{"name":"git","arguments":{"action":"add","paths":["."]}}`,
				"call_tool", `{"name":"git","arguments":{"action":"commit","message":"Second"}}`),
			calls("bash", `{"command":"readlink /proc/self/ns/net >$TMPDIR/net; exec sleep 600","background":true}`),
			bash(`until test -s $TMPDIR/net; do :; done; readlink /proc/self/ns/net | cmp - $TMPDIR/net && touch beside-a-job; cat ../private.txt /etc/shadow; touch ../new; chown 4323 src/a.txt`))
		m.matches(told[0], "Exit code 0.*greeted.* M src/a.txt")
		m.matches(told[1], "Second")
		m.matches(told[3], "Exit code 1", "!PRIVATE|root:")
		rig.Equal(m.t, m.byHand(`ls beside-a-job; find . ! -user 4321 -o ! -group 4322; test ! -e ../new`), "beside-a-job\n./roots\n./roots/a.txt\n")

		// A container's folder is often root's, and only what was copied into it the user's.
		m.byHand(`chown 0:0 .`)
		m.matches(m.act("", bash(`touch src/b.txt && git status --short`))[0], `Exit code 0.*\?\? src/b.txt`)
	})
}

func TestACommandsResultNamesTheLimitThatItMet(t *testing.T) {
	onEachSandbox(t, func(m *machine) {
		m.env = append(m.env, "GLASSBOX_MAX_MEMORY_MB=100", "GLASSBOX_MAX_PROCESSES=20", "GLASSBOX_MAX_FILE_MB=1")
		// Each is bounded, and would end by itself.
		m.put("repo/hold.py", "import sys, time\nheld = b'x' * (int(sys.argv[1]) << 20)\ntime.sleep(30)\n",
			"repo/share.py", `import mmap, os, time
reserved = mmap.mmap(-1, 1 << 40, flags=mmap.MAP_PRIVATE, prot=0)
held = b'x' * (50 << 20)
os.fork(); os.fork()
time.sleep(0.5)
`)
		told := m.act("",
			bash(`for i in 1 2 3; do (setsid python3 hold.py 50 &); done; sleep 30`),
			bash(`for i in $(seq 30); do sleep 30 & done; wait`),
			bash(`python3 -c 'import threading, time; [threading.Thread(target=time.sleep, args=[30]).start() for _ in range(400)]'`),
			bash(`head -c 2000000 /dev/zero >$TMPDIR/big; wc -c <$TMPDIR/big`),
			bash(`python3 -c 'import os; open(os.environ["TMPDIR"] + "/big", "w").write("x" * 2000000)'`),
			bash(`python3 share.py; echo "file too large"`))
		m.matches(told[0], `Exit code 137\. It was ended.* 100 MB of memory .*agent.max_memory_mb`)
		m.matches(told[1], `Exit code 137\. It was ended.* 20 processes .*agent.max_processes`)
		m.matches(told[2], `Exit code 137\. It was ended.* 320 threads`)
		m.matches(told[3], `limit of 1 MB .*agent.max_file_mb.*1048576`)
		m.matches(told[4], `Exit code 1\. .*limit of 1 MB`)
		m.matches(told[5], "Exit code 0", "!limit")
	})
}
