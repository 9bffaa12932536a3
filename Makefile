VERSION = 0.2.0
# Rises only if a program that was linked to the shared library would stop working.
SONAME = libmapctl.so.0

# These, and CC, CPPFLAGS, LDFLAGS, LDLIBS and DESTDIR, may come from the environment.
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
OBJCOPY ?= objcopy
BUILD ?= build
PKG_CONFIG ?= pkg-config
PYTHON ?= python3
CFLAGS ?= -O3 -g

# Each is PACKAGE:LIBRARY. Where pkg-config does not know the package, CPPFLAGS and LDFLAGS find it.
PACKAGES = metis:metis hwloc:hwloc yaml-0.1:yaml jansson:jansson zlib:z minizip:minizip
ask = $(shell $(PKG_CONFIG) $(1) $(firstword $(subst :, ,$(2))) 2>/dev/null)
package_cflags = $(foreach package,$(1),$(call ask,--cflags,$(package)))
package_libs = $(foreach package,$(1),$(or $(call ask,--libs,$(package)),-l$(lastword $(subst :, ,$(package)))))

WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
# Contraction to fused multiply-adds would make results depend on the processor.
ALL_CFLAGS = -std=c11 -pthread -ffp-contract=off -fPIC -fvisibility=hidden $(WARNINGS) $(CFLAGS)
ALL_CPPFLAGS := -I. -D_GNU_SOURCE -DMAPCTL_VERSION='"$(VERSION)"' $(CPPFLAGS) \
	$(call package_cflags,$(PACKAGES) cmocka)
ALL_LIBS := $(call package_libs,$(PACKAGES)) -lm $(LDLIBS)

LIBRARY_SOURCES := $(sort $(shell find $(wildcard core formats) -name '*.c'))
CLI_SOURCES := $(sort $(shell find cli -name '*.c'))
UNIT_SOURCES := $(wildcard tests/unit/test_*.c)
UNIT_SUPPORT := $(filter-out $(UNIT_SOURCES),$(wildcard tests/unit/*.c))
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
objects = $(1:%.c=$(BUILD)/%.o)

.PHONY: all demo test test-programs unit install uninstall dist lint tidy format clean
.SECONDARY:

all: $(BUILD)/mapctl $(BUILD)/libmapctl.a $(BUILD)/libmapctl.so

$(BUILD)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/internal.a: $(call objects,$(LIBRARY_SOURCES))
	rm -f $@
	$(AR) qcs $@ $^

PUBLIC_OBJECTS := $(call objects,$(wildcard formats/library/*.c))

# One object in which only the names of include/mapctl.h are left global, so that no other can
# clash with a program's own.
$(BUILD)/libmapctl.o: $(PUBLIC_OBJECTS) $(BUILD)/internal.a
	$(LD) -r $^ -o $@.tmp
	$(OBJCOPY) --localize-hidden $@.tmp $@
	rm $@.tmp

$(BUILD)/libmapctl.a: $(BUILD)/libmapctl.o
	rm -f $@
	$(AR) qcs $@ $<

$(BUILD)/libmapctl.so: $(BUILD)/libmapctl.o
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) -Wl,--as-needed $< $(ALL_LIBS) -o $@
	ln -sf libmapctl.so $(BUILD)/$(SONAME)

$(BUILD)/mapctl: $(call objects,$(CLI_SOURCES)) $(BUILD)/internal.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(ALL_LIBS) -o $@

$(BUILD)/tests/unit/test_%: $(BUILD)/tests/unit/test_%.o $(call objects,$(UNIT_SUPPORT)) $(BUILD)/internal.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(ALL_LIBS) $(call package_libs,cmocka) -o $@

# The tests preload this into mapctl. It takes no CFLAGS, which may name a sanitizer.
$(BUILD)/tests/faults.so: tests/cli/faults.c
	@mkdir -p $(@D)
	$(CC) -std=c11 $(ALL_CPPFLAGS) $(WARNINGS) -shared -fPIC $< -ldl -o $@

DEMO_GRAPH = data/examples/climate.edges
DEMO_MACHINE = --topology data/machines/node.xml --nodes 4

demo: all
	$(BUILD)/mapctl map $(DEMO_GRAPH) $(DEMO_MACHINE) --format rankfile -o $(BUILD)/job.rf
	head -n 4 $(BUILD)/job.rf
	$(BUILD)/mapctl eval $(DEMO_GRAPH) $(DEMO_MACHINE) --mapping $(BUILD)/job.rf --report $(BUILD)/job.html

unit: $(UNIT_TESTS)
	@status=0; for program in $^; do $$program || status=1; done; exit $$status

# TESTS='cli.test_map' runs only these tests of the binary.
test: all unit $(BUILD)/tests/faults.so
	MAPCTL=$(BUILD)/mapctl $(PYTHON) tests/run.py $(TESTS)

# The slow tests, with real third-party programs. `.ci/run tools` installs those.
test-programs: all
	MAPCTL=$(BUILD)/mapctl $(PYTHON) tests/run.py $(or $(TESTS),programs)

SHARE = $(DESTDIR)$(PREFIX)/share
LIB = $(DESTDIR)$(LIBDIR)
PAGES := $(notdir $(wildcard man/*.[1357]))
BASH_COMPLETION = bash-completion/completions/mapctl
ZSH_COMPLETION = zsh/site-functions/_mapctl

escaped = $(subst $() ,\ ,$(1))
# On a cluster the library seldom lies where the loader looks by itself.
comma = ,
RUN_PATH ?= $(if $(filter /usr/lib%,$(LIBDIR)),,-Wl$(comma)-rpath$(comma)$(call escaped,$(LIBDIR)))

$(BUILD)/completion.%: $(BUILD)/mapctl
	$< completion $* -o $@

install: all $(BUILD)/completion.bash $(BUILD)/completion.zsh
	install -D -m 755 $(BUILD)/mapctl "$(DESTDIR)$(PREFIX)/bin/mapctl"
	install -D -m 644 include/mapctl.h "$(DESTDIR)$(PREFIX)/include/mapctl.h"
	install -D -m 644 $(BUILD)/libmapctl.a "$(LIB)/libmapctl.a"
	install -D -m 755 $(BUILD)/libmapctl.so "$(LIB)/libmapctl.so.$(VERSION)"
	ln -sf libmapctl.so.$(VERSION) "$(LIB)/$(SONAME)"
	ln -sf $(SONAME) "$(LIB)/libmapctl.so"
	printf '%s\n' 'Name: mapctl' 'Description: Places the ranks of parallel jobs, and partitions graphs' \
		'Version: $(VERSION)' 'Cflags: -I$(call escaped,$(PREFIX))/include' \
		'Libs: -L$(call escaped,$(LIBDIR)) $(RUN_PATH) -lmapctl' \
		'Libs.private: $(LDFLAGS) $(ALL_LIBS) -pthread' > $(BUILD)/mapctl.pc
	install -D -m 644 $(BUILD)/mapctl.pc "$(LIB)/pkgconfig/mapctl.pc"
	for page in $(PAGES); do install -D -m 644 man/$$page "$(SHARE)/man/man$${page##*.}/$$page" || exit 1; done
	install -D -m 644 -t "$(SHARE)/mapctl/data/examples" data/examples/*.*
	install -D -m 644 -t "$(SHARE)/mapctl/data/machines" data/machines/*.*
	install -D -m 644 $(BUILD)/completion.bash "$(SHARE)/$(BASH_COMPLETION)"
	install -D -m 644 $(BUILD)/completion.zsh "$(SHARE)/$(ZSH_COMPLETION)"

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/bin/mapctl" "$(SHARE)/$(BASH_COMPLETION)" "$(SHARE)/$(ZSH_COMPLETION)"
	rm -f "$(DESTDIR)$(PREFIX)/include/mapctl.h" "$(LIB)/pkgconfig/mapctl.pc" "$(LIB)/libmapctl.a"
	rm -f "$(LIB)/libmapctl.so" "$(LIB)/$(SONAME)" "$(LIB)/libmapctl.so.$(VERSION)"
	for page in $(PAGES); do rm -f "$(SHARE)/man/man$${page##*.}/$$page"; done
	rm -rf "$(SHARE)/mapctl/data"
	[ ! -d "$(SHARE)/mapctl" ] || rmdir --ignore-fail-on-non-empty "$(SHARE)/mapctl"

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/mapctl-$(VERSION).tar.gz --transform 's,^,mapctl-$(VERSION)/,' \
		--sort=name --owner=0 --group=0 --numeric-owner --exclude=__pycache__ \
		cli core formats include $(wildcard mpi) data docs man tests .ci .clang-* ruff.toml Makefile setup LICENSE *.md

# Each of these takes FILES='a.c b.py' to look at less than the whole project.
FILES ?= $(shell find $(wildcard cli core formats include mpi tests data man setup .ci) -type f)
only = $(filter $(1),$(FILES))
if_any = $(if $(2),$(1) $(2))

format:
	$(call if_any,clang-format -i,$(call only,%.c %.h))
	$(call if_any,ruff format -q,$(call only,%.py))

lint: tidy
	$(call if_any,clang-format --dry-run --Werror,$(call only,%.c %.h))
	$(call if_any,ruff format -q --check,$(call only,%.py))
	$(call if_any,ruff check -q,$(call only,%.py))
	$(call if_any,mypy --strict --ignore-missing-imports --cache-dir=$(BUILD)/mypy,$(filter-out tests/%,$(call only,%.py)))
	$(call if_any,shellcheck,$(call only,%.sh %.bash setup .ci/%))
	$(call if_any,mandoc -T lint -W warning,$(call only,%.1 %.3 %.5 %.7))

tidy: $(addprefix tidy/,$(call only,%.c))
tidy/%:
	@clang-tidy --quiet $* -- -std=c11 -Iinclude $(ALL_CPPFLAGS) $(call package_cflags,ompi-c)

clean:
	rm -rf $(BUILD)

# An optional part brings its own rules, and may add to all, install and uninstall.
include $(sort $(wildcard core/*/*.mk mpi/*/*.mk tests/*/*.mk))
-include $(patsubst %.c,$(BUILD)/%.d,$(LIBRARY_SOURCES) $(CLI_SOURCES) $(UNIT_SOURCES) $(UNIT_SUPPORT))
