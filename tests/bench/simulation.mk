.PHONY: bench-simulation
# SIMULATION_FLAGS=--write puts the table into docs/simulation.md.
bench-simulation: $(BUILD)/mapctl
	$(PYTHON) tests/bench/smpi/simulate.py $(BUILD)/mapctl $(SIMULATION_FLAGS)
