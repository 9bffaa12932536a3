#include "cli/options/suggestions.h"

#include <string.h>

#include "cli/commands/commands.h"
#include "core/base/memory.h"
#include "core/base/suggest.h"
#include "formats/text/text.h"

/* Each applies to the commands that have `needs`. Most are gpmetis's, KaHIP's and PyG's. */
static const struct {
    const char *names, *needs, *spelling;
} synonyms[] = {
    {"k nparts parts num-parts num_parts blocks n-clusters n_clusters", "clusters", "-k N"},
    {"objtype", "clusters", "--objective cut or --objective volume"},
    {"ptype recursive", "clusters", "--method kway or --method recursive"},
    {"ufactor", "imbalance", "--imbalance PERCENT, which is a tenth of the ufactor"},
    {"epsilon", "imbalance", "--imbalance PERCENT, which is 100 times epsilon"},
    {"contig contiguous", "connected", "--connected"},
    {"tpwgts", "target-sizes", "--target-sizes LIST"},
    {"ncommon", "common-nodes", "--common-nodes N"},
    {"ncuts niter preconfiguration preset", "effort", "--effort fast, default or strong"},
    {"out outfile output-file output_filename", "output", "--output FILE"},
    {"output-format", "format", "--format NAME"},
    {"output-dir outdir", "out-dir", "--out-dir DIR"},
    {"j jobs num-threads num_threads", "threads", "--threads N"},
    {"source src dst ends", "columns", "--columns FROM,TO"},
    {"weight-column edge-weight", "weight", "--weight COLUMN"},
};

const char *option_synonym(const struct command *command, const char *typed) {
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (span_is_listed(span_of(typed), synonyms[i].names) &&
            command_has_option(command, synonyms[i].needs))
            return synonyms[i].spelling;
    return NULL;
}

bool is_slip_of(const char *typed, const char *name) {
    enum { SHORTEST = 3, LONG_WORD = 9 };
    const size_t length = strlen(typed);
    if (length < SHORTEST) return false;
    if (strncasecmp(typed, name, length) == 0) return !strchr(name + length, '-');
    /* Two more letters may turn a meaning round, as in "unconnected". */
    const bool as_long = length + 1 >= strlen(name) && length <= strlen(name) + 1;
    return edit_distance(typed, name) <= (length >= LONG_WORD && as_long ? 2 : 1);
}

/* The one option that `typed` is a slip of, or NULL. */
static const char *option_meant(const struct command *command, const char *typed) {
    const struct option *option;
    const char *meant = NULL;
    int count = 0;
    for (size_t i = 0; (option = command_option(command, i)); i++) {
        if (strcasecmp(option->name, typed) == 0) return option->name;
        if (!is_slip_of(typed, option->name)) continue;
        meant = option->name;
        count++;
    }
    return count == 1 ? meant : NULL;
}

static const struct command *command_with(const char *name) {
    for (size_t i = 0; command_at(i); i++)
        if (command_has_option(command_at(i), name)) return command_at(i);
    return NULL;
}

void suggest_option(const struct command *command, const char *typed, struct error *err) {
    const char *program = command_program(command), *synonym = option_synonym(command, typed);
    const struct command *other = command_has_option(command, typed) ? NULL : command_with(typed);
    const char *meant = other ? NULL : option_meant(command, typed);
    if (synonym)
        error_hint(err, "here that is %s. See '%s %s --help'", synonym, program, command->name);
    else if (other)
        error_hint(err, "it is an option of '%s'. See '%s %s --help'", other->name, program,
                   command->name);
    else if (meant)
        error_hint(err, "did you mean --%s? See '%s %s --help'", meant, program, command->name);
    else
        error_hint(err, "see '%s %s --help'", program, command->name);
}
