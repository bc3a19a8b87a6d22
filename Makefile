# `make` builds bin/mathtree. Every target finds or installs what it needs of libtorch.

BUILD := $(shell git describe --always --dirty 2>/dev/null)
GO_BUILD = go build -ldflags "-X mathtree/trainer/internal/machine.build=$(BUILD) $(LINK)"
# Each C++ compiler takes up to 2 GB.
JOBS ?= $(shell n=$$(nproc); echo $$((n < 4 ? n : 4)))

.PHONY: build library standin release install dist demo test test-slurm lint gpu-kit check-kit check-cuda clean

build: library
	$(GO_BUILD) -o bin/mathtree ./cmd/mathtree

library:
	@$(MAKE) --no-print-directory -C cgo $(if $(findstring jobserver,$(MAKEFLAGS)),,-j$(JOBS))

# Only tests use it, and it never ships.
standin: library
	@$(MAKE) --no-print-directory -C cgo/standin

export PREFIX ?= $(HOME)/.local
# The tree that install copies and dist packs.
export RELEASE ?= dist/mathtree
export ARCHIVE ?= dist/mathtree-linux-$(shell uname -m).tar.gz

release: LINK = -s -w -extld=cmd/install/link.sh
release: library
	$(GO_BUILD) -o "$$RELEASE/lib/mathtree/mathtree" ./cmd/mathtree
	@cmd/install/stage.sh "$$RELEASE"

install: release
	@cmd/install/install.sh "$$RELEASE" "$$PREFIX"

dist: release
	tar -czf "$$ARCHIVE" --owner=0 --group=0 -C "$$(dirname "$$RELEASE")" "$$(basename "$$RELEASE")"

demo: build
	bin/mathtree train configs/demo.toml
	bin/mathtree eval runs/demo/best.pt
	bin/mathtree solve runs/demo/best.pt \
		"Mia has 17 apples. She buys 8 more apples. How many apples does she have?" \
		"小明有17个苹果，又买了8个，现在有多少个苹果？"

# These packages start first, so that none of them is left to run alone at the end.
SLOWEST := ./cmd/mathtree ./trainer ./trainer/internal/model ./trainer/gpucheck

# Packages run side by side, so libtorch's threads must not spin while they wait. Tests that need several ask for them.
test: standin
	@cgo/find-libtorch.sh python
	@internal/testkit/install-readers.sh
	OMP_NUM_THREADS=1 OMP_WAIT_POLICY=passive go test -count=1 -timeout 30m $(TESTFLAGS) $(SLOWEST) ./...
	@test -e "$${MATHTREE_DATA:-$${XDG_CACHE_HOME:-$$HOME/.cache}/mathtree/data}/math23k/Math_23K.json" || \
		echo "The tests on Math23K were skipped: it is not under MATHTREE_DATA. See docs/developing.md."

# Needs root and Debian's slurm-wlm, and takes a few minutes.
test-slurm: library
	go test -c -o bin/slurm.test ./cmd/mathtree
	cd cmd/mathtree && testdata/with-slurm.sh ../../bin/slurm.test -test.v -test.run RealSlurm

# A cache that checkouts share names the files of another, and fails once that one is gone.
lint: library
	go vet ./...
	GOLANGCI_LINT_CACHE="$(CURDIR)/cgo/build/lint-cache" golangci-lint run ./...
	ruff check .
	ruff format --check .

KIT := dist/mathtree-gpu-kit

# The kit's programs look for the library beside themselves first.
gpu-kit: LINK = -s -w -r \$$ORIGIN/../cgo/build:\$$ORIGIN/../cgo/build/libtorch/lib
gpu-kit: library
	rm -rf $(KIT)
	mkdir -p $(KIT)/cgo $(KIT)/gotorch/cgotorch
	$(GO_BUILD) -o $(KIT)/bin/ ./cmd/mathtree ./trainer/gpucheck
	cp -Rp cgo/Makefile cgo/find-libtorch.sh cgo/csrc $(KIT)/cgo/
	cp trainer/gpucheck/check.sh $(KIT)/
	gotorch=$$(go list -m -f '{{.Dir}}' github.com/wangkuiyi/gotorch) && \
		install -m 644 "$$gotorch"/cgotorch/*.cc "$$gotorch"/cgotorch/*.h $(KIT)/gotorch/cgotorch/ && \
		install -m 644 "$$gotorch"/LICENSE $(KIT)/gotorch/
	tar -czf $(KIT).tar.gz -C dist $(notdir $(KIT))
	rm -rf $(KIT)
	@du -h $(KIT).tar.gz

# Unpacks the kit as a node would, and runs all of it on the stand-in. The folder is kept, to compile only what changed.
check-kit: TRIAL = dist/on-stand-in
check-kit: gpu-kit standin
	@cgo/find-libtorch.sh python
	rm -rf $(TRIAL)/results
	mkdir -p $(TRIAL)
	tar -xzf $(KIT).tar.gz -C $(TRIAL) --strip-components=1
	cp cgo/build/python $(TRIAL)/bin/python3
	PATH="$$PWD/$(TRIAL)/bin:$$PATH" LD_PRELOAD=cgo/build/standin.so $(TRIAL)/check.sh --small --out $(TRIAL)/results

# Needs no GPU, but downloads PyTorch's CUDA wheel.
check-cuda: gpu-kit
	trainer/gpucheck/against-wheel.sh $(KIT).tar.gz

clean:
	rm -rf bin dist cgo/build
