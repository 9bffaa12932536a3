# mapctl-mpi, which `make` builds wherever it finds MPI and a PT-Scotch with 64-bit integers.
# The defaults are Debian's. Both must be built on the same MPI.
MPI_PACKAGE ?= mpi-c
PTSCOTCH_INCLUDE ?= /usr/include/scotch-int64
PTSCOTCH_LIB ?= $(firstword $(wildcard /usr/lib/$(shell $(CC) -print-multiarch)/scotch-int64))
PTSCOTCH_LIBS ?= -L$(PTSCOTCH_LIB) -Wl,-rpath,$(PTSCOTCH_LIB) -lptscotch -lscotch
SPREAD_MPI_CFLAGS := $(or $(MPI_CFLAGS),$(call package_cflags,$(MPI_PACKAGE)))
SPREAD_MPI_LIBS := $(or $(MPI_LIBS),$(call ask,--libs,$(MPI_PACKAGE)))

SPREAD_OBJECTS := $(call objects,$(wildcard mpi/partition/*.c))
$(SPREAD_OBJECTS) $(addprefix tidy/,$(wildcard mpi/partition/*.c)): \
	ALL_CPPFLAGS += -isystem $(PTSCOTCH_INCLUDE) $(SPREAD_MPI_CFLAGS)

.PHONY: mapctl-mpi install-mapctl-mpi uninstall-mapctl-mpi

ifneq ($(and $(SPREAD_MPI_LIBS),$(wildcard $(PTSCOTCH_INCLUDE)/ptscotch.h)),)
all mapctl-mpi: $(BUILD)/mapctl-mpi
install: install-mapctl-mpi
else
mapctl-mpi:
	@echo 'mapctl-mpi needs MPI and PT-Scotch with 64-bit integers: on Debian, install' \
		'libptscotch-dev and openmpi-bin. For other places see docs/distributed.md.' >&2
	@false
endif

$(BUILD)/mapctl-mpi: $(SPREAD_OBJECTS) $(call objects,$(filter-out cli/main.c,$(CLI_SOURCES))) \
		$(BUILD)/internal.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(PTSCOTCH_LIBS) $(SPREAD_MPI_LIBS) $(ALL_LIBS) -o $@

# The tests preload this into mapctl-mpi. It takes no CFLAGS, which may name a sanitizer.
test-programs: $(BUILD)/tests/starve.so
$(BUILD)/tests/starve.so: tests/programs/starve.c
	@mkdir -p $(@D)
	$(CC) -std=c11 -D_GNU_SOURCE $(WARNINGS) -shared -fPIC $< -ldl -o $@

install-mapctl-mpi: mapctl-mpi
	install -D -m 755 $(BUILD)/mapctl-mpi "$(DESTDIR)$(PREFIX)/bin/mapctl-mpi"

uninstall: uninstall-mapctl-mpi
uninstall-mapctl-mpi:
	rm -f "$(DESTDIR)$(PREFIX)/bin/mapctl-mpi"

-include $(SPREAD_OBJECTS:.o=.d)
