#include "formats/network/paths.h"

#include "core/base/memory.h"
#include "formats/machine/hostlist.h"
#include "formats/machine/syntax.h"
#include "formats/network/shape.h"

static const char *const example = "write lines such as 'n17 spine/leaf3'; see mapctl-network(5)";

/* Switches of one name below different ones are different. */
static int32_t add_below(struct network *network, int32_t above, struct span name,
                         struct error *err) {
    char key[16 + MAX_NAME_BYTES];
    snprintf(key, sizeof key, "%d/%.*s", above, (int)span_length(name), name.at);
    return wired_add(&network->switches, key, above, err);
}

bool xname_split(struct span name, struct span part[2]) {
    struct span rest = name;
    const char *letters = "xcsbn";
    for (int i = 0; letters[i]; i++) {
        const char *start = rest.at;
        int64_t number;
        if (!take_char(&rest, letters[i]) || !take_digits(&rest, INT32_MAX, &number)) return false;
        if (i < 2) part[i] = (struct span){start, rest.at};
    }
    return rest.at == rest.end || *rest.at == '.';
}

static bool is_own_name(struct span part, const char *host) {
    const size_t length = span_length(part);
    return strncmp(host, part.at, length) == 0 && (host[length] == '\0' || host[length] == '.');
}

/* Splits one column into at most `room` names, less the host's own. Returns their number. */
static int split_path(struct span rest, bool only_column, const char *host, struct span *parts,
                      int room) {
    if (room >= 2 && xname_split(rest, parts)) return 2;
    const char *separator = only_column && !memchr(rest.at, '/', span_length(rest)) ? "." : "/";
    int count = 0;
    for (bool more = true; more && count < room && !is_own_name(rest, host);) {
        more = take_until(&rest, separator, &parts[count]);
        count += span_length(parts[count]) > 0;
    }
    return count;
}

/* In "pod:1:0:3", the coordinates; else nothing. */
static struct span coordinates_in(struct span part) {
    const char *colon = memchr(part.at, ':', span_length(part));
    if (!colon) return (struct span){part.end, part.end};
    for (const char *at = colon + 1; at < part.end; at++)
        if (!is_digit(*at) && *at != ':') return (struct span){part.end, part.end};
    return (struct span){colon + 1, part.end};
}

static int hang(struct network *network, const struct span *columns, int column_count,
                struct host *host, struct error *err) {
    struct span parts[MAX_LEVELS];
    int count = 0;
    for (int c = 0; c < column_count; c++)
        count += split_path(columns[c], column_count == 1, host->name, parts + count,
                            MAX_LEVELS - count);
    if (count == MAX_LEVELS)
        return error_set(err, example, "the path of '%s' has %d levels or more", host->name, count);
    host->uplink = host->point = -1;
    network->from_paths = true;
    const struct span coordinates = count == 1 ? coordinates_in(parts[0]) : span_of("");
    if (span_length(coordinates)) {
        parts[0].end = coordinates.at - 1;
        if ((host->point = network_point(network, coordinates, err)) < 0) return -1;
    }
    for (int i = 0; i < count; i++)
        if ((host->uplink = add_below(network, host->uplink, parts[i], err)) < 0) return -1;
    return 0;
}

int path_hang(struct network *network, struct span path, struct host *host, struct error *err) {
    return hang(network, &path, 1, host, err);
}

struct row {
    struct network *network;
    struct span columns[MAX_LEVELS + 1]; /* the hosts, then their path */
    int count;
    int32_t located; /* the hosts so far that have coordinates */
};

/* Columns end at a blank, comma or semicolon outside brackets and quotes. Empty ones are dropped.
 */
static void split_row(struct span rest, struct row *row) {
    for (row->count = 0; rest.at < rest.end && *rest.at != '#' && row->count <= MAX_LEVELS;) {
        struct span *column = &row->columns[row->count];
        if (take_char(&rest, '"')) {
            take_until(&rest, "\"", column);
        } else {
            *column = (struct span){rest.at, rest.at};
            for (bool inside = false; rest.at < rest.end; column->end = ++rest.at) {
                if (*rest.at == '[' || *rest.at == ']') inside = *rest.at == '[';
                if (!inside && (is_blank(*rest.at) || *rest.at == ',' || *rest.at == ';')) break;
            }
            rest.at += rest.at < rest.end;
        }
        row->count += span_length(*column) > 0;
    }
}

static int add_host(void *context, const char *name, struct error *err) {
    struct row *row = context;
    struct wired *hosts = &row->network->hosts;
    struct host host = {.name = name};
    struct span unused[2];
    const struct span own = span_of(name);
    if (row->count == 1 && !xname_split(own, unused))
        return error_set(err, example, "host '%s' has no path, and its name is no xname", name);
    if (hang(row->network, row->count > 1 ? row->columns + 1 : &own,
             row->count > 1 ? row->count - 1 : 1, &host, err) < 0)
        return -1;
    const int32_t known = hosts->names.count, number = wired_add(hosts, name, host.uplink, err);
    if (number < 0) return -1;
    if (number == known) hosts->place[number] = host.point;
    if (hosts->uplink[number] != host.uplink || hosts->place[number] != host.point)
        return error_set(err, "keep one of them", "host '%s' has two paths", name);
    row->located += number == known && host.point >= 0;
    if (row->located == 0 || row->located == hosts->names.count) return 0;
    return error_set(err, "give them to all hosts or to none", "only some hosts have coordinates");
}

static bool is_header(const struct row *row) {
    static const char *const titles[] = {"host", "hosts",    "hostname", "host_name", "name",
                                         "node", "nodename", "nodes",    "xname",     "nid"};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (span_is(row->columns[0], titles[i])) return true;
    return false;
}

static bool holds_any(struct span text, const char *bytes) {
    for (const char *at = text.at; at < text.end; at++)
        if (strchr(bytes, *at)) return true;
    return false;
}

/* How many lines lie above the data. A header ends them, and a title may precede it. Without one, a
 * first line of plain words could be a title, or a host "a" below a switch "left". */
static int count_headings(struct lines *in, struct error *err) {
    enum { HEAD_BYTES = 4096, TITLE_LINES = 4 };
    struct span rest, line;
    if (lines_peek(in, HEAD_BYTES, &rest, err) < 0) return -1;
    int words_at = 0;
    for (int number = 1, rows = 0; rows <= TITLE_LINES && span_line(&rest, &line); number++) {
        struct row row = {0};
        split_row(line, &row);
        if (row.count == 0) continue;
        if (is_header(&row)) return number;
        if (words_at && holds_any(row.columns[0], "0123456789"))
            return error_at(err, in->path, words_at,
                            "start a title with '#', or end a host's path with '/'",
                            "this line could be a title, or a host and its path");
        words_at = rows++ == 0 && !holds_any(line, "/.0123456789") ? number : 0;
    }
    return 0;
}

int path_table_read(struct lines *in, struct network *out, struct error *err) {
    struct row row = {.network = out};
    const int headings = count_headings(in, err);
    if (headings < 0) return -1;
    int rc;
    while ((rc = lines_next_data(in, "#", err)) > 0) {
        split_row(in->rest, &row);
        if (row.count == 0 || in->line <= headings) continue;
        if (hostlist_visit(row.columns[0], add_host, &row, err) < 0)
            return blame(err, in->path, in->line);
    }
    if (rc < 0 || out->hosts.names.count) return rc;
    return error_at(err, in->path, 0, example, "the file names no host");
}
