package shell

import "testing"

func TestAPrefixCoversOneProgramWithLiteralArguments(t *testing.T) {
	for want, commands := range map[string][]string{
		"npm test":          {"npm test", "npm  test -- --watch=false 'a b'", `"npm" te\st 2>&1`, "npm test src/*.js # and no more", "npm test ';' ls"},
		"npm testify":       {"npm testify"},
		"./npm test":        {"./npm test"},
		"npm run build":     {"npm run build --silent"},
		"go test":           {"go test ./... -run X"},
		"pytest":            {"pytest", "pytest -q", "pytest tests/a.py"},
		"python3 -m pytest": {"python3 -m pytest -x"},
		"node build.js":     {"node build.js --fast"},
		"uv run pytest":     {"uv run pytest -q"},
		"npx tsc":           {"npx tsc --noEmit"},
		"git log":           {"git log -5"},
		"": {
			"", "npm test; rm a", "npm test\nrm a", "npm test && rm a", "npm test || rm a", "npm test | tee a", "npm test &", "! npm test", "(npm test)", "{ npm test; }",
			"npm test $(rm a)", "npm test `rm a`", `npm test "$(rm a)"`, "npm test <(rm a)", "npm test $X", "npm test $((1))", `npm test $'\x41'`, "npm te*", "np? test",
			"npm test >a", "npm test 2>a", "npm test >&a", "npm test <a", "npm test <<<a", "npm test <<E\n$(rm a)\nE", "npm test 2>&1 >a",
			"X=1 npm test", "env npm test", "/usr/bin/env npm test", "sh -c 'npm test'", "bash test.sh", "sudo npm test", "time npm test", "timeout 5 npm test", "eval npm test", "xargs npm test",
			"npm test --script-shell=/bin/sh", "go test -exec 'sh -c id'", "npm exec sh", "uv run python -c 1", "python3 -c 1", "node -e 1", "awk 1", "find . -name a",
			"npm", "npm --prefix a test", "npm run", "npx -y a", "git -c a=b log", "git clean -fdx", "rm a", "'npm test'", "npm test '",
		},
	} {
		for _, command := range commands {
			if got := Prefix(command); got != want {
				t.Errorf("the prefix of %q is %q, want %q", command, got, want)
			}
		}
	}
}
