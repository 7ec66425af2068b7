# PKG and TESTFLAGS narrow a run: make test PKG=./gate TESTFLAGS='-run Payment'
PKG ?= ./...
TESTFLAGS ?= -race -timeout 15m
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
COMMIT ?= $(shell git rev-parse HEAD 2>/dev/null)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
BUILD = CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION) -X main.commit=$(COMMIT)'

# Leaving out debug information shortens every compile and link, and equal flags let the targets share compiled packages.
test services lint generate schemathesis: export GOFLAGS += -buildvcs=false -trimpath -ldflags=-w -gcflags=memoryguard/...=-dwarf=false
# Under the race detector, wazero's compiler takes over a minute for the PDF engine. Exempt no package that
# instantiates sync.Map: the linker may pick its copy for everyone, and the detector then reports false races.
COMPILER = $(addprefix github.com/tetratelabs/wazero/internal/engine/wazevo/,frontend ssa backend/...)
test services lint generate schemathesis: export GOFLAGS += $(patsubst %,-gcflags=%=-race=false,$(COMPILER))

# golangci-lint caches findings with their absolute paths, so two checkouts must not share a cache.
lint: export GOLANGCI_LINT_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/memoryguard-lint$(CURDIR)

.PHONY: build test services lint generate schemathesis dist

build:
	$(BUILD) -o bin/ ./cmd/...

# Starts Postgres, FalkorDB and Hindsight unless they are running, tests, and stops what it started. Vetting is lint's job.
test:
	go run ./internal/testkit/testenv/services go test -count=1 -vet=off $(TESTFLAGS) $(PKG)

# Keeps the services running, so that a bare `go test` finds them.
services:
	go run ./internal/testkit/testenv/services

lint:
	go vet $(PKG)
	golangci-lint run $(PKG)

generate:
	go generate ./internal/wire

# Sends generated requests to every operation of openapi.yaml. It takes minutes, so CI leaves it out.
schemathesis:
	python3 -m venv bin/schemathesis
	bin/schemathesis/bin/pip install -q schemathesis==4.32.5
	SCHEMATHESIS=$(CURDIR)/bin/schemathesis/bin/st go run ./internal/testkit/testenv/services go test -count=1 -v -timeout 1h -run Schemathesis ./api

# One archive for each platform, holding the two static programs, the docs and the files that they link to.
dist:
	rm -rf dist/memoryguard-* dist/SHA256SUMS
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=memoryguard-$(VERSION)-$$os-$$arch; \
		GOOS=$$os GOARCH=$$arch $(BUILD) -o dist/$$name/ ./cmd/...; \
		tar -cf - $(wildcard README.md LICENSE) docs openapi.yaml gate/builtin.yaml fixtures/calls/attacks.txt fixtures/calls/twins.txt | tar -C dist/$$name -xf -; \
		tar -C dist -czf dist/$$name.tar.gz $$name; rm -r dist/$$name; \
	done
	cd dist && $$(command -v sha256sum || echo shasum -a 256) *.tar.gz >SHA256SUMS
