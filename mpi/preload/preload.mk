# The library that `mapctl record` and `mapctl reorder` preload. It needs no MPI to be built, but
# passes arguments on as 64-bit words.
ifeq ($(shell getconf LONG_BIT),64)

PRELOAD = libmapctl-mpi.so
PRELOAD_OBJECTS := $(call objects,$(wildcard mpi/preload/*.c))
PRELOAD_FOLDER = $(DESTDIR)$(PREFIX)/lib/mapctl

.PHONY: install-preload uninstall-preload FORCE
all: $(BUILD)/$(PRELOAD)
install: install-preload
uninstall: uninstall-preload

ifeq ($(findstring -fsanitize,$(CFLAGS)),)
$(BUILD)/core.a: $(call objects,$(filter core/%,$(LIBRARY_SOURCES)))
	rm -f $@
	$(AR) qcs $@ $^

# It must bring no library but the C library's own: the program may have other versions of them.
$(BUILD)/$(PRELOAD): $(PRELOAD_OBJECTS) $(BUILD)/core.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -shared -Wl,--gc-sections,--as-needed,--exclude-libs,ALL \
		$^ $(ALL_LIBS) -ldl -o $@
else
# A sanitizer's code cannot be loaded into shells and launchers, which lack its runtime.
$(BUILD)/$(PRELOAD): FORCE
	$(MAKE) BUILD=$(BUILD)/plain CFLAGS='$(filter -W%,$(CFLAGS))' $(BUILD)/plain/$(PRELOAD)
	cp -p $(BUILD)/plain/$(PRELOAD) $@
endif

install-preload: $(BUILD)/$(PRELOAD)
	install -D -m 644 -t "$(PRELOAD_FOLDER)" $<

uninstall-preload:
	rm -f "$(PRELOAD_FOLDER)/$(PRELOAD)"
	[ ! -d "$(PRELOAD_FOLDER)" ] || rmdir --ignore-fail-on-non-empty "$(PRELOAD_FOLDER)"

$(BUILD)/tests/unit/test_preload: $(call objects,tests/unit/test_preload.c $(UNIT_SUPPORT) \
		mpi/preload/arrange.c mpi/preload/table.c) $(BUILD)/internal.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(ALL_LIBS) $(call package_libs,cmocka) -o $@

$(BUILD)/tests/bench/reorder_time: $(call objects,tests/bench/reorder_time.c mpi/preload/arrange.c) \
		$(BUILD)/internal.a
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $^ $(ALL_LIBS) -o $@

bench-recording: $(BUILD)/tests/bench/reorder_time

-include $(PRELOAD_OBJECTS:.o=.d)
endif
