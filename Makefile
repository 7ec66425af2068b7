# PKG and TESTFLAGS narrow a run: make test PKG=./gate TESTFLAGS='-run Payment'
PKG ?= ./...
TESTFLAGS ?= -race -timeout 15m

.PHONY: build test services lint generate

build:
	go build -o bin/memoryguard ./cmd/memoryguard

# Starts Postgres, FalkorDB and Hindsight unless they are running, tests, and stops what it started.
test:
	go run ./internal/testenv/services go test -count=1 $(TESTFLAGS) $(PKG)

# Keeps the services running, so that a bare `go test` finds them.
services:
	go run ./internal/testenv/services

lint:
	go vet $(PKG)
	golangci-lint run $(PKG)

generate:
	go generate ./internal/wire
