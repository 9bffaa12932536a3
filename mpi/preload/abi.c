#include "mpi/preload/abi.h"

#include <dlfcn.h>
#include <link.h>

static bool is_ours(const void *address) {
    static const char anchor = 0;
    Dl_info found, own;
    return dladdr(address, &found) && dladdr(&anchor, &own) && found.dli_fbase == own.dli_fbase;
}

/* Python loads MPI with dlopen(), into a scope that RTLD_NEXT does not search. */
static void *find_in_any_scope(const char *name) {
    void *program = dlopen(NULL, RTLD_LAZY), *found = NULL;
    struct link_map *object;
    if (!program || dlinfo(program, RTLD_DI_LINKMAP, &object) != 0) return NULL;
    while (!found && (object = object->l_next)) {
        void *library = dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD);
        if (!library) continue;
        found = dlsym(library, name);
        if (found && is_ours(found)) found = NULL;
        dlclose(library);
    }
    dlclose(program);
    return found;
}

void *mpi_find(const char *name) {
    void *found = dlsym(RTLD_NEXT, name);
    if (!found) found = find_in_any_scope(name);
    (void)dlerror(); /* the program must not get our failures for its own */
    return found;
}

/* The program may hold a copy of a library's variable, which is then the one in use. */
static void *find_variable(const char *name) {
    void *found = dlsym(RTLD_DEFAULT, name);
    return found ? found : mpi_find(name);
}

static bool identify_standard(struct abi *abi) {
    int (*get_version)(int *, int *), major = 0, minor;
    *(void **)&get_version = mpi_find("PMPI_Abi_get_version");
    if (!get_version || get_version(&major, &minor) != SUCCESS || major != 1) return false;
    *abi = (struct abi){.comm_world = 0x101,
                        .comm_null = 0x100,
                        .info_null = 0x130,
                        .int_type = 0x209,
                        .min = 0x22,
                        .no_op = 0x3d,
                        .in_place = 1,
                        .unweighted = 10,
                        .proc_null = -3,
                        .root = -4,
                        .cart = 211,
                        .graph = 212,
                        .dist_graph = 213,
                        .comm_type_shared = 221,
                        .thread_multiple = 4096};
    return true;
}

static bool identify_open_mpi(struct abi *abi) {
    if (!find_variable("ompi_mpi_comm_world")) return false;
    *abi = (struct abi){.comm_world = (handle)find_variable("ompi_mpi_comm_world"),
                        .comm_null = (handle)find_variable("ompi_mpi_comm_null"),
                        .info_null = (handle)find_variable("ompi_mpi_info_null"),
                        .int_type = (handle)find_variable("ompi_mpi_int"),
                        .min = (handle)find_variable("ompi_mpi_op_min"),
                        .no_op = (handle)find_variable("ompi_mpi_op_no_op"),
                        .in_place = 1,
                        .unweighted = 2,
                        .proc_null = -2,
                        .root = -4,
                        .cart = 1,
                        .graph = 2,
                        .dist_graph = 3,
                        .comm_type_shared = 0,
                        .thread_multiple = 3};
    return true;
}

/* MPICH's mpi.h names both symbols, so every library with its ABI has them. */
static bool identify_mpich(struct abi *abi) {
    int *const *unweighted = find_variable("MPI_UNWEIGHTED");
    if (!unweighted || !mpi_find("MPIR_Dup_fn")) return false;
    *abi = (struct abi){.narrow = true,
                        .comm_world = 0x44000000,
                        .comm_null = 0x04000000,
                        .info_null = 0x1c000000,
                        .int_type = 0x4c000405,
                        .min = 0x58000002,
                        .no_op = 0x5800000e,
                        .in_place = -1,
                        .unweighted = (intptr_t)*unweighted,
                        .status_ignore = 1,
                        .proc_null = -1,
                        .root = -3,
                        .cart = 2,
                        .graph = 1,
                        .dist_graph = 3,
                        .comm_type_shared = 1,
                        .thread_multiple = 3};
    return true;
}

bool mpi_identify(struct mpi *mpi) {
    bool known =
        identify_standard(&mpi->abi) || identify_open_mpi(&mpi->abi) || identify_mpich(&mpi->abi);
#define FIND(name, ...) known = known && (*(void **)&mpi->name = mpi_find("PMPI_" #name));
    OWN_FUNCTIONS(FIND)
#undef FIND
    return known;
}
