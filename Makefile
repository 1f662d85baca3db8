PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
PEERS := benchmarks/.peers/topmost
BENCHMARKS ?= quality fits speed topic_vectors coherence scale
EXPERIMENTS ?= ablation tables shortfalls curves topics maps vectors spaces

.PHONY: demo test lint check-install docs benchmark reproduce cuda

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

# Runs every example. The site is docs/_build/index.html.
docs: $(INSTALLED)
	$(BIN)/sphinx-build -q -W --keep-going docs docs/_build

benchmark: $(INSTALLED) $(PEERS)
	for name in $(BENCHMARKS); do $(BIN)/python benchmarks/$$name.py || exit; done

reproduce: $(INSTALLED) $(PEERS)
	cd benchmarks && for name in $(EXPERIMENTS); do \
		../$(BIN)/python -m reproduction.$$name $(ARGS) || exit; done
	cd benchmarks && ../$(BIN)/python -m reproduction.report

cuda: $(INSTALLED)
	$(BIN)/python -m pytest -q -m cuda
	$(BIN)/python benchmarks/gpu.py

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e ".[dev,distributed,docs,embeddings,plot]"
	touch $@

# Without their dependencies, since OCTIS pins scikit-learn 1.1.
$(PEERS): | $(INSTALLED)
	$(BIN)/pip install -q --no-deps --target benchmarks/.peers \
		octis==1.14.0 tomotopy==0.14.0 topmost==1.0.2
