PYTHON ?= python3
BIN := .venv/bin
ENV := .venv/.installed
UV := $(BIN)/uv
# Two workers, so one BLAS thread each.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile
PEERS := _build/peers
SOURCE ?= $(or $(HOOPBOOK_SOURCE),../shared/data/mirror)
SCORED_SEASONS := 2017-18 2018-19 2019-20 2020-21 2023-24 2024-25
RATED_SEASONS := 2016-17 2017-18 2018-19 2019-20 2020-21 2021-22 2022-23 2023-24
PUBLIC_RATINGS ?= ../shared/data/peers/ratings.csv
ARCHIVE := 2016-17..2024-25

.PHONY: book test test-full lint bench serve install reference scoreboard prior lock browser other-browsers

book: $(ENV)
	$(BIN)/hoopbook build --out _build/reference

test: lint browser
	$(PYTEST) -m "not full"

test-full: $(ENV) browser other-browsers
	$(PYTEST) -m full

lint: $(ENV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

install: $(ENV)

bench: $(ENV) browser $(PEERS)/.installed
	$(BIN)/python -m benchmarks.run --source $(SOURCE) --peer-python $(PEERS)/bin/python $(ARGS)

# These refresh the results that the project ships.
reference: $(ENV)
	$(BIN)/hoopbook fit --source $(SOURCE) --out _build/refit
	$(BIN)/hoopbook archive $(ARCHIVE) --source $(SOURCE) --out _build/refit
	$(BIN)/python -m hoopbook.pipeline.shipping _build/refit/results data/results

scoreboard: $(ENV)
	$(BIN)/hoopbook evaluate $(SCORED_SEASONS) --source $(SOURCE) --out _build/scoreboard
	$(BIN)/hoopbook evaluate $(RATED_SEASONS) --source $(SOURCE) --against $(PUBLIC_RATINGS) \
		--out _build/next-season
	rm -f data/scoreboard/*.csv
	cp _build/scoreboard/tables/*.csv data/scoreboard
	cp _build/next-season/tables/*.csv data/scoreboard

prior: $(ENV)
	$(BIN)/hoopbook train $(ARCHIVE) --source $(SOURCE) --out data/prior

serve: book
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory _build/reference/site

# Debian's Chromium where we may install it, otherwise Playwright's own.
browser: $(ENV)
	@if command -v chromium >/dev/null; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && apt-get install -y -qq chromium; \
	else $(BIN)/playwright install chromium; fi

# Firefox and WebKit come from Debian alone. Elsewhere their tests skip.
other-browsers:
	@if command -v firefox-esr >/dev/null && command -v WebKitWebDriver >/dev/null \
		&& command -v Xvfb >/dev/null; then :; \
	elif [ "$$(id -u)" = 0 ] && grep -qsx ID=debian /etc/os-release; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
			--no-install-recommends firefox-esr webkit2gtk-driver xvfb; \
	else echo "To test in Firefox and WebKit, install firefox-esr, webkit2gtk-driver and xvfb."; fi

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

$(PEERS)/.installed: benchmarks/peers.txt | $(UV)
	$(UV) venv --quiet --allow-existing --python $(BIN)/python $(PEERS)
	$(UV) pip install --quiet --python $(PEERS)/bin/python --compile-bytecode -r $<
	touch $@
