# docs/testing.md describes these targets and the tools that they need.

# Which conformance tests to run, as for go test -run: RUN=Torture/m68k
RUN ?= .
# Flags for the benchmark: BENCH='-rows compile -cpus aarch64'
BENCH ?=
# Flags for the conformance run: CONFORM='-parts fuzz -fuzztime 1m'
CONFORM ?=

.PHONY: build test lint conformance bench study dist judges

build:
	go build -o bin/ ./cmd/...

test: judges lint
	CMODEL_REQUIRE_TOOLS=1 go test -timeout=30m ./...

# staticcheck has a module file of its own, so that users of the library do not
# inherit its requirements.
lint:
	@unformatted=$$(gofmt -l .) && [ -z "$$unformatted" ] || { echo "gofmt: $$unformatted"; exit 1; }
	go vet ./...
	go tool -modfile=scripts/tools.mod staticcheck ./...

conformance:
	@CMODEL_FULL=1 scripts/install-judges
	@go run ./internal/dev/conform -run='$(value RUN)' $(CONFORM)

bench: judges
	@go run ./internal/dev/bench $(BENCH)

study: judges
	go run ./internal/dev/study docs

dist:
	go run ./internal/dev/release -o dist

judges:
	@scripts/install-judges
