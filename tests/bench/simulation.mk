.PHONY: bench-simulation
# SIMULATION_FLAGS=--write puts the tables and the plot into docs/.
bench-simulation: $(BUILD)/mapctl
	$(PYTHON) tests/bench/smpi/simulate.py $(BUILD)/mapctl $(SIMULATION_FLAGS)
