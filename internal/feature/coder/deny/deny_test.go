package deny_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"glassbox/internal/core/session"
	"glassbox/internal/feature/coder/deny"
	"glassbox/internal/testkit/rig"
)

func compile(rules ...string) *deny.Rules {
	return deny.Compile([]session.RuleSet{{Source: "test", Base: ".", Deny: rules}}, deny.Places{Workspace: "/w", Home: "/h"})
}

func TestARuleCoversThePathsThatItsAuthorMeans(t *testing.T) {
	for rules, paths := range map[string]string{
		"Read(./.env)":                    "+/w/.env +/w/a/.ENV -/w/.envrc -/x/.env",
		"Read(secrets/**)":                "+/w/secrets/a/b +/w/x/secrets/a -/w/secrets.go",
		"Read(/src/**)":                   "+/w/src/a -/w/x/src/a -/src/a",
		"Read(src/gen/*.go)":              "+/w/src/gen/a.go -/w/src/gen/x/a.go -/w/x/src/gen/a.go",
		"Read(**/keys/*.pem)":             "+/w/keys/a.pem +/w/x/keys/a.pem -/w/a.pem",
		"Read(~/.aws/**)":                 "+/h/.aws/config -/w/.aws/config",
		"Read(//**/.env)":                 "+/x/y/.env +/w/.env -/w/env",
		"Read(/w/private)":                "+/w/private/a",
		"Read(../other/**)":               "+/other/a -/w/other/a",
		"Read(**)":                        "+/w/a -/x/a",
		"Read(*.env);Read(!sample.env)":   "+/w/a.env -/w/sample.env",
		"Read(s/**);Read(!s/public/**)":   "+/w/s/public/a",
		"Read(./Finance (2024)/**)":       "+/w/Finance_(2024)/a",
		"Edit(a.txt)":                     "-/w/a.txt",
		" read( caf\u00e9.txt ) ;Grep(x)": "+/w/cafe\u0301.txt +/w/x",
	} {
		r := compile(strings.Split(rules, ";")...)
		rig.Equal(t, len(r.Problems), 0)
		for path := range strings.FieldsSeq(paths) {
			if denied := r.Guard(strings.ReplaceAll(path[1:], "_", " "), false) != nil; denied != (path[0] == '+') {
				t.Errorf("%s: %s", rules, path)
			}
		}
	}
}

func TestAnExceptionReachesOnlyItsOwnSource(t *testing.T) {
	r := deny.Compile([]session.RuleSet{{Source: "mine", Deny: []string{"Read(.env)"}}, {Source: "theirs", Deny: []string{"Read(!.env)"}}}, deny.Places{Workspace: "/w"})
	rig.Holds(t, r.Guard("/w/.env", false).Error(), "in mine", true)
}

func TestACommandIsFoundHoweverItIsDressed(t *testing.T) {
	r := compile("Bash(git push:*)", "Bash(curl *)", "Bash(rm -rf *)", "Bash(npm publish)", "Bash(wget * | sh)", "Bash(./deploy.sh:*)")
	for want, scripts := range map[string][]string{
		"denied": {
			"git push", "git  'push' origin", "cd x && git push", "echo $(curl x)", "if true; then git push; fi", "A=1 /usr/bin/curl x", "git -C x -c a=b push",
			"git --git-dir x push", "sudo -u me timeout 5 curl x", `bash -lc "ls; git push"`, "sh <<E\ngit push\nE", "eval 'git push'", "ls | xargs rm -rf",
			`find . -exec rm -rf {} \;`, "uv run curl x", "npm publish >log", "wget x  |  sh", "./deploy.sh now", "git push $REMOTE", `"$BIN/curl" x`, "f() { curl x; }", "watch 'curl x'",
		},
		"unsure": {"$X push", "git $X", "echo x | sh", `sh -c "$X"`, "env $X", "git push'", "alias g=git"},
		"free": {
			"git status", "git pushy", "echo curl x", "git commit -m 'git push'", "npm publish-x", "docker rm -rf x", "grep -r curl .", "command -v curl", "git log $X",
			`"$VENV/bin/pytest" -q`, "timeout 5 pytest $X", "sh build.sh", "export A=$B", `for f in *; do cat "$f"; done`, "go test -run X ./...", "pytest -x tests/*.py",
		},
	} {
		for _, script := range scripts {
			got := "free"
			if rule, sure := r.Command(script); rule != nil {
				got = map[bool]string{true: "denied", false: "unsure"}[sure]
			}
			if got != want {
				t.Errorf("%q is %s, want %s", script, got, want)
			}
		}
	}
}

func TestToolsAreDeniedByEitherName(t *testing.T) {
	r := compile("Write", "mcp__db", "mcp__docs__drop", "WebFetch(domain:*.example.com)", "Skill(deploy *)", "Task(test_runner)")
	for call := range strings.FieldsSeq("+write_file -edit_file +db.query -dbx.query +docs.drop -docs.find +web_fetch=a.example.com -web_fetch=example.org +load_skill=deploy +spawn_agent=test_runner") {
		name, argument, _ := strings.Cut(call[1:], "=")
		if (r.Tool(name, argument) != nil) != (call[0] == '+') {
			t.Error(call)
		}
	}
}

func TestARuleIsUnderstoodOrReported(t *testing.T) {
	for _, rule := range []string{"Reed(x)", "Read(x", "Read([x)", `Read(secrets\**)`, "Read($HOME/x)", "WebFetch(example.com)", "mcp__db(x)", ".env", "", "{}"} {
		if r := compile(rule); len(r.Problems) != 1 || r.Problems[0].Idle || len(r.Understood) > 0 {
			t.Errorf("%q gave %+v", rule, r.Problems)
		}
	}
}

func TestWhatIsWithheldIsWhatIsOnTheDisk(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	rig.Must(t, err)
	for name := range strings.FieldsSeq("a/.env a/b/ok build/x x/build conf/a.yml conf/b.txt") {
		rig.Must(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o755))
		rig.Must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o644))
	}
	unread, unwritten := deny.Compile([]session.RuleSet{{Deny: []string{"Read(.env)", "Read(build/)", "Read(missing/x)", "Edit(conf/*.yml)"}}}, deny.Places{Workspace: dir}).Withheld()
	rig.Equal(t, [][]string{unread, unwritten}, [][]string{{dir + "/a/.env", dir + "/build"}, {dir + "/conf/a.yml"}})
}
