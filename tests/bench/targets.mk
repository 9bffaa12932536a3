# Each prints tables of a page that docs/benchmarks.md lists. They take turns, as they time things.
BENCHMARKS = mapping meshes scale reading cuts rebalancing distributed kmeans bottleneck needs \
	machines launch growth simulation recording
.PHONY: bench bench-mapping bench-scale

bench: all
	for name in $(BENCHMARKS); do $(MAKE) bench-$$name || exit 1; done

# PLOT=docs/mapping.svg also draws cost against time.
bench-mapping: all
	$(PYTHON) tests/bench/mapping.py $(BUILD)/mapctl quality $(PLOT)

bench-scale: all
	$(PYTHON) tests/bench/mapping.py $(BUILD)/mapctl scale

bench-%: tests/bench/%.py all
	$(PYTHON) $< $(BUILD)/mapctl
