#include "formats/network/slurm_conf.h"

#include <limits.h>
#include <sys/stat.h>

#include "core/base/memory.h"
#include "formats/machine/syntax.h"

enum { MAX_INCLUDE_DEPTH = 16, MAX_INCLUDES = 4096 };

struct reading {
    const char *top, *cluster;
    conf_line_reader *reader;
    void *context;
    int depth, includes;
    char *text; /* the current line */
    size_t capacity;
};

/* Up to the first '#' that no backslash escapes. */
static struct span without_comment(struct span line) {
    const char *at = line.at;
    while (at < line.end && *at != '#') at += *at == '\\' && at + 1 < line.end ? 2 : 1;
    return (struct span){line.at, span_trim((struct span){line.at, at}).end};
}

/* Reads a line and those that a final backslash joins to it. */
static int next_joined(struct reading *reading, struct lines *in, struct span *line,
                       struct error *err) {
    size_t length = 0;
    for (bool more = true; more;) {
        const int rc = lines_next_data(in, "#", err);
        if (rc < 0 || (rc == 0 && length == 0)) return rc;
        if (rc == 0) break;
        struct span part = without_comment(in->rest);
        more = part.at < part.end && part.end[-1] == '\\';
        part.end -= more;
        if (length + span_length(part) > MAX_LINE_BYTES)
            return lines_error(in, err, "is it the right file?", "the line is too long");
        if (!array_reserve(&reading->text, &reading->capacity, length + span_length(part) + 1, 1))
            return error_memory(err);
        memcpy(reading->text + length, part.at, span_length(part));
        length += span_length(part);
    }
    *line = (struct span){reading->text, reading->text + length};
    return 1;
}

static void included_path(const struct reading *reading, struct span name, char path[PATH_MAX]) {
    const char *slash = strrchr(reading->top, '/');
    const char *mark = reading->cluster ? memmem(name.at, span_length(name), "%c", 2) : NULL;
    struct span folder = slash ? (struct span){reading->top, slash + 1} : span_of("./");
    if (*name.at == '/') folder.end = folder.at;
    const struct span before = {name.at, mark ? mark : name.end};
    const struct span after = {mark ? mark + 2 : name.end, name.end};
    snprintf(path, PATH_MAX, "%.*s%.*s%s%.*s", (int)span_length(folder), folder.at,
             (int)span_length(before), before.at, mark ? reading->cluster : "",
             (int)span_length(after), after.at);
}

static int read_lines(struct reading *reading, struct lines *in, struct error *err);

static int include(struct reading *reading, struct span name, struct error *err) {
    if (reading->depth == MAX_INCLUDE_DEPTH || ++reading->includes > MAX_INCLUDES)
        return error_set(err, "does a file include itself?",
                         "Include goes past the limits of %d files, %d deep", MAX_INCLUDES,
                         MAX_INCLUDE_DEPTH);
    char path[PATH_MAX];
    struct stat status;
    included_path(reading, name, path);
    if (stat(path, &status) < 0 || !S_ISREG(status.st_mode))
        return error_set(err, "copy it too: a relative name is looked for beside the first file",
                         "there is no file '%.200s' to include", path);
    struct lines in;
    if (lines_open(&in, path, err) < 0) return -1;
    reading->depth++;
    const int rc = read_lines(reading, &in, err);
    reading->depth--;
    lines_close(&in);
    return rc;
}

static int read_lines(struct reading *reading, struct lines *in, struct error *err) {
    struct span line = {0};
    int rc;
    while ((rc = next_joined(reading, in, &line, err)) > 0) {
        struct span rest = line, word, name;
        if (!span_word(&rest, &word)) continue;
        rc = span_is(word, "include") && span_word(&rest, &name)
                 ? include(reading, name, err)
                 : reading->reader(reading->context, line, err);
        if (rc < 0) return blame(err, in->path, in->line);
    }
    return rc;
}

int conf_read(struct lines *in, const char *cluster, conf_line_reader *reader, void *context,
              struct error *err) {
    struct reading reading = {in->path, cluster, reader, .context = context};
    const int rc = read_lines(&reading, in, err);
    free(reading.text);
    return rc;
}

bool conf_pair(struct span *rest, struct span *key, struct span *value) {
    *rest = span_trim(*rest);
    if (rest->at == rest->end) return false;
    *key = (struct span){rest->at, rest->at};
    while (key->end < rest->end && *key->end != '=' && !is_blank(*key->end)) key->end++;
    *rest = span_trim((struct span){key->end, rest->end});
    *value = (struct span){0};
    if (!take_char(rest, '=')) return true;
    *value = (struct span){rest->at, rest->at};
    struct span after = span_trim(*rest), word;
    if (take_char(&after, '"')) {
        take_until(&after, "\"", value);
    } else if (span_word(&after, &word)) {
        /* In "Nodes= BlockSize=4" the value is empty. */
        if (word.at > rest->at && memchr(word.at, '=', span_length(word))) return true;
        *value = word;
    }
    *rest = after;
    return true;
}
