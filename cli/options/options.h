/* Commands and their options as tables. Parsing, --help and completion all read the same rows. */
#ifndef MAPCTL_CLI_OPTIONS_OPTIONS_H
#define MAPCTL_CLI_OPTIONS_OPTIONS_H

#include <stddef.h>
#include <stdint.h>

#include "core/base/error.h"

enum option_kind {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_FILE,
    OPTION_INTEGER,
    OPTION_REAL,
    OPTION_CHOICE,
};

/* What a run does with the path of an OPTION_FILE. */
enum file_use { READS, WRITES_FILE, WRITES_FOLDER };

/* The index-th name of a list; NULL past the last. */
typedef const char *name_list(size_t index);

/* A table of options ends with a row of zeros. */
struct option {
    const char *name; /* without the dashes */
    enum option_kind kind;
    const char *value; /* what --help calls the value; NULL for flags and choices */
    const char *help;
    char letter;        /* the short form, if any */
    double min, max;    /* of integers and reals */
    name_list *choices; /* the first is the default */
    bool repeats;       /* may be given several times */
    enum file_use use;
};

struct call;

struct command {
    const char *program; /* NULL for mapctl itself */
    const char *name;
    const char *operands; /* as in the usage line: "[GRAPH]" */
    const char *summary, *example;
    const struct option *options[10]; /* tables; the common one comes on top of these */
    int min_operands, max_operands;
    name_list *operand_choices; /* for the first operand, if it is a name from a list */
    bool takes_program;         /* needs `-- PROGRAM...` */
    bool in_place;              /* -o may name an operand */
    /* Returns the exit status, or -1 with *err filled. */
    int (*run)(const struct call *call, struct error *err);
};

static inline const char *command_program(const struct command *command) {
    return command->program ? command->program : "mapctl";
}

struct given {
    const struct option *option;
    const char *text;
};

/* A parsed command line. Its values are already checked against their rows. */
struct call {
    const struct command *command;
    struct given *given;
    const char **operands;
    int given_count, operand_count;
    char **program;     /* what follows `--`, ended by NULL */
    struct notes notes; /* prints warnings, unless --quiet */
};

/* The index-th option of a command, over all its tables; NULL past the last. */
const struct option *command_option(const struct command *command, size_t index);
bool command_has_option(const struct command *command, const char *name);

/* `arguments` follow the command's name and end with NULL. Call call_free() either way. */
int call_parse(const struct command *command, char **arguments, struct call *call,
               struct error *err);
void call_free(struct call *call);

/* These abort on a name that no command has, which can only be a slip in the source. */
bool call_has(const struct call *call, const char *name);
/* The value of the index-th use of an option; NULL if there is none. */
const char *call_nth(const struct call *call, const char *name, int index);
const char *call_text(const struct call *call, const char *name);
int64_t call_integer(const struct call *call, const char *name, int64_t fallback);
double call_real(const struct call *call, const char *name, double fallback);
/* The index among the option's choices; 0 when it was not given. */
size_t call_choice(const struct call *call, const char *name);

/* The index of `text` in a list, in any letter case, or a usage error that suggests the nearest.
 * `what` names the thing: "command", "--format". */
int name_find(name_list *names, const char *text, const char *what, struct error *err);

#endif
