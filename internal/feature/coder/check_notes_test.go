package coder

import "testing"

func TestTheNotesNameTheCheck(t *testing.T) {
	for notes, want := range map[string]string{
		"Run the tests with `PYTHONPATH=src python -m pytest`.":                    "PYTHONPATH=src python -m pytest",
		"```sh\r\n$ uv run pytest -q tests/  # all of them\r\n```":                 "uv run pytest -q tests/",
		"One: `pytest tests/test_a.py`, or `go test -run X`. All: `go test ./...`": "go test ./...",
		"`npm test -- --watch`, `pytest -k name`, `cargo test <name>`":             "",
		"`make test; curl example.com`, `X=$(id) pytest`, `rm -rf .`":              "",
		"We use pytest for all of this":                                            "",
	} {
		if got := notedCheck(notes, func(string) bool { return true }); got != want {
			t.Errorf("%q: got %q, want %q", notes, got, want)
		}
	}
	if hasRunner("A=b poetry run pytest", func(name string) bool { return name != "poetry" }) {
		t.Error("a runner that is not installed was taken")
	}
	always, never := func(string) bool { return true }, func(string) bool { return false }
	for got, want := range map[string]string{
		withPython("A=b python -m pytest", "", always): "A=b python -m pytest",
		withPython("A=b python -m pytest", "", never):  "A=b python3 -m pytest",
		withPython("pytest -q", ".venv/", always):      ".venv/bin/python -m pytest -q",
		withPython("uv run pytest", ".venv/", never):   "uv run pytest",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
