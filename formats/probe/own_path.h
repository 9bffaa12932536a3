/* Where in the network this host is, as far as it is told. */
#ifndef MAPCTL_FORMATS_PROBE_OWN_PATH_H
#define MAPCTL_FORMATS_PROBE_OWN_PATH_H

/* As path_hang() reads it, and safe inside quotes; empty if nothing tells. */
struct own_path {
    char text[1024];
};

/* From Slurm's address of the task's host, else from a Cray xname. `name` is this host's. */
struct own_path own_path_find(const char *name);

#endif
