/* A build without OpenCL. No device opens, so nothing else here is reached. */
#include "core/kmeans/device.h"

#ifndef WITH_OPENCL

static int refuse(struct error *err) {
    return error_set(err, "install the OpenCL headers (Debian: opencl-c-headers), and build again",
                     "this mapctl was built without OpenCL");
}

int device_open(struct kmeans_device **out, struct error *err) {
    (void)out;
    return refuse(err);
}

void device_close(struct kmeans_device *device) {
    (void)device;
}

const char *device_name(const struct kmeans_device *device) {
    (void)device;
    return "";
}

int device_load(const struct kmeans_device *device, const struct sparse_matrix *matrix,
                int32_t parts, struct device_job **out, struct error *err) {
    (void)device, (void)matrix, (void)parts, (void)out;
    return refuse(err);
}

void device_unload(struct device_job *job) {
    (void)job;
}

int device_products(struct device_job *job, const double *block, double (*product)[LANES],
                    struct error *err) {
    (void)job, (void)block, (void)product;
    return refuse(err);
}

int device_update(struct device_job *job, struct labels labels, const struct search *search,
                  double *norm, struct error *err) {
    (void)job, (void)labels, (void)search, (void)norm;
    return refuse(err);
}

int device_assign(struct device_job *job, const struct search *search, struct choices choices,
                  struct error *err) {
    (void)job, (void)search, (void)choices;
    return refuse(err);
}

#endif
