PREFIX ?= $(HOME)/.local
GOLANGCI_VERSION := v2.15.0
GOLANGCI := .cache/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint
ACTIONLINT_VERSION := v1.7.12
ACTIONLINT := .cache/actionlint-$(ACTIONLINT_VERSION)/actionlint
MODULES := node_modules/.package-lock.json

export CGO_ENABLED := 0

.PHONY: run build install dist dev check test lint test-go test-web test-e2e test-e2e-long test-browsers test-sdk test-model test-agents test-live test-repos bench bench-speed bench-accuracy soak fuzz tapes gen fmt clean toolchain
.NOTPARALLEL:

run: build
	@bin/glassbox serve $(ARGS)

build: $(MODULES)
	@echo "Building Glassbox"
	@npm run --silent build -- --logLevel warn
	@go build -trimpath -ldflags "$(STRIP)" -o bin/glassbox ./cmd/glassbox

install: STRIP := -s -w
install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/glassbox "$(DESTDIR)$(PREFIX)/bin/glassbox"

# TARGETS="linux/arm64 windows/amd64" builds only those.
dist: $(MODULES)
	@npm run --silent build
	rm -rf dist
	go run ./cmd/dist $(TARGETS)

dev: build
	@scripts/dev

check: lint test-web
	GLASSBOX_TEST_QUICK=1 go test -trimpath -short ./internal/... ./cmd/... ./docs

test: lint test-go test-sdk test-web test-e2e

lint: $(MODULES) $(GOLANGCI) $(ACTIONLINT)
	$(ACTIONLINT) .github/workflows/*.yml
	$(GOLANGCI) run --build-tags model,live,agents
	cd sdkcheck && ../$(GOLANGCI) run
	npm run --silent lint
	npm run --silent typecheck
	npm run --silent gen:check

# The packages that share state between goroutines run again under the race detector, less their longest tests,
# which it would slow tenfold. It needs cgo; the product does not.
RACED := $(addprefix ./internal/,core/engine core/store server feature/class feature/coder feature/experiment feature/regression llm/provider tui agent/tools/shell agent/tools/mcp)

test-go: $(MODULES)
	@scripts/ensure-postgres
	go test -trimpath ./...
	CGO_ENABLED=1 go test -trimpath -race -short -vet=off $(RACED)

test-sdk: toolchain
	cd sdkcheck && go test -trimpath ./...

test-web: $(MODULES)
	npm run --silent test

test-e2e: WALKS := --grep-invert @long
test-e2e-long: WALKS := --grep @long
test-e2e test-e2e-long: build
	go build -trimpath -o bin/double ./e2e/double
	go build -C sdkcheck -trimpath -o ../bin/refunds ./refunds
	@scripts/ensure-chromium
	npm run --silent e2e -- $(WALKS)

# It needs Linux, with Debian's Firefox and WebKitGTK.
test-browsers: build
	go build -trimpath -o bin/double ./e2e/double
	e2e/webdriver/run.sh

test-model: build
	e2e/model/run.sh

# It installs real agents and SDKs, and needs Linux, micromamba and Python.
test-agents: build
	e2e/agents/run.sh

test-live: toolchain
	go test -tags live -count=1 -v ./e2e/live

# It fetches real projects from the package registries, and needs Python, Rust, Node, Maven, gcc and Chromium.
test-repos: toolchain
	go test ./e2e/binary -v -count=1 -timeout 40m -run TestReal -real

# Every figure in docs/evidence.md, which takes over an hour. A part that misses an aim does not stop the rest.
bench:
	@$(MAKE) --keep-going bench-speed bench-accuracy soak test-model

# Each benchmark of bench/ has a process of its own, since a child's peak memory starts from its parent's.
bench-speed: build
	go test -trimpath -run '^$$' -p 1 -bench . -benchmem ./internal/...
	go test -trimpath -c -o bin/bench ./bench
	go build -trimpath -o bin/double ./e2e/double
	cd bench && for name in $$(../bin/bench -test.list Benchmark); do \
		../bin/bench -test.run '^$$' -test.bench "^$$name$$" -test.benchtime 1x || missed=1; \
	done; cd .. && npx playwright test -c bench && [ -z "$$missed" ]

FIGURES := go test -trimpath -v -count=1

bench-accuracy: toolchain
	$(FIGURES) ./internal/safety/harm ./internal/safety/redact ./internal/feature/research ./internal/feature/regression -run '^Test(Rates|Figures|GuideFigures|ErrorRates)$$'
	$(FIGURES) ./internal/feature/experiment/cause -run Simulated -experiments 2000
	$(FIGURES) ./internal/core/prompt ./internal/feature/lesson -run 'FirstEstimate|MatchesItsTape'
	$(FIGURES) ./e2e/binary -run 'TestWhy|FirstRequest|LongRun'

# 100 kills at random moments of each kind of work, then ten busy minutes on one server.
soak: toolchain
	go test ./e2e/binary -v -count=1 -timeout 40m -run RandomKills -kills 100
	go test ./e2e/binary -count=1 -timeout 40m -run Soak -soak 10m -v

# FUZZTIME=10m gives each target longer.
fuzz: toolchain
	@scripts/fuzz $(FUZZTIME)

# Records what the lessons' tapes lack from a real model. ANEW=1 records them all again.
tapes: toolchain
	e2e/model/tapes.sh

gen: $(MODULES)
	npm run --silent gen
	go test ./internal/cli -run Reference -update

fmt: $(MODULES) $(GOLANGCI)
	$(GOLANGCI) fmt
	npx biome check --write

clean:
	rm -rf bin dist .cache node_modules web/dist/*

toolchain:
	@scripts/check-toolchain

$(MODULES): package-lock.json | toolchain
	@echo "Installing the web packages"
	@npm ci --no-audit --no-fund --loglevel=error

$(GOLANGCI): | toolchain
	GOBIN="$(abspath $(@D))" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

$(ACTIONLINT): | toolchain
	GOBIN="$(abspath $(@D))" go install github.com/rhysd/actionlint/cmd/actionlint@$(ACTIONLINT_VERSION)
