PYTHON ?= python3
BIN := .venv/bin
# Two workers that each start a thread for every core would only crowd each other.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist worksteal

.PHONY: run test lint test-slow test-sweep test-wheel test-oldest bench record pictures

run: .venv/.run
	$(BIN)/streamlit run app.py $(ARGS)

test: .venv/.test
	$(PYTEST) $(ARGS)

lint: .venv/.dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/eslint goodsim/live/js

# The long journeys through a browser or a cluster, with a sample of the sweep.
test-slow: .venv/.test node_modules/.installed
	$(PYTEST) -m slow $(ARGS)

# Every dataset on every page, and at both ends of every slider.
test-sweep: .venv/.test
	$(PYTEST) -m sweep $(ARGS)

# Installs a built wheel, then the last commit by its git URL, and serves each from elsewhere.
test-wheel: .venv/.test
	$(BIN)/pytest -n 2 -m installed

# Runs the tests with every direct dependency at its lower bound. The oldest need Python 3.11 or 3.12.
test-oldest: .venv/.test
	$(BIN)/uv venv -q --clear --seed --python $(PYTHON) .venv-oldest
	$(BIN)/uv pip install -q --python .venv-oldest --resolution lowest-direct -e ".[test]"
	.venv-oldest/bin/pytest -n 2 --dist worksteal $(ARGS)

bench: .venv/.test .venv-peers/.installed
	$(BIN)/python -m benchmarks --peers .venv-peers/bin/python $(ARGS)

# The recorded runs that the Study page opens on. Takes about an hour.
record: .venv/.run
	rm -rf build/study
	$(BIN)/goodsim study --out build/study/paper
	$(BIN)/goodsim study --protocol tuned --out build/study/tuned
	$(BIN)/goodsim study --protocol tuned --splits 30 --out build/study/every-method \
	  --rivals ITML,K_A-diagonal,K_A-identity,K_A-sparse,K_A-symmetric,NCA,OASIS
	for name in paper tuned every-method; do \
	  cp build/study/$$name/runs.csv build/study/$$name/study.json \
	    build/study/$$name/tables.* data/study/$$name/ || exit 1; \
	done

pictures: .venv/.test
	$(BIN)/python -m scripts.animation
	$(BIN)/python -m scripts.pictures

node_modules/.installed: package.json
	npm install --no-package-lock --no-audit --no-fund
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "goodsim needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -e .
	@touch $@

.venv/.test .venv/.dev: .venv/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -e ".[$*]"
	@touch $@ .venv/.run

# metric-learn fails on scikit-learn 1.8, so the peers get an environment of their own.
.venv-peers/.installed: benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install -r $<
	@touch $@
