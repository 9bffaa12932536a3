#include "formats/network/topology_conf.h"

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "core/base/suggest.h"
#include "formats/machine/hostlist.h"
#include "formats/machine/numbers.h"
#include "formats/machine/syntax.h"

/* Fat trees list a leaf below each of their spines, so names repeat. */
enum { MAX_MENTIONS = 4 * MAX_HOSTS };

enum key { SWITCH_NAME, BLOCK_NAME, RING_NAME, NODES, SWITCHES, BLOCK_SIZES };

/* The last ones change nothing; `scontrol show topology` prints them. */
static const char *const keys[] = {"SwitchName", "BlockName",  "RingName",  "Nodes",
                                   "Switches",   "BlockSizes", "LinkSpeed", "Level",
                                   "BlockIndex", "BlockSize"};

struct reading {
    struct network *network;
    struct names defined;
    struct numbers block_sizes;
    struct wired *children; /* where the current line's hostlist goes */
    int32_t current, mentions;
};

static int split_line(struct span rest, struct span *values, struct error *err) {
    struct span line, word, key;
    take_until(&rest, "#", &line);
    while (span_word(&line, &word)) {
        const bool paired = take_until(&word, "=", &key);
        char typed[64];
        snprintf(typed, sizeof typed, "%.*s", SHOWN(key));
        struct nearest nearest = {.typed = typed};
        size_t k = 0;
        while (k < COUNT_OF(keys) && !span_is(key, keys[k])) k++;
        if (k == COUNT_OF(keys)) {
            for (k = 0; k < COUNT_OF(keys); k++) nearest_offer(&nearest, keys[k]);
            error_fill(err, false, NULL, 0, NULL, "unknown key '%s'", typed);
            error_hint(err, "did you mean %s=? See topology.conf(5)", nearest.name);
            return -1;
        }
        if (!paired || values[k].at)
            return error_set(err, "write each key once on a line, as Key=value without blanks",
                             "%s %s", keys[k], paired ? "is repeated" : "has no value");
        if (take_char(&word, '"') && word.at < word.end && word.end[-1] == '"') word.end--;
        values[k] = word;
    }
    return 0;
}

static int add_child(void *context, const char *name, struct error *err) {
    struct reading *reading = context;
    if (++reading->mentions > MAX_MENTIONS)
        return error_set(err, "describe only the part that the job uses",
                         "the file's hostlists have more names than the limit of %d", MAX_MENTIONS);
    return wired_add(reading->children, name, reading->current, err) < 0 ? -1 : 0;
}

static int define(struct reading *reading, struct span name, struct error *err) {
    char text[MAX_NAME_BYTES + 1];
    snprintf(text, sizeof text, "%.*s", (int)span_length(name), name.at);
    if (names_find(&reading->defined, text) >= 0)
        return error_set(err, "give it one line", "'%s' is defined twice", text);
    if (names_add(&reading->defined, text, err) < 0) return -1;
    reading->current = wired_add(&reading->network->switches, text, -1, err);
    return reading->current < 0 ? -1 : 0;
}

static int read_line(struct reading *reading, struct span line, struct error *err) {
    struct span values[COUNT_OF(keys)] = {0};
    if (split_line(line, values, err) < 0) return -1;
    if (values[BLOCK_SIZES].at)
        return numbers_parse(values[BLOCK_SIZES], MAX_LEVELS, &reading->block_sizes, err);
    enum key name = SWITCH_NAME;
    while (name < NODES && !values[name].at) name++;
    if (name == NODES)
        return error_set(err, "start the line with SwitchName= or BlockName=", "a name is missing");
    if (define(reading, values[name], err) < 0) return -1;
    const enum key list = values[SWITCHES].at ? SWITCHES : NODES;
    if (!values[list].at && name == BLOCK_NAME) return 0;
    if (!values[list].at)
        return error_set(err, "add Nodes= or Switches=", "nothing hangs on '%.*s'",
                         SHOWN(values[name]));
    reading->children = list == NODES ? &reading->network->hosts : &reading->network->switches;
    return hostlist_visit(values[list], add_child, reading, err);
}

/* Each larger size joins neighbouring blocks, as Slurm does when it allocates. */
static int join_blocks(const struct numbers *sizes, struct wired *switches, struct error *err) {
    int32_t first = 0;
    for (int32_t i = 1; i < sizes->count; i++) {
        const int32_t below = sizes->items[i - 1], size = sizes->items[i];
        const int32_t end = switches->names.count;
        if (below == 0 || size <= below || size % below)
            return error_set(err, "make each size a multiple of the one before, as in 8,16,32",
                             "BlockSizes has %d after %d", size, below);
        for (int32_t block = first; block < end; block++) {
            char name[32];
            snprintf(name, sizeof name, "%d %d", size, (block - first) / (size / below));
            const int32_t joined = wired_add(switches, name, -1, err);
            if (joined < 0) return -1;
            switches->uplink[block] = joined;
        }
        first = end;
    }
    return 0;
}

static int finish(struct reading *reading, struct error *err) {
    struct wired *switches = &reading->network->switches;
    for (int32_t s = 0; s < switches->names.count; s++)
        if (names_find(&reading->defined, switches->names.text[s]) < 0)
            return error_set(err, "is the file truncated? Add its SwitchName= line",
                             "switch '%s' is used but not defined", switches->names.text[s]);
    if (reading->network->hosts.names.count == 0)
        return error_set(err, "write lines such as SwitchName=s0 Nodes=n[01-04]",
                         "the file names no host");
    return join_blocks(&reading->block_sizes, switches, err);
}

/* Reads a line and those that a final backslash joins to it. */
static int next_joined(struct lines *in, char **text, size_t *capacity, struct span *line,
                       struct error *err) {
    size_t length = 0;
    for (bool more = true; more;) {
        const int rc = lines_next_data(in, "#", err);
        if (rc < 0 || (rc == 0 && length == 0)) return rc;
        if (rc == 0) break;
        struct span part = {in->rest.at, span_trim(in->rest).end};
        more = part.end[-1] == '\\';
        part.end -= more;
        if (length + span_length(part) > MAX_LINE_BYTES)
            return lines_error(in, err, "is it the right file?", "the line is too long");
        if (!array_reserve(text, capacity, length + span_length(part) + 1, 1))
            return error_memory(err);
        memcpy(*text + length, part.at, span_length(part));
        length += span_length(part);
    }
    *line = (struct span){*text, *text + length};
    return 1;
}

int topology_conf_read(struct lines *in, struct network *out, struct error *err) {
    struct reading reading = {.network = out};
    struct span line = {0};
    char *text = NULL;
    size_t capacity = 0;
    int rc;
    while ((rc = next_joined(in, &text, &capacity, &line, err)) > 0) {
        if (read_line(&reading, line, err) == 0) continue;
        rc = blame(err, in->path, in->line);
        break;
    }
    if (rc == 0 && finish(&reading, err) < 0) rc = blame(err, in->path, 0);
    free(text);
    free(reading.block_sizes.items);
    names_free(&reading.defined);
    return rc;
}
