#include "cli/files/clashes.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/files/folder.h"
#include "cli/files/output.h"
#include "core/base/memory.h"

/* A file of the call, and how the user named it. */
struct file {
    const char *path;
    const struct option *option; /* NULL for an operand or a side file */
};

/* What a path leads to: a file or folder, or else a name in a folder. */
struct identity {
    bool known; /* false for pipes and devices, which any number of writers may share */
    bool is_descriptor;
    dev_t device;
    ino_t inode;
    char name[NAME_MAX + 1];
};

static const char own_name[] = "give each output a name of its own";

static bool same_inode(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static struct identity identity_of(const char *path) {
    struct identity identity = {0};
    char target[PATH_MAX];
    struct stat status;
    if (!output_target(path, target)) return identity;
    identity.is_descriptor = output_descriptor(target) >= 0;
    if (stat(path, &status) != 0) {
        char copy[PATH_MAX];
        memcpy(copy, target, sizeof copy);
        snprintf(identity.name, sizeof identity.name, "%s", basename(copy));
        if (stat(dirname(target), &status) != 0) return identity;
    }
    identity.known = S_ISREG(status.st_mode) || S_ISDIR(status.st_mode);
    identity.device = status.st_dev;
    identity.inode = status.st_ino;
    return identity;
}

static bool same_file(const struct identity *a, const struct identity *b) {
    return a->known && b->known && a->device == b->device && a->inode == b->inode &&
           strcmp(a->name, b->name) == 0;
}

bool folder_holds(const char *folder, const char *path) {
    char real[PATH_MAX];
    struct stat parent, wanted;
    return realpath(path, real) && stat(dirname(real), &parent) == 0 &&
           stat(folder, &wanted) == 0 && same_inode(&parent, &wanted);
}

static const char *or_stream(const char *path, const char *stream) {
    return path && strcmp(path, "-") != 0 ? path : stream;
}

/* A graph may be a folder of files, one for each rank. */
static bool is_rank_file(const char *folder, const char *path) {
    static const char *const patterns[] = {"*.prof", "*.prof.gz", "*trace*.json", "*rank*.json",
                                           "*.json.gz"};
    char real[PATH_MAX];
    if (!folder_holds(folder, path) || !realpath(path, real)) return false;
    const char *name = strrchr(real, '/') + 1;
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], name, FNM_CASEFOLD) == 0) return true;
    return false;
}

static bool is_folder(struct file output) {
    return output.option && output.option->use == WRITES_FOLDER;
}

static int check_input(struct file output, const char *input, struct error *err) {
    const struct identity written = identity_of(output.path), read = identity_of(input);
    const bool exists = !read.name[0];
    if (exists && (same_file(&written, &read) || is_rank_file(input, output.path)))
        return error_usage(err, own_name, "'%s' would be overwritten, but this run reads it",
                           output.path);
    if (is_folder(output) && folder_holds(output.path, input))
        return error_usage(err, own_name, "'%s' would be replaced, but this run reads '%s' in it",
                           output.path, input);
    return 0;
}

/* Files that are read without being named on the command line. */
static int check_surroundings(struct file output, struct error *err) {
    static const char *const variables[] = {"PBS_NODEFILE", "LSB_DJOB_HOSTFILE", "HWLOC_XMLFILE"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *path = getenv(variables[i]);
        if (path && check_input(output, path, err) < 0) return -1;
    }
    static const char *const site_files[] = {"topology.conf", "topology.yaml"};
    const char *site = getenv("SLURM_CONF");
    for (size_t i = 0; site && getenv("SLURM_JOB_ID") && i < COUNT_OF(site_files); i++) {
        char folder[PATH_MAX], path[PATH_MAX + NAME_MAX];
        snprintf(folder, sizeof folder, "%s", site);
        snprintf(path, sizeof path, "%s/%s", dirname(folder), site_files[i]);
        if (check_input(output, path, err) < 0) return -1;
    }
    return 0;
}

static int check_inputs(const struct call *call, struct file output, struct error *err) {
    const struct command *command = call->command;
    const bool reads_operands = command->max_operands && !command->operand_choices;
    const bool may_replace = output.option && output.option->letter == 'o' && command->in_place;
    for (int i = 0; reads_operands && !may_replace && (i == 0 || i < call->operand_count); i++)
        if (check_input(output, or_stream(call->operands[i], "/dev/stdin"), err) < 0) return -1;
    for (const struct given *given = call->given; given < call->given + call->given_count; given++)
        if (given->option->kind == OPTION_FILE && given->option->use == READS &&
            check_input(output, or_stream(given->text, "/dev/stdin"), err) < 0)
            return -1;
    if (call->program && check_input(output, call->program[0], err) < 0) return -1;
    return check_surroundings(output, err);
}

/* The index-th output of the call; stdout stands in for an -o that is left out. */
static bool output_at(const struct call *call, int index, struct file *output) {
    const struct option *option;
    for (size_t i = 0; (option = command_option(call->command, i)); i++) {
        if (option->use == READS) continue;
        const char *path = call_text(call, option->name);
        if (!path && option->letter != 'o') continue;
        *output = (struct file){or_stream(path, "/dev/stdout"), option};
        if (index-- == 0) return true;
    }
    return false;
}

/* Against the call's outputs from the index-th on. */
static int check_outputs(const struct call *call, struct file output, int index,
                         struct error *err) {
    const struct identity written = identity_of(output.path);
    for (struct file other; output_at(call, index, &other); index++) {
        const struct identity also = identity_of(other.path);
        const bool appended = written.is_descriptor && also.is_descriptor;
        if (same_file(&written, &also) && !appended)
            return error_usage(err, own_name, "%s%s and --%s would both go to '%s'",
                               output.option ? "--" : "a side file",
                               output.option ? output.option->name : "", other.option->name,
                               written.is_descriptor ? other.path : output.path);
    }
    return 0;
}

/* A file may go into a folder that the run makes first. */
static bool is_in_new_folder(const struct call *call, const char *path) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    const struct identity parent = identity_of(dirname(copy));
    struct file other;
    for (int i = 0; output_at(call, i, &other); i++) {
        const struct identity folder = identity_of(other.path);
        if (is_folder(other) && same_file(&parent, &folder)) return true;
    }
    return false;
}

int clashes_check(const struct call *call, struct error *err) {
    struct file output;
    for (int i = 0; output_at(call, i, &output); i++) {
        if (is_folder(output) && folder_check(output.path, err) < 0) return -1;
        if (check_inputs(call, output, err) < 0 || check_outputs(call, output, i + 1, err) < 0)
            return -1;
        if (is_folder(output) || is_in_new_folder(call, output.path)) continue;
        if (output_check(output.path, err) < 0) return -1;
    }
    return 0;
}

static bool starts_with(const char *path, const char *signature) {
    char start[64] = "";
    const int file = open(path, O_RDONLY | O_NONBLOCK);
    if (file < 0) return false;
    const bool got = read(file, start, sizeof start - 1) > 0;
    close(file);
    return got && strncmp(start, signature, strlen(signature)) == 0;
}

int clashes_check_side_file(const struct call *call, const char *path, const char *signature,
                            struct error *err) {
    const struct file side = {.path = path};
    if (check_inputs(call, side, err) < 0 || check_outputs(call, side, 0, err) < 0) return -1;
    if (access(path, F_OK) == 0 && !starts_with(path, signature))
        return error_at(err, path, 0, "move it away, or choose another name with -o",
                        "the launch needs a file of this name, and mapctl did not write this one");
    return output_check(path, err);
}
