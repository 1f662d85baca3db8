PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
PEERS := benchmarks/.peers/evoc
VENDOR := sktopic/inspection/_report/vendor
BENCHMARKS ?= themes mentions new_themes languages quality shares steering findings coding checks planted lemmas awkward fits speed command round topic_vectors coherence scale
EXPERIMENTS ?= ablation tables shortfalls curves topics maps vectors spaces

# One thread for each worker: more would fight over the cores.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -q -n 2 --dist loadgroup
IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null

.PHONY: demo test test-slow lint lint-report vendor check-install docs benchmark reproduce cuda check-python

demo: $(INSTALLED)
	$(BIN)/python -m sktopic

test: $(INSTALLED)
	$(PYTEST) -m "not slow" $(ARGS)

# Long fits, real corpora, downloads, other processes and a browser.
test-slow: $(INSTALLED)
	$(PYTEST) -m slow $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The report's scripts and styles. This and vendor need Node.js.
lint-report: node_modules
	npx biome ci --error-on-warnings

# Copies the chart libraries, as their makers publish them, at the versions in package.json.
vendor: node_modules
	cp node_modules/d3/dist/d3.min.js node_modules/@observablehq/plot/dist/plot.umd.min.js $(VENDOR)
	cd node_modules && tail -n +1 d3/LICENSE @observablehq/plot/LICENSE > ../$(VENDOR)/LICENSES

node_modules: package.json
	npm install --silent --no-package-lock --ignore-scripts
	touch $@

# Installs the last commit, which builds a wheel, and runs its demo and its command from elsewhere.
check-install: $(INSTALLED)
	folder=$$(mktemp -d) && trap 'rm -rf "$$folder"' EXIT && \
	$(BIN)/pip install -q --no-deps --target "$$folder" "git+file://$(CURDIR)" && \
	cd "$$folder" && "$(CURDIR)/$(BIN)/python" -m sktopic && \
	PYTHONPATH=. bin/sktopic fit "$(CURDIR)/docs" --topics 3 --embedding-model none --out report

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

check-python:
	@if [ -e .venv ]; then $(BIN)/python $(IS_RECENT) || { \
		echo ".venv has no working Python 3.11 or later. Remove it: rm -rf .venv" >&2; exit 1; }; \
	else $(PYTHON) $(IS_RECENT) || { \
		echo "$(PYTHON) is not Python 3.11 or later. Name one: make PYTHON=python3.13" >&2; exit 1; }; fi

$(INSTALLED): pyproject.toml constraints.txt | check-python
	[ -x $(BIN)/pip ] || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e ".[chat,dev,distributed,docs,lemmas,plot,stats]"
	touch $@

# Without their dependencies, since OCTIS pins scikit-learn 1.1.
$(PEERS): | $(INSTALLED)
	$(BIN)/pip install -q --no-deps --upgrade --target benchmarks/.peers \
		octis==1.14.0 tomotopy==0.14.0 topmost==1.0.2 bertopic==0.17.4 hdbscan==0.8.44 \
		plotly==7.3.0 turftopic==0.28.0 igraph texttable evoc==0.3.2
