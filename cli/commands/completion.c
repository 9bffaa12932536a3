/* Completion scripts for bash and zsh, written from the tables of commands and options. */
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/files/output.h"
#include "core/base/memory.h"

static void put_names(FILE *out, name_list *names) {
    for (size_t i = 0; names(i); i++) fprintf(out, "%s%s", i ? " " : "", names(i));
}

/* Bash splits --name=value into three words. */
static const char bash_start[] =
    "_mapctl() {\n"
    "    local word=$2 before=${COMP_WORDS[COMP_CWORD - 1]} names='' files='' i\n"
    "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    for ((i = 2; i < COMP_CWORD; i++)); do\n"
    "        [[ ${COMP_WORDS[i]} == -- ]] || continue\n"
    "        ((i + 1 == COMP_CWORD)) && mapfile -t COMPREPLY < <(compgen -c -- \"$word\")\n"
    "        compopt -o default\n"
    "        return\n"
    "    done\n"
    "    case \"${COMP_WORDS[1]} $before $word\" in\n";
static const char bash_end[] = "    esac\n"
                               "    [[ $files ]] && compopt -o default\n"
                               "    mapfile -t COMPREPLY < <(compgen -W \"$names\" -- \"$word\")\n"
                               "}\n"
                               "complete -F _mapctl mapctl\n";

static void bash_action(FILE *out, name_list *names, bool files) {
    fprintf(out, ") %snames='", files ? "files=yes " : "");
    if (names) put_names(out, names);
    fputs("' ;;\n", out);
}

static void bash_command(FILE *out, const struct command *command) {
    const struct option *option;
    for (size_t i = 0; (option = command_option(command, i)); i++) {
        if (option->kind == OPTION_FLAG) continue;
        fprintf(out, "    '%s --%s '*", command->name, option->name);
        if (option->letter) fprintf(out, " | '%s -%c '*", command->name, option->letter);
        bash_action(out, option->choices, option->kind == OPTION_FILE);
    }
    fprintf(out, "    '%s '*' -'*) names='", command->name);
    for (size_t i = 0; (option = command_option(command, i)); i++)
        fprintf(out, " --%s", option->name);
    fprintf(out, "' ;;\n    '%s '*", command->name);
    bash_action(out, command->operand_choices,
                command->max_operands > 0 && !command->operand_choices);
}

static void write_bash(FILE *out) {
    fputs(bash_start, out);
    fputs("    \"$word ${COMP_WORDS[0]} $word\" | 'help help '*) names='help --help --version",
          out);
    for (size_t i = 0; command_at(i); i++) fprintf(out, " %s", command_at(i)->name);
    fputs("' ;;\n", out);
    for (size_t i = 0; command_at(i); i++) bash_command(out, command_at(i));
    fputs(bash_end, out);
}

/* Inside single quotes, and safe from the brackets and colons that structure zsh's specs. */
static void zsh_text(FILE *out, const char *text) {
    for (; *text; text++) {
        if (*text == '\'') fputs("'\\'", out);
        if (strchr("[]:\\", *text)) fputc('\\', out);
        fputc(*text, out);
    }
}

static void zsh_value(FILE *out, const char *label, name_list *names, bool files) {
    fputc(':', out);
    zsh_text(out, label);
    fputs(names ? ":(" : files ? ":_files" : ": ", out);
    if (!names) return;
    put_names(out, names);
    fputc(')', out);
}

static void zsh_option(FILE *out, const struct option *option, bool by_letter) {
    const bool flag = option->kind == OPTION_FLAG;
    fprintf(out, " \\\n        '%s", option->repeats ? "*" : "");
    if (by_letter)
        fprintf(out, "-%c%s[", option->letter, flag ? "" : "+");
    else
        fprintf(out, "--%s%s[", option->name, flag ? "" : "=");
    zsh_text(out, option->help);
    fputc(']', out);
    if (!flag) zsh_value(out, option->name, option->choices, option->kind == OPTION_FILE);
    fputc('\'', out);
}

static void zsh_command(FILE *out, const struct command *command) {
    const struct option *option;
    fprintf(out, "    %s) _arguments -S", command->name);
    for (size_t i = 0; (option = command_option(command, i)); i++) {
        zsh_option(out, option, false);
        if (option->letter) zsh_option(out, option, true);
    }
    if (command->max_operands > 0) {
        fprintf(out, " \\\n        '%s", command->max_operands > 1 ? "*" : "");
        zsh_value(out, command->operands, command->operand_choices, true);
        fputc('\'', out);
    }
    fputs(" ;;\n", out);
}

static const char zsh_middle[] = "    )\n"
                                 "    if ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
                                 "        _describe command names\n"
                                 "        return\n"
                                 "    fi\n"
                                 "    local dashes=${words[(i)--]}\n"
                                 "    local -i skipped=$((dashes < CURRENT ? dashes : 1))\n"
                                 "    shift $skipped words\n"
                                 "    ((CURRENT -= skipped))\n"
                                 "    if ((skipped > 1)); then\n"
                                 "        _normal\n"
                                 "        return\n"
                                 "    fi\n"
                                 "    case $words[1] in\n";

/* The last line serves both a file in $fpath and one that is sourced. */
static const char zsh_end[] =
    "    esac\n"
    "}\n"
    "if [[ $funcstack[1] == _mapctl ]]; then _mapctl \"$@\"; else compdef _mapctl mapctl; fi\n";

static void write_zsh(FILE *out) {
    fputs("#compdef mapctl\n_mapctl() {\n    local -a names=(\n", out);
    for (size_t i = 0; command_at(i); i++) {
        fprintf(out, "        '%s:", command_at(i)->name);
        zsh_text(out, command_at(i)->summary);
        fputs("'\n", out);
    }
    fputs(zsh_middle, out);
    for (size_t i = 0; command_at(i); i++) zsh_command(out, command_at(i));
    fputs(zsh_end, out);
}

static const struct shell {
    const char *name;
    void (*write)(FILE *out);
} shells[] = {{"bash", write_bash}, {"zsh", write_zsh}};

static const char *shell_name(size_t index) {
    return index < COUNT_OF(shells) ? shells[index].name : NULL;
}

static int write_script(FILE *out, const void *shell, struct error *err) {
    (void)err;
    ((const struct shell *)shell)->write(out);
    return 0;
}

static int run(const struct call *call, struct error *err) {
    const int index = name_find(shell_name, call->operands[0], "shell", err);
    if (index < 0) return -1;
    return output_write(call_text(call, "output"), write_script, &shells[index], err);
}

const struct command completion_command = {
    .name = "completion",
    .operands = "SHELL",
    .summary = "Write the script that completes mapctl's arguments in a shell",
    .example = "mapctl completion bash -o mapctl.bash",
    .options = {output_options},
    .min_operands = 1,
    .max_operands = 1,
    .operand_choices = shell_name,
    .run = run,
};
