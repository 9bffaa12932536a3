#include "cli/options/help.h"

#include "cli/commands/commands.h"

enum { HELP_COLUMN = 28 };

void help_overview(FILE *out) {
    fputs("usage: mapctl COMMAND [OPTION]...\n\n"
          "Places the ranks of a parallel job on cores so that heavy traffic stays close.\n\n",
          out);
    for (size_t i = 0; command_at(i); i++)
        fprintf(out, "  %-11s %s\n", command_at(i)->name, command_at(i)->summary);
    fputs("\nexample:\n"
          "  mapctl map traffic.graph --topology node.xml --nodes 4 --format rankfile -o job.rf\n\n"
          "See 'mapctl COMMAND --help', 'mapctl --version' and 'man mapctl'.\n",
          out);
}

static int print_names(FILE *out, name_list *names, const char *between) {
    int width = 0;
    for (size_t i = 0; names(i); i++) width += fprintf(out, "%s%s", i ? between : " ", names(i));
    return width;
}

static void print_option(FILE *out, const struct option *option) {
    int width = option->letter ? fprintf(out, "  -%c, --%s", option->letter, option->name)
                               : fprintf(out, "      --%s", option->name);
    if (option->choices) width += print_names(out, option->choices, "|");
    if (option->value) width += fprintf(out, " %s", option->value);
    if (width + 2 > HELP_COLUMN) {
        fputc('\n', out);
        width = 0;
    }
    fprintf(out, "%*s%s\n", HELP_COLUMN - width, "", option->help);
}

void help_command(FILE *out, const struct command *command) {
    fprintf(out, "usage: %s %s [OPTION]... %s\n\n%s.\n\n", command_program(command), command->name,
            command->operands, command->summary);
    if (command->operand_choices) {
        fprintf(out, "%s:", command->operands);
        print_names(out, command->operand_choices, ", ");
        fputs("\n\n", out);
    }
    for (size_t i = 0; command_option(command, i); i++)
        print_option(out, command_option(command, i));
    fprintf(out, "\nexample:\n  %s\n\n", command->example);
    if (command->program)
        fprintf(out, "See 'man %s'.\n", command->program);
    else
        fprintf(out, "See 'man mapctl-%s'.\n", command->name);
}
