#include "formats/launcher/setting.h"

#include <stddef.h>
#include <string.h>

#include "core/base/memory.h"
#include "formats/cluster/yaml.h"
#include "formats/launcher/need_text.h"
#include "formats/launcher/table.h"
#include "formats/machine/syntax.h"

#define OPTION "# option "
#define MACHINE "# machine "
enum { FIRST_LOOK = 1 << 16 };

static const char rewrite[] = "the table was edited: write it again with 'mapctl map'";

/* An option is written unless it has its default, which for a count is the least value here. */
static const struct {
    const char *name;
    size_t field;
    int32_t least, most; /* `most` is 0 for a flag */
} options[] = {
    {"cores-per-rank", offsetof(struct constraints, cores_per_rank), 1, MAX_CORES},
    {"ranks-per-host", offsetof(struct constraints, ranks_per_host), 0, MAX_VERTICES},
    {"rank-per-thread", offsetof(struct constraints, per_thread), 0, 0},
    {"oversubscribe", offsetof(struct constraints, oversubscribe), 0, 0},
    {"gpus", offsetof(struct constraints, gpus), 0, 0},
    {"keep-hosts", offsetof(struct constraints, keep_hosts), 0, 0},
};

/* Closes a stream in memory. When its last allocation fails, fclose() succeeds and leaves no text.
 */
static bool close_text(FILE *stream, char *const *text) {
    const bool failed = ferror(stream);
    return fclose(stream) == 0 && !failed && *text;
}

char *setting_machine(const struct machine *machine, struct error *err) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    int rc = out ? cluster_write(out, machine, err) : error_memory(err);
    if (out && !close_text(out, &text) && rc == 0) rc = error_memory(err);
    if (rc == 0) return text;
    free(text);
    return NULL;
}

void setting_write(FILE *out, const struct constraints *constraints, const char *machine) {
    if (constraints->fill == FILL_SPREAD) fputs(OPTION "fill spread\n", out);
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const void *field = (const char *)constraints + options[i].field;
        if (!options[i].most && *(const bool *)field) fprintf(out, OPTION "%s\n", options[i].name);
        if (options[i].most && *(const int32_t *)field != options[i].least)
            fprintf(out, OPTION "%s %d\n", options[i].name, *(const int32_t *)field);
    }
    needs_write(out, OPTION "need ", &constraints->needs);
    for (struct span rest = span_of(machine), line; span_line(&rest, &line);)
        fprintf(out, MACHINE "%.*s\n", (int)span_length(line), line.at);
}

static int read_option(struct span text, struct constraints *constraints, struct error *err) {
    struct span value = text, name = span_of("");
    span_word(&value, &name);
    value = span_trim(value);
    if (span_is(name, "need")) return needs_parse(value, &constraints->needs, err);
    if (span_is(name, "fill") && span_is(value, "spread")) {
        constraints->fill = FILL_SPREAD;
        return 0;
    }
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (!span_is(name, options[i].name)) continue;
        void *field = (char *)constraints + options[i].field;
        int64_t count;
        if (!options[i].most && !span_length(value))
            *(bool *)field = true;
        else if (options[i].most && span_integer(value, &count) && count >= options[i].least &&
                 count <= options[i].most)
            *(int32_t *)field = (int32_t)count;
        else
            break;
        return 0;
    }
    return error_set(err, rewrite, "'%.*s' is not an option that a table keeps", SHOWN(text));
}

static bool is_header(struct span line) {
    return !span_length(line) || *line.at == '#';
}

/* The lines before the first row. */
static int peek_header(struct lines *in, struct span *header, struct error *err) {
    for (size_t size = FIRST_LOOK; size <= 2 * (size_t)MAX_MACHINE_BYTES; size *= 2) {
        if (lines_peek_whole(in, size, header, err) < 0) return -1;
        const bool all = span_length(*header) < size;
        for (struct span rest = *header, line; span_line(&rest, &line);) {
            if (is_header(span_trim(line))) continue;
            header->end = line.at;
            return 0;
        }
        if (all) return 0;
    }
    return error_at(err, in->path, 0, rewrite, "the header is larger than the limit of %d MiB",
                    2 * MAX_MACHINE_BYTES >> 20);
}

/* Takes the prefix off the line, if it has it. */
static bool take_prefix(struct span *line, const char *prefix) {
    const bool there = span_starts(*line, prefix);
    if (there) line->at += strlen(prefix);
    return there;
}

/* Such lines are mere comments in another format, and in a table whose machine has no version, as
 * one of 0.1.0 that somebody has annotated. */
static int read_header(struct span header, const char *path, FILE *machine, struct setting *out,
                       struct error *err) {
    static const char mark[] = MACHINE "version: ";
    if (!memmem(header.at, span_length(header), mark, sizeof mark - 1)) return 0;
    int64_t version = 0;
    bool described = false;
    struct span line;
    for (long number = 1; span_line(&header, &line); number++) {
        line = span_trim(line);
        const bool known = version >= 1 && version <= TABLE_VERSION;
        if (take_prefix(&line, TABLE_SIGNATURE)) {
            span_integer(span_trim(line), &version);
        } else if (known && take_prefix(&line, OPTION)) {
            if (read_option(line, &out->constraints, err) < 0) return blame(err, path, number);
        } else if (known && take_prefix(&line, MACHINE)) {
            fwrite(line.at, 1, span_length(line), machine);
            described = true;
        }
        fputc('\n', machine);
    }
    if (out->constraints.per_thread && out->constraints.cores_per_rank > 1)
        return error_at(err, path, 0, rewrite, "its ranks have both a thread and several cores");
    return described;
}

int setting_read(struct lines *in, struct setting *out, struct error *err) {
    *out = (struct setting){.constraints.cores_per_rank = 1};
    struct span header;
    if (peek_header(in, &header, err) < 0) return -1;
    FILE *machine = open_memstream(&out->machine, &out->machine_size);
    if (!machine) return error_memory(err);
    int rc = read_header(header, in->path, machine, out, err);
    if (!close_text(machine, &out->machine) && rc >= 0) rc = error_memory(err);
    if (rc > 0) return 0;
    free(out->machine);
    out->machine = NULL;
    return rc;
}

void setting_free(struct setting *setting) {
    needs_free(&setting->constraints.needs);
    free(setting->machine);
    *setting = (struct setting){0};
}
