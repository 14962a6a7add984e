PYTHON ?= python3
BIN := .venv/bin
ENV := .venv/.installed
UV := $(BIN)/uv

.PHONY: book test test-full lint bench serve reference lock browser

book: $(ENV)
	$(BIN)/hoopbook build --out _build/reference

test: lint browser
	$(BIN)/pytest -m "not full" -n 2 --dist loadfile

test-full: $(ENV) browser
	$(BIN)/pytest -m full

lint: $(ENV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

serve: book
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory _build/reference/site

# Debian's Chromium where we may install it, otherwise Playwright's own.
browser: $(ENV)
	@if command -v chromium >/dev/null; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && apt-get install -y -qq chromium; \
	else $(BIN)/playwright install chromium; fi

lock: $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 --extra dev --no-header \
		--no-annotate pyproject.toml --output-file requirements.txt

$(UV):
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

# Without bytecode every notebook kernel starts two seconds later.
$(ENV): pyproject.toml requirements.txt | $(UV)
	$(UV) pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.txt -e .
	touch $@
