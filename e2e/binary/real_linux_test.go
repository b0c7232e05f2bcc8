package binary

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"glassbox/internal/testkit/rig"
)

var realProjects = flag.Bool("real", false, "fetch real projects from the package registries, and run this machine's toolchains")

func needsReal(t *testing.T) {
	if !*realProjects {
		t.Skip("make test-repos runs it")
	}
}

// realProject is a source tree, and a fault to plant in it.
type realProject struct {
	// fetch fills the current folder. The agent starts in dir.
	fetch, dir      string
	file, good, bad string
	// test is the agent's own command, failure a part of its output, and check what Glassbox must guess.
	test, failure, check string
}

func sdist(name, version string) string {
	return "pip download -q --no-deps --no-binary " + name + " " + name + "==" + version + "; tar -xf *.tar.gz --strip-components=1; rm *.tar.gz; "
}

var projects = map[string]realProject{
	"more-itertools": {
		fetch: sdist("more-itertools", "10.5.0"), file: "more_itertools/more.py", good: "sum(compress(repeat(1), zip(", bad: "sum(compress(repeat(2), zip(",
		test: "python3 -m pytest -q -k Ilen", failure: "1 failed", check: "make test",
	},
	"x-sync": {
		fetch: `cp -r "$(go mod download -json golang.org/x/sync@v0.10.0 | sed -n 's/.*"Dir": "\(.*\)",/\1/p')"/. .; chmod -R u+w .`,
		file:  "errgroup/errgroup.go", good: "return g.err", bad: "return error(nil)",
		test: "go test ./errgroup", failure: "FAIL: TestZeroGroup", check: "go test ./...",
	},
	"typos": {
		// The archive leaves out the benchmarks that its manifests name.
		fetch: sdist("typos", "1.35.5") + `sed -i '/^\[\[bench\]\]/,/^$/d' crates/*/Cargo.toml; cargo fetch -q`, dir: "crates/typos",
		file: "src/tokens.rs", good: "} else if c.is_ascii_digit() {\n            WordMode::Number", bad: "} else if c.is_ascii_digit() {\n            WordMode::Boundary",
		test: "cargo test -q", failure: "split_ident.*FAILED", check: "cargo test",
	},
	// The rest are real toolchains around a few lines of our own.
	"vitest-workspaces": {
		fetch: `mkdir -p packages/web; echo node_modules >.gitignore; echo '{"workspaces":["packages/*"]}' >package.json; cd packages/web
			echo '{"name":"web","type":"module","scripts":{"test":"vitest run"},"devDependencies":{"vitest":"3.2.4","vite":"6.3.5"}}' >package.json
			echo 'export default {test: {globals: true}}' >vitest.config.js; echo 'export const n = 2' >n.js
			echo 'import {n} from "./n.js"; test("n", () => expect(n).toBe(2))' >n.test.js; cd ../..; npm install --silent --no-audit`,
		dir: "packages/web", file: "n.js", good: "2", bad: "1", test: "npm test", failure: "expected 1 to be 2", check: "npm test",
	},
	"maven": {
		fetch: `mkdir -p src/test/java; echo target >.gitignore
			echo '<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version>
				<properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>
				<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies></project>' >pom.xml
			echo 'public class ATest { @org.junit.Test public void n() throws Exception {
				java.io.File.createTempFile("any", "").delete(); org.junit.Assert.assertEquals(2, 1 + 1); } }' >src/test/java/ATest.java
			mvn -q -B -Dmaven.repo.local=$HOME/.m2/repository test; rm -r target`,
		file: "src/test/java/ATest.java", good: "1 + 1", bad: "1 - 1", test: "mvn -q -o test", failure: "expected:<2> but was:<0>", check: "mvn -q -o test",
	},
}

func TestRealProjectsAreMendedWithDefaultSettings(t *testing.T) {
	needsReal(t)
	for name, p := range projects {
		t.Run(name, func(t *testing.T) {
			onEachSandbox(t, func(m *machine) {
				// The person's own settings fetch it, and their Go cache spares building the standard library.
				builds, _ := os.UserCacheDir()
				m.env = append(m.env, "GOCACHE="+filepath.Join(builds, "go-build"), "GOFLAGS=-trimpath -modcacherw", "CGO_ENABLED=0", "GLASSBOX_LOG_LEVEL=warn")
				person := &machine{home: &home{t: m.t, cwd: m.cwd, env: append(os.Environ(), m.env...)}}
				person.byHand(p.fetch + "\ngit init -q; git add .; git commit -qm Released")
				m.cd(filepath.Join("repo", p.dir))
				source, err := os.ReadFile(filepath.Join(m.cwd, p.file))
				rig.Must(m.t, err)
				rig.Equal(m.t, strings.Count(string(source), p.good), 1)
				m.put(filepath.Join("repo", p.dir, p.file), strings.Replace(string(source), p.good, p.bad, 1))
				m.byHand("git commit -qam Fault")

				test, _ := json.Marshal(map[string]any{"command": p.test, "timeout_seconds": 900})
				edit, _ := json.Marshal(map[string]string{"path": p.file, "old_text": p.bad, "new_text": p.good})
				m.double.Queue(calls("bash", string(test)), bash("git log --oneline -- "+p.file), readCall(p.file), calls("edit_file", string(edit)))
				_, log := m.start("run", "Make the failing test pass").finish(0)
				requests := m.double.Requests()
				m.matches(string(requests[0].Body), "The project's check: "+p.check)
				m.matches(lastWords(m.t, requests[1]), "Exit code [1-9].*"+p.failure)
				m.matches(lastWords(m.t, requests[2]), "Fault.*Released")
				m.matches(log, "Verified")
				m.byHand("git diff --exit-code HEAD~1")
				m.t.Logf("the first request has %d bytes\n%s", len(requests[0].Body), log)
			})
		})
	}
}

func TestRealRuntimesStartUnderTheDefaultLimits(t *testing.T) {
	needsReal(t)
	onEachSandbox(t, func(m *machine) {
		m.put("repo/a.c", "int main(void) { return 0; }", "repo/A.java", `class A { public static void main(String[] a) {} }`)
		for _, command := range []string{
			`node -e 'const held = Array.from({length: 8}, () => new WebAssembly.Memory({initial: 1, maximum: 65536})); setTimeout(() => held, 300)'`,
			`java -Xmx30g A.java && java -XX:+UseZGC A.java`,
			`gcc -fsanitize=address,undefined a.c -o $TMPDIR/a && $TMPDIR/a`,
			`gcc -fsanitize=thread a.c -o $TMPDIR/a && $TMPDIR/a`,
			`chromium-headless-shell --no-sandbox --dump-dom 'data:text/html,<script>document.write(6*7)</script>' | grep 42`,
		} {
			m.matches(command+"\n"+m.act("--permission-mode auto", bash(command))[0], "Exit code 0")
		}
	})
}
