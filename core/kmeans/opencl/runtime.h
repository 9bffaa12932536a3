/* An open OpenCL device. The ICD loader is found at run time, so that mapctl neither needs it nor
 * spends time on it until a device is asked for. */
#ifndef MAPCTL_CORE_KMEANS_OPENCL_RUNTIME_H
#define MAPCTL_CORE_KMEANS_OPENCL_RUNTIME_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "core/kmeans/device.h"

/* clang-format off */
#define OPENCL_CALLS(X)                                                                            \
    X(GetPlatformIDs) X(GetDeviceIDs) X(GetDeviceInfo) X(CreateContext) X(ReleaseContext)          \
    X(CreateCommandQueue) X(ReleaseCommandQueue) X(Finish) X(CreateProgramWithSource)              \
    X(BuildProgram) X(GetProgramBuildInfo) X(ReleaseProgram) X(CreateKernel) X(ReleaseKernel)      \
    X(GetKernelWorkGroupInfo) X(SetKernelArg) X(EnqueueNDRangeKernel) X(CreateBuffer)              \
    X(ReleaseMemObject) X(EnqueueWriteBuffer) X(EnqueueReadBuffer) X(EnqueueCopyBuffer)
/* clang-format on */

#define DECLARE_CALL(name) __typeof__(cl##name) *(name);
struct opencl {
    OPENCL_CALLS(DECLARE_CALL)
};

enum kernel { KERNEL_MULTIPLY, KERNEL_COLLECT, KERNEL_FOLD, KERNEL_CHOOSE, KERNEL_DIVIDE, KERNELS };

/* The most clusters that one work-group takes. */
enum { PANEL = 256 };

struct kmeans_device {
    struct opencl cl;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel[KERNELS];
    char name[272];
    int width;                    /* the clusters that one work-item takes: 2 or 8 */
    size_t group;                 /* the work-items of a group */
    cl_ulong memory, most_buffer; /* in bytes: to be used in all, and in one buffer */
};

/* Compiles the kernels anew, for this width and for groups of at most so many work-items. */
int device_compile(struct kmeans_device *device, int width, size_t group, struct error *err);

/* Returns 0 for CL_SUCCESS, and else an error that names the device. */
int device_check(const struct kmeans_device *device, cl_int status, struct error *err);

#endif
