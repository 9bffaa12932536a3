/* One host as hwloc sees it. */
#ifndef MAPCTL_FORMATS_MACHINE_HWLOC_H
#define MAPCTL_FORMATS_MACHINE_HWLOC_H

#include "core/machine/host_kind.h"
#include "formats/text/lines.h"

/* Each leaves a kind for host_kind_free(), or nothing after a failure. */

int host_from_xml(struct lines *in, struct host_kind *out, struct error *err);

int host_from_file(const char *path, struct host_kind *out, struct error *err);
int host_from_synthetic(const char *text, struct host_kind *out, struct error *err);

/* From either of those two. */
int host_from_source(const char *source, struct host_kind *out, struct error *err);

/* The host that this process runs on. */
int host_from_system(bool find_gpus, struct host_kind *out, struct error *err);

enum { CPU_SETS = 64 }; /* of 1,024 CPUs each: more than Linux can have */

/* Bars the cores outside this process's affinity mask, unless that would be all. */
void host_bar_unbound(struct host_kind *kind);

/* Whether `source` looks like a synthetic description, and no file has that name. */
bool is_synthetic(const char *source);

/* Of the headers at build time. */
const char *host_library_version(void);

#endif
