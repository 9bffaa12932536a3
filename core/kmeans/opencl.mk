# k-means on OpenCL needs only the headers to be built. OPENCL=no leaves it out even so.
OPENCL_CFLAGS := $(call package_cflags,OpenCL-Headers)
ifndef OPENCL
OPENCL := $(shell $(CC) $(CPPFLAGS) $(OPENCL_CFLAGS) -E -include CL/cl.h -x c /dev/null \
	> /dev/null 2>&1 && echo yes)
endif

OPENCL_SOURCES := $(wildcard core/kmeans/opencl/*.c tests/unit/test_opencl.c)
ifeq ($(OPENCL),yes)
$(call objects,$(OPENCL_SOURCES)) $(addprefix tidy/,$(OPENCL_SOURCES)): \
	ALL_CPPFLAGS += -DWITH_OPENCL $(OPENCL_CFLAGS)
ALL_LIBS += -ldl
endif

$(BUILD)/core/kmeans/opencl/runtime.o: core/kmeans/opencl/kernels.cl

# This file changes with the answer, so that installing the headers later rebuilds these objects.
$(call objects,$(OPENCL_SOURCES)): $(BUILD)/core/kmeans/opencl/found
$(BUILD)/core/kmeans/opencl/found: opencl-asked
	@mkdir -p $(@D)
	@echo $(OPENCL) | cmp -s - $@ || echo $(OPENCL) > $@
.PHONY: opencl-asked
