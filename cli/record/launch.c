#include "cli/record/launch.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/console.h"
#include "cli/launch/memory_file.h"
#include "cli/launch/shell.h"
#include "core/base/memory.h"
#include "formats/recording/protocol.h"

enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127 }; /* as a shell exits */

int launch_copy(struct launch *launch, char *const *words, struct error *err) {
    size_t count = 0;
    while (words[count]) count++;
    launch->words = array_new(count + 1, sizeof *launch->words);
    if (!launch->words) return error_memory(err);
    for (size_t i = 0; i < count; i++)
        if (!(launch->words[i] = strdup(words[i]))) return error_memory(err);
    return 0;
}

void launch_free(struct launch *launch) {
    for (char **word = launch->words; word && *word; word++) free(*word);
    free(launch->words);
    launch->words = NULL;
}

/* For free(); NULL without memory. `list` may be NULL. */
static char *appended(const char *list, char separator, const char *item) {
    char *longer;
    if (!list || !*list) return strdup(item);
    return asprintf(&longer, "%s%c%s", list, separator, item) < 0 ? NULL : longer;
}

/* These return false when memory runs out. */
static bool extend_variable(const char *name, char separator, const char *item) {
    char *longer = appended(getenv(name), separator, item);
    const bool set = longer && setenv(name, longer, 1) == 0;
    free(longer);
    return set;
}

static bool extend_word(char **word, char separator, const char *item) {
    char *longer = appended(*word, separator, item);
    if (!longer) return false;
    free(*word);
    *word = longer;
    return true;
}

static bool is_option(const char *word, const char *name) {
    return *word == '-' && strcmp(word + 1 + (word[1] == '-'), name) == 0;
}

/* The VALUE of `--mca NAME VALUE`, or NULL. */
static char **mca_word(const struct launch *launch, const char *name) {
    for (char **word = launch->words; word[0] && word[1] && word[2]; word++)
        if (is_option(word[0], "mca") && strcmp(word[1], name) == 0) return &word[2];
    return NULL;
}

/* The one-sided component pt2pt sends messages, which are counted already. */
static bool shuts_monitoring_out(const char *list) {
    return list && *list && *list != '^' && !strstr(list, "monitoring") &&
           strcmp(list, "pt2pt") != 0;
}

/* Monitoring is a component of two frameworks, so a list of the allowed ones must name it. */
static bool allow_monitoring(struct launch *launch, const char *framework, const char *variable) {
    char **word = mca_word(launch, framework);
    if (word && shuts_monitoring_out(*word) && !extend_word(word, ',', "monitoring")) return false;
    return !shuts_monitoring_out(getenv(variable)) || extend_variable(variable, ',', "monitoring");
}

int launch_monitor(struct launch *launch, const char *folder, struct error *err) {
    char prefix[PATH_MAX + 8];
    snprintf(prefix, sizeof prefix, "%s/rank", folder);
    const char *const file_per_rank = "3";
    const bool set = setenv(MONITORING_VARIABLE, "1", 1) == 0 &&
                     setenv("OMPI_MCA_pml_monitoring_enable_output", file_per_rank, 1) == 0 &&
                     setenv("OMPI_MCA_pml_monitoring_filename", prefix, 1) == 0 &&
                     allow_monitoring(launch, "pml", "OMPI_MCA_pml") &&
                     allow_monitoring(launch, "osc", "OMPI_MCA_osc");
    return set ? 0 : error_memory(err);
}

int preload_find(char path[PATH_MAX], struct error *err) {
    static const char *const places[] = {".", "../lib/mapctl"};
    char program[PATH_MAX] = "", candidate[2 * PATH_MAX];
    const char *folder = realpath("/proc/self/exe", program) ? dirname(program) : "";
    for (size_t i = 0; i < COUNT_OF(places) && *folder; i++) {
        snprintf(candidate, sizeof candidate, "%s/%s/" PRELOAD_LIBRARY, folder, places[i]);
        if (!realpath(candidate, path)) continue;
        if (!strpbrk(path, ":;$")) return 0;
        return error_at(err, path, 0, "install mapctl elsewhere",
                        "the dynamic linker cannot take a path with ':', ';' or '$'");
    }
    return error_set(err, "'make install' puts it there",
                     PRELOAD_LIBRARY " is neither beside mapctl nor in ../lib/mapctl");
}

/* LD_PRELOAD ends a path at a blank, which the list of folders to search does not. */
static bool set_preload(const char *library) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", library);
    if (!strchr(library, ' ')) return extend_variable("LD_PRELOAD", ':', library);
    return extend_variable("LD_LIBRARY_PATH", ':', dirname(copy)) &&
           extend_variable("LD_PRELOAD", ':', PRELOAD_LIBRARY);
}

/* Puts a parameter that ompi_info gives a value into the environment, unless it is there. */
static bool adopt_parameter(const char *answer, const char *name) {
    char key[64], variable[64];
    snprintf(key, sizeof key, ":%s:value:", name);
    snprintf(variable, sizeof variable, "OMPI_MCA_%s", name);
    const char *value = strstr(answer, key);
    if (!value) return true;
    value += strlen(key);
    const size_t length = strcspn(value, "\n");
    const bool quoted = *value == '"' && memchr(value, ':', length);
    char *text = quoted ? strndup(value + 1, length - 2) : strndup(value, length);
    const bool set = text && (!*text || setenv(variable, text, 0) == 0);
    free(text);
    return set;
}

/* A site or user may keep a list of variables to hand on in a file of Open MPI's parameters. It can
 * be extended only once it is in the environment. */
static int adopt_variable_list(const struct launch *launch, struct error *err) {
    char program[PATH_MAX];
    snprintf(program, sizeof program, "%s", launch->words[0]);
    struct memory_file command;
    if (memory_file_open(&command)) {
        if (strchr(program, '/')) {
            fputs("set --", command.out);
            shell_write(command.out, dirname(program));
            fputs("; PATH=$1:$PATH; ", command.out);
        }
        fputs("ompi_info --parsable --param mca base --level 3", command.out);
    }
    int rc = memory_file_close(&command, 0, err);
    char *answer = NULL;
    if (rc == 0) rc = shell_ask(command.text, &answer, err);
    if (rc == 0 && !(adopt_parameter(answer, "mca_base_env_list") &&
                     adopt_parameter(answer, "mca_base_env_list_delimiter")))
        rc = error_memory(err);
    free(command.text);
    free(answer);
    return rc;
}

/* Hydra and srun hand the whole environment on. Open MPI's mpirun does so only on its own host. */
static bool forward_variable(struct launch *launch, const char *name) {
    if (!getenv(name)) return true;
    const char *version_5_list = "PMIX_MCA_pmdl_ompi_include_envars";
    if (setenv(version_5_list, "OMPI_*,OPAL_*", 0) < 0 ||
        !extend_variable(version_5_list, ',', name))
        return false;
    /* Version 4 takes the user's list or that of a --tune file, which goes with -x; never both. */
    const char *users_list = "OMPI_MCA_mca_base_env_list";
    const char *delimiter = getenv("OMPI_MCA_mca_base_env_list_delimiter");
    const char separator = *(delimiter && *delimiter ? delimiter : ";");
    char **word = mca_word(launch, "mca_base_env_list");
    if (word) return extend_word(word, separator, name);
    if (getenv(users_list)) return extend_variable(users_list, separator, name);
    return extend_variable("OMPI_MCA_mca_base_env_list_internal", ';', name);
}

int launch_preload(struct launch *launch, const char *library, const struct notes *notes,
                   struct error *err) {
    static const char *const variables[] = {
        "LD_PRELOAD",           "ASAN_OPTIONS",           RECORD_FOLDER_VARIABLE,
        RECORD_WINDOW_VARIABLE, RECORD_FALLBACK_VARIABLE, REORDER_VARIABLE};
    if (adopt_variable_list(launch, err) < 0) return -1;
    /* A program built with gcc's AddressSanitizer would not start behind another library. */
    bool set =
        set_preload(library) && extend_variable("ASAN_OPTIONS", ':', "verify_asan_link_order=0");
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        set = set && forward_variable(launch, variables[i]);
    if (strchr(library, ' ')) set = set && forward_variable(launch, "LD_LIBRARY_PATH");
    for (char **word = launch->words; *word; word++)
        if (is_option(*word, "tune"))
            note(notes, "with --tune, Open MPI 4 hands the library to other hosts only if the file "
                        "has -x lines for it; see 'man mapctl-record'");
    return set ? 0 : error_memory(err);
}

int launch_not_started(const char *program, int failure, struct error *err) {
    error_fill(err, false, program, 0, "check the name and PATH; is the MPI module loaded?",
               "cannot run: %s", strerror(failure));
    console_error(err);
    return failure == ENOENT ? NOT_FOUND : NOT_EXECUTABLE;
}
