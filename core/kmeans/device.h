/* k-means on an OpenCL device. It does the arithmetic of centres.h in the same order, so it gives
 * the same bits. */
#ifndef MAPCTL_CORE_KMEANS_DEVICE_H
#define MAPCTL_CORE_KMEANS_DEVICE_H

#include "core/kmeans/centres.h"

/* One work-item looks through all centres for a row. */
enum { MAX_DEVICE_CLUSTERS = 1 << 16 };

struct kmeans_device;

/* Loads OpenCL, takes the first GPU that has double precision, or else any such device, and
 * compiles the kernels. Drivers start threads and replace signal handlers, so this is for a program
 * that was asked for a device: nothing else in core calls it. */
int device_open(struct kmeans_device **out, struct error *err);
void device_close(struct kmeans_device *device); /* accepts NULL */

/* For the user: "gfx90a (GPU)". */
const char *device_name(const struct kmeans_device *device);

/* A matrix and its centres on a device. It borrows the device and the matrix. */
struct device_job;

/* Call device_unload() either way. */
int device_load(const struct kmeans_device *device, const struct sparse_matrix *matrix,
                int32_t parts, struct device_job **out, struct error *err);
void device_unload(struct device_job *job); /* accepts NULL */

/* The products of each row with one block of centres. The device forgets its own centres. */
int device_products(struct device_job *job, const double *block, double (*product)[LANES],
                    struct error *err);

/* These are centres_update(), with the centres' squared lengths going to `norm`, and then
 * centres_assign() for the same labels. Each returns 1, or 0 if the time ran out first, or -1. */
int device_update(struct device_job *job, struct labels labels, const struct search *search,
                  double *norm, struct error *err);
int device_assign(struct device_job *job, const struct search *search, struct choices choices,
                  struct error *err);

#endif
