#include "core/kmeans/device.h"

#ifdef WITH_OPENCL

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/kmeans/opencl/batches.h"
#include "core/kmeans/opencl/runtime.h"

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64 };

/* A GPU's memory serves 16 bytes a work-item best, and needs many work-items to hide its latency. A
 * CPU runs a group's work-items in turn, and wants a cache line in each. */
enum { GPU_WIDTH = 2, GPU_GROUP = 128, CPU_WIDTH = 8, CPU_GROUP = 1 };

/* The driver and a display need some of the memory too. */
static const double usable_memory = 0.8;

__asm__(".pushsection .rodata\n"
        "kmeans_kernel_source:\n"
        ".incbin \"core/kmeans/opencl/kernels.cl\"\n"
        ".byte 0\n"
        ".popsection");
extern const char kmeans_kernel_source[] __attribute__((visibility("hidden")));

static const char *const kernel_names[KERNELS] = {[KERNEL_MULTIPLY] = "multiply",
                                                  [KERNEL_COLLECT] = "collect",
                                                  [KERNEL_FOLD] = "fold",
                                                  [KERNEL_CHOOSE] = "choose",
                                                  [KERNEL_DIVIDE] = "divide"};

static const char needs_driver[] = "install the device's OpenCL driver, or use the CPU";

/* The loader stays loaded: its drivers leave threads behind. */
static int load_calls(struct opencl *cl, struct error *err) {
    void *loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    if (!loader) return error_set(err, needs_driver, "cannot load OpenCL: %s", dlerror());
#define LOAD_CALL(name)                                                                            \
    cl->name = __extension__(__typeof__(cl->name)) dlsym(loader, "cl" #name);                      \
    complete = complete && cl->name;
    bool complete = true;
    OPENCL_CALLS(LOAD_CALL)
    return complete ? 0 : error_set(err, needs_driver, "libOpenCL.so.1 lacks calls of OpenCL 1.2");
}

int device_check(const struct kmeans_device *device, cl_int status, struct error *err) {
    if (status == CL_SUCCESS) return 0;
    if (status == CL_OUT_OF_HOST_MEMORY) return error_memory(err);
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE)
        return error_set(err, "end what else uses the device, or use the CPU",
                         "the OpenCL device %s is out of memory", device->name);
    return error_set(err, "check the device and its driver, or use the CPU",
                     "the OpenCL device %s failed with error %d", device->name, status);
}

/* For what has 64 bits; 0 if the device does not say. */
static cl_ulong ask(const struct opencl *cl, cl_device_id id, cl_device_info what) {
    cl_ulong answer = 0;
    cl->GetDeviceInfo(id, what, sizeof answer, &answer, NULL);
    return answer;
}

/* Returns whether there is any device of that type, and sets device->id if one will do. */
static bool look_for(struct kmeans_device *device, cl_device_type type) {
    const struct opencl *cl = &device->cl;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_device_id ids[MAX_DEVICES];
    cl_uint platform_count = 0, count;
    bool any = false;
    if (cl->GetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS) return false;
    for (cl_uint p = 0; p < platform_count && p < MAX_PLATFORMS; p++) {
        if (cl->GetDeviceIDs(platforms[p], type, MAX_DEVICES, ids, &count) != CL_SUCCESS) continue;
        any = true;
        for (cl_uint d = 0; d < count && d < MAX_DEVICES && !device->id; d++)
            if (ask(cl, ids[d], CL_DEVICE_DOUBLE_FP_CONFIG)) device->id = ids[d];
    }
    return any;
}

static int choose_device(struct kmeans_device *device, struct error *err) {
    look_for(device, CL_DEVICE_TYPE_GPU);
    const bool any = device->id || look_for(device, CL_DEVICE_TYPE_ALL);
    if (device->id) return 0;
    if (any) return error_set(err, "use the CPU", "no OpenCL device has double precision");
    return error_set(err, needs_driver, "there is no OpenCL device");
}

static void release_kernels(struct kmeans_device *device) {
    for (int i = 0; i < KERNELS; i++) {
        if (device->kernel[i]) device->cl.ReleaseKernel(device->kernel[i]);
        device->kernel[i] = NULL;
    }
    if (device->program) device->cl.ReleaseProgram(device->program);
    device->program = NULL;
}

static int refuse_build(const struct kmeans_device *device, struct error *err) {
    char log[1 << 14] = "";
    device->cl.GetProgramBuildInfo(device->program, device->id, CL_PROGRAM_BUILD_LOG,
                                   sizeof log - 1, log, NULL);
    return error_set(err, "check the driver, and that it can write its cache; or use the CPU",
                     "the OpenCL device %s cannot compile the kernels: %.*s", device->name,
                     (int)strcspn(log, "\n"), log);
}

#define QUOTED(value) #value
#define TEXT_OF(macro) QUOTED(macro)

int device_compile(struct kmeans_device *device, int width, size_t group, struct error *err) {
    const struct opencl *cl = &device->cl;
    const char *source = kmeans_kernel_source;
    char options[128];
    cl_int status;
    release_kernels(device);
    device->width = width;
    device->group = group;
    snprintf(options, sizeof options,
             "-w -DWIDTH=%d -DSEGMENT=%d -DTILE=%d -DPANEL=%d -DHEAD_START=%s", width, SEGMENT,
             TILE, PANEL, TEXT_OF(HEAD_START));
    device->program = cl->CreateProgramWithSource(device->context, 1, &source, NULL, &status);
    if (status == CL_SUCCESS)
        status = cl->BuildProgram(device->program, 1, &device->id, options, NULL, NULL);
    if (status == CL_BUILD_PROGRAM_FAILURE) return refuse_build(device, err);
    for (int i = 0; status == CL_SUCCESS && i < KERNELS; i++) {
        size_t most = group;
        device->kernel[i] = cl->CreateKernel(device->program, kernel_names[i], &status);
        if (status == CL_SUCCESS)
            status = cl->GetKernelWorkGroupInfo(
                device->kernel[i], device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL);
        if (most < device->group) device->group = most;
    }
    return device_check(device, status, err);
}

static int start_device(struct kmeans_device *device, struct error *err) {
    const struct opencl *cl = &device->cl;
    const bool cpu = ask(cl, device->id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU;
    const bool gpu = ask(cl, device->id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
    char name[256] = "";
    cl->GetDeviceInfo(device->id, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    snprintf(device->name, sizeof device->name, "%s (%s)", name, gpu ? "GPU" : "no GPU");
    const cl_ulong memory = ask(cl, device->id, CL_DEVICE_GLOBAL_MEM_SIZE);
    device->memory = (cl_ulong)(usable_memory * (double)memory);
    device->most_buffer = ask(cl, device->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    cl_int status;
    device->context = cl->CreateContext(NULL, 1, &device->id, NULL, NULL, &status);
    if (status == CL_SUCCESS)
        device->queue = cl->CreateCommandQueue(device->context, device->id, 0, &status);
    if (device_check(device, status, err) < 0) return -1;
    return device_compile(device, cpu ? CPU_WIDTH : GPU_WIDTH, cpu ? CPU_GROUP : GPU_GROUP, err);
}

int device_open(struct kmeans_device **out, struct error *err) {
    struct kmeans_device *device = array_new(1, sizeof *device);
    if (!device) return error_memory(err);
    if (load_calls(&device->cl, err) < 0 || choose_device(device, err) < 0 ||
        start_device(device, err) < 0) {
        device_close(device);
        return -1;
    }
    *out = device;
    return 0;
}

void device_close(struct kmeans_device *device) {
    if (!device) return;
    release_kernels(device);
    if (device->queue) device->cl.ReleaseCommandQueue(device->queue);
    if (device->context) device->cl.ReleaseContext(device->context);
    free(device);
}

const char *device_name(const struct kmeans_device *device) {
    return device->name;
}

#endif
