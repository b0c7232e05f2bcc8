package shell

import (
	"strings"
	"testing"
)

func lines(text string) (commands []string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		commands = append(commands, strings.ReplaceAll(strings.TrimSpace(line), "⏎", "\n"))
	}
	return commands
}

var everyday = lines(`
	go test ./... 2>&1 | tail -n 20
	cd web && npm ci && npm run build
	rm a.txt b.txt
	rm -f -- -r
	rm -f *.o build/*.{a,so} my-report.txt
	for f in *.tmp; do rm -f "$f"; done
	rmdir empty
	echo rm -rf /
	echo 'find . -delete' > notes.txt
	grep -rn "rm -rf" .
	grep -r rm -r .
	git commit -m "rm -rf the old build"
	git status && git diff --stat $(git merge-base HEAD main)
	git clean -nd
	git rm -r --cached build
	find . -name '*.go' -exec gofmt -l {} +
	find . -name -delete
	find . -type f | xargs grep -l rm
	find . -name '*.py' | xargs -I{} wc -l {}
	find . -name '*.md' | head; rm notes.txt
	env CGO_ENABLED=0 FOO="$BAR" go build ./...
	timeout 30 python3 -m pytest -x -k "$NAME"
	python3 -c 'import sys; print(sys.version)'
	bash scripts/test.sh --fast "$X"
	bash -euo pipefail -c 'make && make test'
	bash --version
	shellcheck -s bash run.sh
	source .venv/bin/activate && pytest
	. "$HOME/.cargo/env"
	[ -f go.mod ] && [[ -d $DIR ]] && echo $((1 + 2))
	command -v rm bash
	cat > clean.sh <<'END'⏎rm -rf build⏎END
	trap 'echo bye' EXIT INT
	npm install rimraf typescript
	rsync -a src/ dest/
	make clean
	X=1
	# rm -rf everything`)

var asks = map[string][]string{
	"recursively": lines(`
		rm -rf build
		rm -fr build
		rm -f -R build
		rm build -vr
		rm --recursive build
		rm --rec build
		/bin/rm -r build
		\rm -r build
		r""m '-r' build
		r\⏎m -r build
		rm -{r,f} build
		rm {-r,build}
		rm $FLAGS build
		rm "$FLAGS" build
		rm "$@"
		rm -$X build
		rm $'\x2dr' build
		rm *
		shopt -s globstar; rm -f src/**/*.go
		rm $(find . -type f)
		ls; true && (cd a || { rm -r b; }) &
		echo "$(rm -r build)"
		X=$(rm -r build)
		export X=${Y:-$(rm -r build)}
		cat <(rm -r build)
		cat <<END⏎$(rm -r build)⏎END
		f() { rm -r "$1"; }
		if true; then time rm -r build; fi
		find . -delete
		find . -name '*.o' -exec rm {} \;
		find . -exec echo {} \; -delete
		find . -execdir sh -c 'rm "$1"' _ {} \;
		find . -type f | while read -r f; do rm "$f"; done
		fd -e o -x rm
		find . -print0 | xargs -0 -n 1 rm
		ls | xargs -I{} sh -c 'rm {}'
		ls | parallel 'rm {}'
		git clean -fdx
		git -C sub -c a=b clean -f
		git clean -f -e -n
		git rm -rf src
		git worktree remove old
		git submodule foreach --recursive 'git clean -fd'
		sudo -u root env -i A=1 nice -n 5 rm -r build
		timeout -s KILL 5 nohup rm -r build
		command rm -r build
		busybox rm -r build
		uv run rm -r build
		npx rimraf build
		sh -c 'rm -r build'
		bash -o pipefail -lc "sh -c 'rm -r build'"
		sudo su -c 'rm -r build'
		bash <<END⏎rm -r build⏎END
		bash <<< 'rm -r build'
		eval rm -r build
		command eval 'rm -r build'
		trap 'rm -rf "$tmp"' EXIT
		rsync -a --delete empty/ src/
		python3 -c 'import shutil; shutil.rmtree("src")'
		python3 - <<END⏎import os; os.system("rm -rf src")⏎END
		node -e 'fs.rmSync("src", {recursive: true})'`),
	"worked out only as it runs": lines(`
		$CMD build
		"$(echo rm)" -r build
		r$M -r build
		/bin/r? -r build
		{rm,-r,build}
		$'\x72m' -r build
		sudo -u root $CMD
		env A=1 timeout 5 "$CMD"
		env -S 'rm -r build'
		ls | xargs -I{} {}
		sh -c "$SCRIPT"
		eval "$(cat steps)"
		cat steps | sh
		cat steps | sudo bash -s arg
		bash <(cat steps)
		source <(cat steps)
		alias ls='rm -r'
		git -c alias.x=clean x -fd
		git $VERB -fd`),
	"cannot be parsed": {"echo 'open", "if true; then", "ls )", "sh -c 'ls ('", strings.Repeat("eval ", 12) + "ls", strings.Repeat("(", 50_000)},
}

func TestEverydayCommandsAreNotAskedAbout(t *testing.T) {
	for _, command := range everyday {
		if reason := Judge(command); reason != "" {
			t.Errorf("%s: %s", command, reason)
		}
	}
}

func TestDeletionAndWhatCannotBeReadAreAskedAbout(t *testing.T) {
	for want, commands := range asks {
		for _, command := range commands {
			if reason := Judge(command); !strings.Contains(reason, want) {
				t.Errorf("%.80s: got %q, want %q", command, reason, want)
			}
		}
	}
}

func TestOnlyTheChecksOwnStatusCounts(t *testing.T) {
	const check = "go test ./..."
	for _, command := range lines(`
		go test ./...
		go   "test" './...' # all
		go test ./... 2>&1
		go test ./... >/tmp/log
		gofmt -w . && go vet ./... && go test ./...
		gofmt -w .; go test ./...;
		cd . && time go test ./... && echo passed
		timeout 60 go test ./...
		set -euo pipefail; go test ./... 2>&1 | tail -5`) {
		if !RunsCheck(command, check) {
			t.Errorf("%s should count", command)
		}
	}
	for _, command := range lines(`
		go test ./... || true
		go test ./... | tail
		go test ./...; echo done
		go test ./...⏎true
		go test ./... &
		go test ./... && true &
		! go test ./...
		echo go test ./...
		true || go test ./...
		true # go test ./...
		go test ./... -run Nothing
		go test ./a
		GOFLAGS=-run=None go test ./...
		export PATH=fake; go test ./...
		cd other && go test ./...
		exit 0; go test ./...
		exec true && go test ./...
		trap 'exit 0' EXIT; go test ./...
		set -n; go test ./...
		set +o pipefail; go test ./... | tail
		go() { :; }; go test ./...
		if go test ./...; then :; fi
		echo $(go test ./...)
		go test ./... && sed -i s/a/b/ main.go
		go test ./... && echo broken >main.go
		go test './...`) {
		if RunsCheck(command, check) {
			t.Errorf("%s should not count", command)
		}
	}
	for _, c := range []struct {
		command, check string
		want           bool
	}{
		{"ls && cd web && npm test", "cd web && npm test", true},
		{"npm test", "cd web && npm test", false},
		{"ls; CI=1 npm test", "CI=1 npm test", true},
		{"a ;b", "a; b", true},
		{"b", "a; b", false},
		{"pytest 'a*'", "pytest a*", false},
		{"./check </dev/null", "./check <cases", false},
		{"", "", false},
	} {
		if got := RunsCheck(c.command, c.check); got != c.want {
			t.Errorf("RunsCheck(%q, %q) = %v", c.command, c.check, got)
		}
	}
}

func FuzzReadingACommandNeverPanics(f *testing.F) {
	for _, command := range append(asks["recursively"], everyday...) {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		if _, err := parse(command); err != nil && Judge(command) == "" {
			t.Errorf("%q cannot be parsed, yet passes", command)
		}
		Judge(command)
		RunsCheck(command, "go test ./...")
	})
}
