# Every target sets up what it needs in .venv. Only Rust and Python must be installed.
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet
RUST_SOURCES := Cargo.toml Cargo.lock $(shell find rust -name '*.rs' -o -name Cargo.toml)
export VIRTUAL_ENV := $(CURDIR)/.venv
export PYO3_PYTHON := $(CURDIR)/$(BIN)/python

.PHONY: demo test lint check-install bench bench-rust build

# make demo NAB=path/to/nab scores real detectors in place of generated ones.
demo: build .venv/demo.stamp
	$(BIN)/python $(if $(NAB),examples/nab.py "$(NAB)" --figure demo.png,examples/demo.py target/demo)

test: build .venv/dev.stamp
	cargo test --locked --package tsadscore
	$(BIN)/python -m pytest

lint: build .venv/dev.stamp
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	RUSTDOCFLAGS='-D warnings' cargo doc --locked --no-deps --package tsadscore
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest tsadscore._core

# Installs a wheel and the sdist in clean environments, and runs the shell commands of the docs.
# ARGS may name interpreters and more sources.
check-install:
	$(PYTHON) scripts/check_install.py --target-dir target/install --source wheel --source sdist --source docs $(ARGS)

# make bench ARGS=--help lists the options.
bench: build .venv/bench.stamp
	$(BIN)/python -m benches $(ARGS)

bench-rust:
	cargo bench --locked --package tsadscore --bench kernels -- $(ARGS)

build: .venv/core.stamp

.venv/build.stamp: pyproject.toml
	$(PYTHON) -m venv .venv
	$(PIP) 'pip>=25.1'
	$(PIP) --group build
	touch $@

# Without --group, maturin would install all that the tests need.
.venv/core.stamp: .venv/build.stamp $(RUST_SOURCES)
	$(BIN)/maturin develop --release --locked --quiet --group build
	touch $@

.venv/demo.stamp: .venv/build.stamp
	$(PIP) --group demo
	touch $@

.venv/dev.stamp: .venv/build.stamp
	$(PIP) --group dev
	$(PIP) --no-deps --group oracles
	touch $@

.venv/bench.stamp: .venv/dev.stamp
	$(PIP) --group bench
	touch $@
