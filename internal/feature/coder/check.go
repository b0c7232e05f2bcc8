package coder

import (
	"context"
	"encoding/json"
	"io/fs"
	"path"
	"strings"

	"glassbox/internal/agent/tools/workspace"
	"glassbox/internal/base/lazy"
)

var makeTest = lazy.Regexp(`(?m)^test\s*:([^=]|$)`)

// detectCheck guesses a project's test command from its files, or gives "".
// Only known test runners come out, so a project's files cannot name another program.
func detectCheck(ctx context.Context, files *workspace.Workspace, hasProgram func(string) bool) string {
	read := func(name string) string {
		text, _ := files.ReadText(ctx, name) // what cannot be read suggests nothing
		return text
	}
	has := func(name string) bool { return files.Visit(name, func(workspace.Entry) error { return nil }) == nil }
	// nearest gives the path of a file in the workspace or in a folder of the repository above it, or "".
	nearest := func(name string) string {
		for dir := "."; ; dir = path.Join(dir, "..") {
			if _, err := files.Locate(dir); err != nil {
				return ""
			} else if found := path.Join(dir, name); files.Follow(found, func(workspace.Entry) error { return nil }) == nil {
				return found
			}
		}
	}
	// Its python is a link that leads outside, so it is known by its settings.
	venv := strings.TrimSuffix(nearest(".venv/pyvenv.cfg"), "pyvenv.cfg")
	for _, name := range notesNames {
		if command := notedCheck(read(name), has); command != "" {
			if command = withPython(command, venv, hasProgram); hasRunner(command, hasProgram) {
				return command
			}
		}
	}
	var pkg struct{ Scripts struct{ Test string } }
	_ = json.Unmarshal([]byte(read("package.json")), &pkg)

	switch script := pkg.Scripts.Test; {
	case makeTest().MatchString(read("Makefile")):
		return "make test"
	case has("go.mod"):
		return "go test ./..."
	case has("Cargo.toml"):
		return "cargo test"
	case script != "" && !strings.Contains(script, "no test specified"):
		if nearest("pnpm-lock.yaml") != "" && hasProgram("pnpm") {
			return "pnpm test"
		} else if nearest("yarn.lock") != "" && hasProgram("yarn") {
			return "yarn test"
		}
		return "npm test"
	case has("pom.xml"):
		return "mvn -q -o test"
	case has("gradlew"):
		return "./gradlew --offline test"
	}
	venv = strings.TrimSuffix(nearest(".venv/bin/pytest"), "bin/pytest")
	if command := pythonCheck(ctx, files, venv, has, hasProgram); command != "" || nearest("go.mod") == "" || !hasGo(ctx, files) {
		return command
	}
	return "go test ./..."
}

func hasGo(ctx context.Context, files *workspace.Workspace) (found bool) {
	_ = files.Walk(ctx, ".", func(e workspace.Entry) error { // a folder that cannot be listed holds none
		if found = path.Ext(e.Path) == ".go"; found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

var pythonTest = lazy.Regexp(`^(tests?/)?(test_[^/]*|[^/]*_test)\.py$`)

func pythonCheck(ctx context.Context, files *workspace.Workspace, venv string, has, hasProgram func(string) bool) string {
	var found string
	_ = files.Walk(ctx, ".", func(e workspace.Entry) error { // a folder that cannot be listed holds no tests
		switch {
		case e.Info.IsDir() && e.Path != "test" && e.Path != "tests":
			return fs.SkipDir
		case pythonTest().MatchString(e.Path):
			found = e.Path
			return fs.SkipAll
		}
		return nil
	})
	switch folder, _, nested := strings.Cut(found, "/"); {
	case found == "" && !has("pytest.ini") && !has("conftest.py"):
		return ""
	case venv != "":
		return venv + "bin/python -m pytest -q"
	case hasProgram("pytest") || found == "":
		return "python3 -m pytest -q"
	case nested:
		return "python3 -m unittest discover -s " + folder
	}
	return "python3 -m unittest"
}
