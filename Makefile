# Each target installs what it needs into .venv.
PYTHON ?= python3
BIN := .venv/bin
RUN := PATH="$(CURDIR)/$(BIN):$$PATH"

.PHONY: lab test lint notebooks book test-browser bench animation
.PRECIOUS: .venv/.with-%

lab: .venv/.with-course ## open the course; pass Jupyter's options as ARGS="--port 9999"
	$(RUN) bayesinv lab $(ARGS)

test: .venv/.with-test
	$(RUN) OPENBLAS_NUM_THREADS=1 pytest -q --nbval -n 2 --dist loadscope

lint: .venv/.with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

notebooks: .venv/.with-course ## run every chapter, and store clean outputs
	$(RUN) python -m tools.refresh

book: .venv/.with-book ## needs npm, for MathJax
	$(RUN) python -m docs.book

test-browser: book .venv/.with-test .venv/.with-browser ## needs Chromium
	$(RUN) pytest -q tests/browser -o addopts=

bench: .venv/.with-browser ## needs Chromium
	$(RUN) python -m benchmarks

animation: .venv/.with-course ## the README's moving picture
	$(RUN) python -m tools.animation

.venv/.with-course: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("bayesinv needs Python 3.11 or newer: try make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --disable-pip-version-check -e .
	touch $@

.venv/.with-%: .venv/.with-course
	$(BIN)/python -m pip install --disable-pip-version-check --quiet -e '.[$*]'
	touch $@
