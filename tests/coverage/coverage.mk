GCOV ?= gcov
COVERAGE_BUILD = $(BUILD)/coverage

.PHONY: coverage

# With CC=clang, set GCOV='llvm-cov gcov'.
coverage:
	[ ! -d $(COVERAGE_BUILD) ] || find $(COVERAGE_BUILD) -name '*.gcda' -delete
	$(MAKE) BUILD=$(COVERAGE_BUILD) CFLAGS='-Og --coverage -fprofile-update=atomic' test
	$(GCOV) -t $(LIBRARY_SOURCES:%.c=$(COVERAGE_BUILD)/%.o) | $(PYTHON) tests/coverage/summary.py
