PYTHON ?= python3
BIN := .venv/bin
# Extras beyond the tests' own. `make test EXTRAS=dev,space,kenlm` needs a C++ compiler and runs more tests.
EXTRAS ?= dev,space
DEMO_MODEL := sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2

# Installing compiles no bytecode, so the first run must be free to, or each import of torch takes seconds more.
unexport PYTHONDONTWRITEBYTECODE

comma := ,
INSTALLED := .venv/.installed-$(subst $(comma),-,$(EXTRAS))
READY := $(INSTALLED) .venv/.kernels

.PHONY: demo test lint bench space

demo: $(READY)
	$(BIN)/polywer score examples/arabic_english.csv --model $(DEMO_MODEL) --show 3
	@echo
	echo "she opened the door" | $(BIN)/fastsubs -n 5 -z

test: $(READY)
	$(BIN)/pytest -n 2 --dist loadgroup

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(READY)
	$(BIN)/python -m tests.benchmarks $(ONLY)

space: $(READY)
	$(BIN)/python space/app.py

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable ".[$(EXTRAS)]"
	touch $@

# Numba notices a change to a kernel's own file, but not to the files of the functions that it calls.
.venv/.kernels: $(shell find polywer_metric fastsubs_module -name '*.py') | $(INSTALLED)
	find polywer_metric fastsubs_module -name '*.nb[ic]' -delete
	touch $@
