VERSION = 0.1.0

PREFIX ?= /usr/local
BUILD ?= build
PKG_CONFIG ?= pkg-config
PYTHON ?= python3
CFLAGS ?= -O3 -g

PACKAGES = hwloc yaml-0.1 jansson zlib
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
# Contraction to fused multiply-adds would make results depend on the processor.
ALL_CFLAGS = -std=c11 -pthread -ffp-contract=off $(WARNINGS) $(CFLAGS)
ALL_CPPFLAGS := -I. -D_GNU_SOURCE -DMAPCTL_VERSION='"$(VERSION)"' $(CPPFLAGS) \
	$(shell $(PKG_CONFIG) --cflags $(PACKAGES))
# METIS ships no pkg-config file.
ALL_LIBS := -lmetis $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -lm $(LDLIBS)

LIBRARY_SOURCES := $(sort $(shell find $(wildcard core formats) -name '*.c'))
CLI_SOURCES := $(wildcard cli/*.c)
UNIT_SOURCES := $(wildcard tests/unit/test_*.c)
UNIT_SUPPORT := $(filter-out $(UNIT_SOURCES),$(wildcard tests/unit/*.c))
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
objects = $(1:%.c=$(BUILD)/%.o)

.PHONY: all test unit lint tidy format clean
.SECONDARY:

all: $(BUILD)/mapctl

$(BUILD)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/libmapctl.a: $(call objects,$(LIBRARY_SOURCES))
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/mapctl: $(call objects,$(CLI_SOURCES)) $(BUILD)/libmapctl.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(ALL_LIBS) -o $@

$(BUILD)/tests/unit/test_%: $(BUILD)/tests/unit/test_%.o $(call objects,$(UNIT_SUPPORT)) $(BUILD)/libmapctl.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(ALL_LIBS) $(shell $(PKG_CONFIG) --libs cmocka) -o $@

unit: $(UNIT_TESTS)
	@for program in $^; do $$program || exit 1; done

test: all unit
	MAPCTL=$(BUILD)/mapctl $(PYTHON) tests/run.py

# Each of these takes FILES='a.c b.py' to look at less than the whole project.
FILES ?= $(shell find $(wildcard cli core formats tests data man setup .ci) -type f)
only = $(filter $(1),$(FILES))
if_any = $(if $(2),$(1) $(2))

format:
	$(call if_any,clang-format -i,$(call only,%.c %.h))
	$(call if_any,ruff format -q,$(call only,%.py))

lint: tidy
	$(call if_any,clang-format --dry-run --Werror,$(call only,%.c %.h))
	$(call if_any,ruff format -q --check,$(call only,%.py))
	$(call if_any,ruff check -q,$(call only,%.py))
	$(call if_any,shellcheck,$(call only,%.sh %.bash setup .ci/run))
	$(call if_any,mandoc -T lint -W warning,$(call only,%.1 %.5 %.7))

tidy: $(addprefix tidy/,$(call only,%.c))
tidy/%:
	@clang-tidy --quiet $* -- -std=c11 $(ALL_CPPFLAGS) $$($(PKG_CONFIG) --cflags-only-I ompi-c 2>/dev/null)

clean:
	rm -rf $(BUILD)

include $(wildcard tests/*/*.mk)
-include $(patsubst %.c,$(BUILD)/%.d,$(LIBRARY_SOURCES) $(CLI_SOURCES) $(UNIT_SOURCES) $(UNIT_SUPPORT))
