# Every target sets up .venv on first use. Pass options on with ARGS="...".
PYTHON ?= python3
BIN := .venv/bin
LAB := $(BIN)/bookstore-lab
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest -q -n auto --maxprocesses 4
DOCS := README.md $(wildcard docs/*.md docs/course/*.md)
COG := $(BIN)/cog -I docs -p "from generated import *" -P -n utf-8 -U

.PHONY: help cancel topics data figures replicate report pitfalls test test-slow lint docs check-docs bench

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-11s %s\n", $$1, $$2}' Makefile

cancel: .venv/ready ## the order experiment: tables here, charts in figures/
	@$(LAB) cancel --out figures $(ARGS)

topics: .venv/ready ## the review experiment, likewise
	@$(LAB) topics --out figures $(ARGS)

data: .venv/ready ## write the synthetic orders and reviews to data/
	@$(LAB) generate --out data $(ARGS)

replicate: .venv/ready ## both experiments on 200 fresh seeds (a few minutes)
	@$(LAB) replicate --out figures $(ARGS)

figures: .venv/ready ## redraw every chart in figures/, and the pages in docs/pages/
	@for command in cancel topics; \
		do $(LAB) $$command --out figures --html docs/pages/$$command.html >/dev/null || exit; done
	@$(LAB) replicate --out figures >/dev/null
	@$(BIN)/python docs/course/draw.py

report: .venv/ready ## the interactive pages, in report/
	@$(LAB) cancel --html report/cancel.html $(ARGS) >/dev/null
	@$(LAB) topics --html report/topics.html $(ARGS) >/dev/null

pitfalls: .venv/ready ## six classic mistakes, and the damage of each
	@for name in accuracy test-tuning calibration same-seed label-errors leakage; \
		do $(LAB) pitfall $$name $(ARGS) && echo || exit; done

test: .venv/ready-test ## run the quick tests
	@$(PYTEST) -m "not slow" $(ARGS)

test-slow: .venv/ready-test .venv/ready-embeddings ## notebooks, the real encoder, Firefox and large files
	@$(PYTEST) -m slow $(ARGS)

lint: .venv/ready-lint ## ruff, mypy, and the direction of imports
	@$(BIN)/ruff check .
	@$(BIN)/ruff format --check .
	@$(BIN)/mypy
	@$(BIN)/lint-imports --no-cache

docs: .venv/ready-lint ## recompute the numbers in the README and docs/
	@$(COG) -r $(DOCS)
	@$(BIN)/python docs/course/collect.py

check-docs: .venv/ready-lint ## fail if one of those numbers is stale
	@$(COG) --check --diff $(DOCS)

bench: .venv/ready-bench ## measure it beside the alternatives (about 45 minutes)
	@$(BIN)/python -m benchmarks $(ARGS)

.venv/ready: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed. Name one: make PYTHON=python3.12 ...")'
	@echo "Setting up .venv; this happens once." >&2
	@$(PYTHON) -m venv .venv
	@$(INSTALL) -e . >&2
	@$(BIN)/python -m compileall -q bookstore_lab data_gen
	@touch $@

.venv/ready-%: .venv/ready
	@$(INSTALL) -e ".[$*]" >&2
	@touch $@
