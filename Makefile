GO ?= go

.PHONY: build test race lint bench clean

build:
	$(GO) build -o bin/ ./cmd/ssistune

test:
	$(GO) test ./...

# The race detector needs a C compiler, which nothing else here does.
race:
	$(GO) test -race -short ./engine/... ./internal/flatfile/... ./internal/database/... ./workloads/...

lint:
	$(GO) vet ./...
	GOOS=windows $(GO) vet ./...
	golangci-lint run ./...

# Needs Linux, DuckDB's CLI on the PATH, and 3 GB in the folder for temporary files.
bench: build
	$(GO) run ./internal/cmd/bench -ssistune bin/ssistune $(BENCHFLAGS)

clean:
	rm -rf bin
