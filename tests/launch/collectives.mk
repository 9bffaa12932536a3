.PHONY: sweep-collectives

# Every collective of `mapctl pattern` against Open MPI; `make test` runs a sample.
sweep-collectives: all
	MAPCTL=$(BUILD)/mapctl $(PYTHON) tests/collectives.py $(SWEEP_FLAGS)
