PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint demo requirements benchmarks

run: .venv/installed
	$(BIN)/streamlit run app.py

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rewrites the tables in docs/performance.md. SECTIONS="pipeline viewer" measures only some.
benchmarks: .venv/installed-dev
	$(BIN)/python -m benchmarks $(SECTIONS)

# The simulated sample data, and the demo model that is trained on it.
demo: .venv/installed
	$(BIN)/python -m eyemap_core.cohorts.simulator
	$(BIN)/eyemap train sample_data/cohort -o models/demo --tuning tpe --trials 8 --repeats 1 \
		--also heatmap:svm --also heatmap:knn --also scanpath:knn --also aoi:svm --also aoi:knn

# The versions that are installed, for each dependency in pyproject.toml.
requirements:
	$(BIN)/python .ci/requirements.py > requirements.txt

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --compile-bytecode --python $(BIN)/python --requirement requirements.txt --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/uv pip install --compile-bytecode --python $(BIN)/python --requirement requirements.txt --editable ".[dev]"
	touch $@
