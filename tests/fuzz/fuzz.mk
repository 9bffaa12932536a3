FUZZ_CC ?= clang
FUZZ_SECONDS ?= 600
FUZZ_RUNS ?= 10000
FUZZ_BUILD = $(BUILD)/fuzz
FUZZ_CFLAGS = -O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all \
	-fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow
FUZZ_SOURCES := $(wildcard tests/fuzz/*.c)

.PHONY: fuzz fuzz-short fuzzer

# FUZZ_FLAGS='--jobs 2 graphs npy' runs some targets, two at a time.
fuzz: fuzzer
	$(PYTHON) tests/fuzz/run.py $(FUZZ_BUILD) --seconds $(FUZZ_SECONDS) $(FUZZ_FLAGS)

fuzz-short: fuzzer
	$(PYTHON) tests/fuzz/run.py $(FUZZ_BUILD) --runs $(FUZZ_RUNS) $(FUZZ_FLAGS)

fuzzer: $(FUZZ_BUILD)/low/core/base/limits.h
	$(MAKE) BUILD=$(FUZZ_BUILD) CC='$(FUZZ_CC)' CFLAGS='$(FUZZ_CFLAGS)' \
		CPPFLAGS='-iquote $(FUZZ_BUILD)/low $(CPPFLAGS)' $(FUZZ_BUILD)/parsers

# A few valid bytes can describe millions of ranks or hosts. Lower limits keep every input quick,
# and let short inputs cross them.
$(FUZZ_BUILD)/low/core/base/limits.h: core/base/limits.h
	@mkdir -p $(@D)
	sed -E -e 's/(MAX_(VERTICES|CORES|LISTED_CPUS|KIND_CPUS)) = [^,]*/\1 = 4096/' \
		-e 's/(MAX_(HOSTS|SYNTHETIC_CPUS)) = [^,]*/\1 = 256/' $< > $@

$(BUILD)/parsers: $(call objects,$(FUZZ_SOURCES)) $(BUILD)/internal.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -Wl,--wrap=lines_open $^ $(ALL_LIBS) -o $@

-include $(FUZZ_SOURCES:%.c=$(BUILD)/%.d)
