.PHONY: bench-growth

bench-growth: $(BUILD)/mapctl
	$(PYTHON) tests/bench/growth.py $(BUILD)/mapctl
