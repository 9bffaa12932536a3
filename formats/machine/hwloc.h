/* One host as hwloc sees it. */
#ifndef MAPCTL_FORMATS_MACHINE_HWLOC_H
#define MAPCTL_FORMATS_MACHINE_HWLOC_H

#include "core/machine/host_kind.h"
#include "formats/text/lines.h"

/* Each leaves a kind for host_kind_free(), or nothing after a failure. */

int host_from_xml(struct lines *in, struct host_kind *out, struct error *err);

/* From the name of an XML file or from a synthetic description. */
int host_from_source(const char *source, struct host_kind *out, struct error *err);

/* The host that this process runs on, or the one that hwloc's variables put in its place. */
int host_from_system(bool find_gpus, struct host_kind *out, struct error *err);

/* Whether `source` looks like a synthetic description, and no file has that name. */
bool is_synthetic(const char *source);

/* Of the headers at build time. */
const char *host_library_version(void);

#endif
