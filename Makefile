PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
OCTIS := benchmarks/.peers/octis

.PHONY: demo test lint check-install benchmark

demo: $(INSTALLED)
	$(BIN)/python -m sktopic

# One thread for each worker: more would fight over the cores.
test: $(INSTALLED)
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -q -n 2 --dist loadgroup $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Installs the last commit, which builds a wheel, and runs its demo from elsewhere.
check-install: $(INSTALLED)
	folder=$$(mktemp -d) && trap 'rm -rf "$$folder"' EXIT && \
	$(BIN)/pip install -q --no-deps --target "$$folder" "git+file://$(CURDIR)" && \
	cd "$$folder" && "$(CURDIR)/$(BIN)/python" -m sktopic

benchmark: $(INSTALLED) $(OCTIS)
	$(BIN)/python benchmarks/coherence.py
	$(BIN)/python benchmarks/models.py $(ARGS)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e ".[dev,embeddings,plot]"
	touch $@

# Without its dependencies, since OCTIS pins scikit-learn 1.1.
$(OCTIS): | $(INSTALLED)
	$(BIN)/pip install -q --no-deps --target benchmarks/.peers octis==1.14.0
