//go:build linux

package sandbox

import (
	"archive/zip"
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// useHostPrograms gives the scratch home this machine's toolchains.
func (f *fixture) useHostPrograms() {
	machine := newHost(os.Environ())
	f.policy.Environ = append(f.policy.Environ, "PATH="+os.Getenv("PATH"))
	for _, known := range homes {
		if dir := machine.place(known.variable, known.usual); known.variable != "" && dir != "" {
			f.policy.Environ = append(f.policy.Environ, known.variable+"="+dir)
		}
	}
	f.policy.Cache = f.path("~/data/sandbox")
}

// outside runs a script as the person would.
func (f *fixture) outside(script string) {
	f.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = f.workspace, f.policy.Environ
	if output, err := cmd.CombinedOutput(); err != nil {
		f.Fatalf("%s: %v\n%s", script, err, output)
	}
}

// reopen stands for a later run of Glassbox.
func (f *fixture) reopen() {
	f.must(f.box.Close())
	f.box = nil
}

func (f *fixture) zip(name string, files map[string]string) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, text := range files {
		w, _ := archive.Create(name)
		_, _ = w.Write([]byte(text))
	}
	f.must(archive.Close())
	f.write(name, data.String())
}

func TestAGoProjectUsesThePersonsModulesAndBuilds(t *testing.T) {
	// With this machine's own settings, the standard library is already built.
	settings, err := exec.Command("go", "env", "GOCACHE", "GOFLAGS", "CGO_ENABLED").Output()
	if err != nil {
		t.Fatal(err)
	}
	each(t, func(f *fixture) {
		f.useHostPrograms()
		values := strings.Split(string(settings), "\n")
		f.policy.Environ = append(f.policy.Environ, "GOCACHE="+values[0], "GOFLAGS="+values[1], "CGO_ENABLED="+values[2], "GOPROXY=off", "GOTOOLCHAIN=local")
		const module = "module example.com/two\n"
		f.write("~/proxy/example.com/two/@v/v1.0.0.mod", module)
		f.write("~/proxy/example.com/two/@v/v1.0.0.info", `{"Version":"v1.0.0"}`)
		f.zip("~/proxy/example.com/two/@v/v1.0.0.zip", map[string]string{"example.com/two@v1.0.0/go.mod": module, "example.com/two@v1.0.0/two.go": "package two\nconst N = 2\n"})
		f.write("go.mod", "module project\ngo 1.24\nrequire example.com/two v1.0.0\n")
		f.write("a_test.go", "package project\nimport (\"testing\"; \"example.com/two\")\nfunc TestTwo(t *testing.T) { if two.N != 2 { t.Fail() } }\n")
		f.outside(`GOPROXY=file://$HOME/proxy GOSUMDB=off go mod download example.com/two; rm -r ~/proxy; go build testing/internal/testdeps`)

		if log := f.works("go test -vet=off -x ."); strings.Contains(log, " -p runtime ") {
			f.Errorf("the standard library was built again:\n%.1000s", log)
		}
		f.refuses(`echo x >"$H/go/pkg/mod/cache/download/example.com/two/@v/v1.0.0.mod"`)
		f.reopen()
		if log := f.works("go test -vet=off ."); !strings.Contains(log, "(cached)") {
			f.Errorf("the next run found no cache: %s", log)
		}
	})
}

// Under bubblewrap the person's npm cache shows through. Landlock has only the project's own.
func TestANodeProjectInstallsFromACache(t *testing.T) {
	each(t, func(f *fixture) {
		f.useHostPrograms()
		f.write("~/package/package.json", `{"name":"two","version":"1.0.0"}`)
		f.write("~/package/index.js", "module.exports = 2")
		registry := httptest.NewServer(http.FileServer(http.Dir(f.path("~/registry"))))
		defer registry.Close()
		f.write("~/registry/two", `{"name":"two","dist-tags":{"latest":"1.0.0"},"versions":{"1.0.0":{"name":"two","version":"1.0.0","dist":{"tarball":"`+registry.URL+`/two.tgz"}}}}`)
		f.write("~/.npmrc", "registry="+registry.URL+"/\nupdate-notifier=false\n")
		f.write("package.json", `{"dependencies":{"two":"1.0.0"}}`)
		f.outside("tar -C ~ -czf ~/registry/two.tgz package")

		const install = "npm install --no-audit --no-fund --silent"
		if info, err := f.open().Ready(f.Context()); err == nil && info.Name == Bubblewrap && hasOverlays() {
			f.outside(install)
		} else {
			first := f.sh(install)
			first.Network = true
			if code, output := f.run(first); code != 0 {
				f.Fatal(output)
			}
		}
		registry.Close()
		f.reopen()
		f.prints("rm -r node_modules; "+install+`; node -p 'require("two")'`, "2\n")
	})
}

func hasOverlays() bool {
	return exec.Command("bwrap", "--unshare-user", "--ro-bind", "/", "/", "--overlay-src", "/usr/share", "--tmp-overlay", "/usr/share", "true").Run() == nil
}

func TestAPythonProjectUsesItsEnvironment(t *testing.T) {
	each(t, func(f *fixture) {
		f.useHostPrograms()
		f.write("test_a.py", "import unittest, two\nclass T(unittest.TestCase):\n  def test(self): self.assertEqual(two.N, 2)\n")
		f.outside(`python3 -m venv --without-pip .venv; echo 'N = 2' >"$(echo .venv/lib/*/site-packages)/two.py"`)
		if log := f.works(`python3 -c 'import ssl, sqlite3' && .venv/bin/python -m unittest`); !strings.Contains(log, "Ran 1 test") {
			f.Error(log)
		}
		if cached, _ := filepath.Glob(f.path("__pycache__/test_a.*")); len(cached) != 1 {
			f.Error("no bytecode was kept")
		}
	})
}
