#include "cli/options/options.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/options/suggestions.h"
#include "core/base/memory.h"
#include "core/base/suggest.h"

static const struct option common_options[] = {
    {"quiet", OPTION_FLAG, .help = "print only errors on stderr", .letter = 'q'},
    {"help", OPTION_FLAG, .help = "show this help", .letter = 'h'},
    {0},
};

const struct option *command_option(const struct command *command, size_t index) {
    for (size_t t = 0; t <= COUNT_OF(command->options); t++) {
        const struct option *row =
            t < COUNT_OF(command->options) ? command->options[t] : common_options;
        for (; row && row->name; row++)
            if (index-- == 0) return row;
    }
    return NULL;
}

bool command_has_option(const struct command *command, const char *name) {
    const struct option *option;
    for (size_t i = 0; (option = command_option(command, i)); i++)
        if (strcmp(option->name, name) == 0) return true;
    return false;
}

int name_find(name_list *names, const char *text, const char *what, struct error *err) {
    struct nearest nearest = {.typed = text};
    char all[400] = "";
    for (int i = 0; names(i); i++) {
        if (strcasecmp(names(i), text) == 0) return i;
        nearest_offer(&nearest, names(i));
        const size_t used = strlen(all);
        snprintf(all + used, sizeof all - used, "%s%s", i ? ", " : "", names(i));
    }
    error_fill(err, true, NULL, 0, NULL, "unknown %s '%s'", what, text);
    if (is_slip_of(text, nearest.name))
        error_hint(err, "did you mean '%s'? Choose from %s", nearest.name, all);
    else
        error_hint(err, "choose from %s", all);
    return -1;
}

static int check_number(const struct option *option, const char *text, struct error *err) {
    const bool whole = option->kind == OPTION_INTEGER;
    char *end;
    errno = 0;
    const double value = whole ? (double)strtoll(text, &end, 10) : strtod(text, &end);
    if (end != text && !*end && !errno && value >= option->min && value <= option->max) return 0;
    error_fill(err, true, NULL, 0, NULL, "--%s cannot be '%s'", option->name, text);
    error_hint(err, "give a %snumber from %.15g to %.15g", whole ? "whole " : "", option->min,
               option->max);
    return -1;
}

static int check_value(const struct option *option, const char *text, struct error *err) {
    if (option->kind == OPTION_INTEGER || option->kind == OPTION_REAL)
        return check_number(option, text, err);
    if (option->kind == OPTION_CHOICE) {
        char what[64];
        snprintf(what, sizeof what, "--%s", option->name);
        return name_find(option->choices, text, what, err) < 0 ? -1 : 0;
    }
    if (*text) return 0;
    return error_usage(err, "is a shell variable unset?", "--%s is empty", option->name);
}

/* Finds the row for `word`, and in *value what the word holds besides the name, or NULL. Names are
 * never abbreviated: a new option would break scripts that relied on it. */
static const struct option *find_option(const struct command *command, const char *word,
                                        const char **value, struct error *err) {
    const bool is_long = word[1] == '-';
    const char *name = word + 1 + is_long;
    const size_t length = strcspn(name, "=");
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", (int)length, name);
    const struct option *option, *by_letter = NULL;
    /* gpmetis's -objtype=vol is not -o with a file. */
    bool lacks_dash = length > 1 && option_synonym(command, typed);
    for (size_t i = 0; (option = command_option(command, i)); i++) {
        if (!is_long && option->letter == *name) by_letter = option;
        if (strcmp(option->name, typed) != 0) continue;
        lacks_dash = !is_long;
        if (lacks_dash) continue;
        *value = name[length] ? name + length + 1 : NULL;
        return option;
    }
    if (by_letter && !lacks_dash && (by_letter->kind != OPTION_FLAG || !name[1])) {
        *value = name[1] ? name + 1 + (name[1] == '=') : NULL;
        return by_letter;
    }
    error_fill(err, true, NULL, 0, NULL, "unknown option '%s'", word);
    suggest_option(command, typed, err);
    return NULL;
}

/* Returns how many words the option took. */
static int parse_option(struct call *call, char **words, struct error *err) {
    const char *value;
    const struct option *option = find_option(call->command, words[0], &value, err);
    if (!option) return -1;
    const bool flag = option->kind == OPTION_FLAG, in_next_word = !flag && !value;
    if (in_next_word) value = words[1];
    if (flag && value) return error_usage(err, "leave it out", "--%s takes no value", option->name);
    if (!flag && !value) return error_usage(err, option->help, "--%s needs a value", option->name);
    if (!flag && check_value(option, value, err) < 0) return -1;
    if (!flag && !option->repeats && call_has(call, option->name))
        return error_usage(err, "keep one of them", "--%s is given twice", option->name);
    call->given[call->given_count++] = (struct given){option, flag ? "" : value};
    return 1 + in_next_word;
}

static int check_operands(const struct call *call, struct error *err) {
    const struct command *command = call->command;
    char usage[200];
    snprintf(usage, sizeof usage, "usage: %s %s [OPTION]... %s", command_program(command),
             command->name, command->operands);
    if (call->operand_count > command->max_operands) {
        const char *extra = call->operands[command->max_operands];
        if (command_has_option(command, "clusters") && *extra &&
            !extra[strspn(extra, "0123456789")])
            snprintf(usage, sizeof usage, "give the number of clusters as -k %s", extra);
        return error_usage(err, usage, "unexpected argument '%s'", extra);
    }
    if (call->operand_count < command->min_operands ||
        (command->takes_program && !(call->program && call->program[0])))
        return error_usage(err, usage, "%s needs %s", command->name, command->operands);
    return 0;
}

int call_parse(const struct command *command, char **arguments, struct call *call,
               struct error *err) {
    size_t count = 0;
    while (arguments[count]) count++;
    *call = (struct call){.command = command,
                          .given = array_new(count, sizeof *call->given),
                          .operands = array_new(count + 1, sizeof *call->operands)};
    if (!call->given || !call->operands) return error_memory(err);
    bool options_ended = false;
    for (char **word = arguments; *word && !call->program;) {
        int taken = 1;
        if (options_ended || (*word)[0] != '-' || !(*word)[1])
            call->operands[call->operand_count++] = *word;
        else if (strcmp(*word, "--") != 0)
            taken = parse_option(call, word, err);
        else if (command->takes_program)
            call->program = word + 1;
        else
            options_ended = true;
        if (taken < 0) return -1;
        word += taken;
    }
    return call_has(call, "help") ? 0 : check_operands(call, err);
}

void call_free(struct call *call) {
    free(call->given);
    free(call->operands);
}

/* Code that commands share may ask for an option that only some of them have. */
static void check_name(const struct call *call, const char *name) {
    if (command_has_option(call->command, name)) return;
    for (size_t i = 0; command_at(i); i++)
        if (command_has_option(command_at(i), name)) return;
    fprintf(stderr, "mapctl: internal error: no command has an option --%s\n", name);
    abort();
}

static const struct given *find_given(const struct call *call, const char *name, int index) {
    for (int i = 0; i < call->given_count; i++)
        if (strcmp(call->given[i].option->name, name) == 0 && index-- == 0) return &call->given[i];
    check_name(call, name);
    return NULL;
}

bool call_has(const struct call *call, const char *name) {
    return find_given(call, name, 0);
}

const char *call_nth(const struct call *call, const char *name, int index) {
    const struct given *given = find_given(call, name, index);
    return given ? given->text : NULL;
}

const char *call_text(const struct call *call, const char *name) {
    return call_nth(call, name, 0);
}

int64_t call_integer(const struct call *call, const char *name, int64_t fallback) {
    const char *text = call_text(call, name);
    return text ? strtoll(text, NULL, 10) : fallback;
}

double call_real(const struct call *call, const char *name, double fallback) {
    const char *text = call_text(call, name);
    return text ? strtod(text, NULL) : fallback;
}

size_t call_choice(const struct call *call, const char *name) {
    const struct given *given = find_given(call, name, 0);
    struct error unused;
    return given ? (size_t)name_find(given->option->choices, given->text, name, &unused) : 0;
}
