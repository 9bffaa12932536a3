/* Both forms list each cable from both ends. The plain one has a record for each device:
 *
 *   Switch 36 "S-0002c9020040b0e0"  # "leaf1" base port 0 lid 4 lmc 0
 *   [1] "H-0002c9030006dc3c"[1](2c9030006dc3d)  # "n17 mlx5_0" lid 5 4xEDR
 *   Ca 1 "H-0002c9030006dc3c"  # "n17 mlx5_0"
 *   [1](2c9030006dc3d) "S-0002c9020040b0e0"[1]  # lid 5 lmc 0 "leaf1" lid 4 4xEDR
 *
 * With -p there is a line for each port:
 *
 *   CA 5 1 0x0002c9030006dc3d 4x EDR - SW 4 1 0x0002c9020040b0e0 ( 'n17 mlx5_0' - 'leaf1' ) */
#include <ctype.h>

#include "core/base/memory.h"
#include "formats/machine/syntax.h"
#include "formats/network/devices.h"
#include "formats/network/infiniband.h"

static const char *const unchanged = "give the output of ibnetdiscover as it was written";

bool is_infiniband(struct span line) {
    struct span word, second;
    int64_t number;
    if (!span_word(&line, &word)) return false;
    if (span_starts(word, "vendid=")) return true;
    if (!span_word(&line, &second)) return false;
    if (span_is(word, "DR")) return span_is(second, "path");
    if (span_is(word, "Unicast")) return span_is(second, "lids");
    if (!span_integer(second, &number)) return false;
    if (span_is(word, "Switch") || span_is(word, "Ca"))
        if (memchr(line.at, '"', span_length(line))) return true;
    return (span_is(word, "CA") || span_is(word, "SW")) &&
           memmem(line.at, span_length(line), "0x", 2);
}

bool take_hexadecimal(struct span *rest, uint64_t *value) {
    if (span_starts(*rest, "0x")) rest->at += 2;
    const char *start = rest->at;
    for (*value = 0; rest->at < rest->end && isxdigit((unsigned char)*rest->at); rest->at++)
        *value =
            *value << 4 | (is_digit(*rest->at) ? *rest->at - '0' : (*rest->at | 32) - 'a' + 10);
    return rest->at > start && rest->at - start <= 16;
}

static bool take_number(struct span *rest, int64_t max, int32_t *value) {
    int64_t number;
    *rest = span_trim(*rest);
    if (!take_digits(rest, max, &number)) return false;
    *value = (int32_t)number;
    return true;
}

/* Takes all up to and including the next `c`. */
static bool take_past(struct span *rest, char c) {
    const char *found = memchr(rest->at, c, span_length(*rest));
    if (found) rest->at = found + 1;
    return found;
}

/* Takes the next "S-guid", with its quotes. */
static bool take_id(struct span *rest, struct port *port) {
    if (!take_past(rest, '"') || rest->at == rest->end) return false;
    port->type = *rest->at++;
    return take_char(rest, '-') && take_hexadecimal(rest, &port->guid) && take_char(rest, '"');
}

static bool take_port_number(struct span *rest, struct port *port) {
    return take_char(rest, '[') && take_number(rest, MAX_PORT, &port->number) &&
           take_char(rest, ']');
}

/* The number after the first "lid", or 0. */
static int32_t find_address(struct span rest) {
    int32_t address = 0;
    for (struct span word; span_word(&rest, &word);)
        if (span_is(word, "lid")) return take_number(&rest, MAX_ADDRESS, &address) ? address : 0;
    return 0;
}

/* A comment's description, and what lies before and after it. It may hold quotes itself. */
struct comment {
    struct span before, description, after;
};

static struct comment split_comment(struct span rest) {
    if (!take_past(&rest, '#')) rest.at = rest.end;
    const char *first = memchr(rest.at, '"', span_length(rest));
    const char *last = memrchr(rest.at, '"', span_length(rest));
    if (first == last) return (struct comment){rest, {rest.end, rest.end}, rest};
    return (struct comment){{rest.at, first}, {first + 1, last}, {last + 1, rest.end}};
}

/* Finds "4xNDR". */
static void find_speed(struct span rest, struct cable *cable) {
    for (struct span word; span_word(&rest, &word);) {
        int32_t lanes;
        if (!take_number(&word, INT16_MAX, &lanes) || !take_char(&word, 'x')) continue;
        cable->lanes = lanes;
        cable->rate = word;
        return;
    }
}

struct reading {
    struct devices devices;
    struct port record; /* the device of the current record; its type is 0 if there is none */
};

static int read_record(struct reading *reading, struct span rest, struct error *err) {
    reading->record = (struct port){0};
    if (!take_id(&rest, &reading->record))
        return error_set(err, unchanged, "this record has no name such as \"S-0002c9020040b0e0\"");
    struct port described = reading->record;
    described.description = split_comment(rest).description;
    return devices_describe(&reading->devices, &described, err);
}

static int read_record_port(struct reading *reading, struct span rest, struct error *err) {
    struct cable cable = {.end[0] = reading->record};
    if (!reading->record.type || !take_port_number(&rest, &cable.end[0]) ||
        !take_id(&rest, &cable.end[1]) || !take_port_number(&rest, &cable.end[1]))
        return error_set(err, unchanged, "this is not the line of a port, or it is cut short");
    const struct comment comment = split_comment(rest);
    cable.end[0].address = find_address(comment.before);
    cable.end[1].address = find_address(comment.after);
    cable.end[1].description = comment.description;
    find_speed(comment.after, &cable);
    return devices_join(&reading->devices, &cable, err);
}

/* Takes "CA lid port guid". */
static bool take_listed_port(struct span *rest, struct port *port) {
    struct span word;
    if (!span_word(rest, &word)) return false;
    port->type = DEVICE_ROUTER;
    if (span_is(word, "SW")) port->type = DEVICE_SWITCH;
    if (span_is(word, "CA")) port->type = DEVICE_ADAPTER;
    return take_number(rest, UINT16_MAX, &port->address) &&
           take_number(rest, MAX_PORT, &port->number) && span_word(rest, &word) &&
           take_hexadecimal(&word, &port->guid);
}

static int read_listed_port(struct reading *reading, struct span rest, struct error *err) {
    struct cable cable = {0};
    struct span word = {0};
    const char *cut_short = "this is not the line of a port, or it is cut short";
    if (!take_listed_port(&rest, &cable.end[0]) || !span_word(&rest, &word))
        return error_set(err, unchanged, "%s", cut_short);
    take_number(&word, INT16_MAX, &cable.lanes);
    while (span_word(&rest, &word) && *word.at != '\'' && !span_is(word, "-")) cable.rate = word;
    if (word.at < word.end && *word.at == '\'') return 0; /* no cable is plugged in */
    const bool whole = take_listed_port(&rest, &cable.end[1]) && take_past(&rest, '\'');
    const char *middle = whole ? memmem(rest.at, span_length(rest), "' - '", 5) : NULL;
    const char *last = memrchr(rest.at, '\'', span_length(rest));
    if (!middle || last < middle + 5) return error_set(err, unchanged, "%s", cut_short);
    cable.end[0].description = (struct span){rest.at, middle};
    cable.end[1].description = (struct span){middle + 5, last};
    if (devices_describe(&reading->devices, &cable.end[0], err) < 0 ||
        devices_describe(&reading->devices, &cable.end[1], err) < 0)
        return -1;
    return devices_join(&reading->devices, &cable, err);
}

/* Lines of other kinds hold identifiers, chassis, or the tool's progress and warnings. */
static int read_line(struct reading *reading, struct span line, struct error *err) {
    struct span rest = line, word;
    int32_t ports;
    if (!span_word(&rest, &word)) return 0;
    if (*word.at == '[') return read_record_port(reading, span_trim(line), err);
    if (!take_number(&rest, UINT16_MAX, &ports)) return 0;
    const bool named = span_starts(span_trim(rest), "\"");
    if (span_is(word, "Switch") || (named && (span_is(word, "Ca") || span_is(word, "Rt"))))
        return read_record(reading, rest, err);
    if (span_is(word, "SW") || span_is(word, "CA")) return read_listed_port(reading, line, err);
    return 0;
}

int ibnetdiscover_read(struct lines *in, struct network *out, struct error *err) {
    struct reading reading = {0};
    int more;
    while ((more = lines_next_data(in, "#", err)) > 0 &&
           !span_starts(span_trim(in->rest), "Unicast lids")) {
        if (read_line(&reading, in->rest, err) == 0) continue;
        more = blame(err, in->path, in->line);
        break;
    }
    int rc = more < 0 ? -1 : devices_build(&reading.devices, out, err);
    devices_free(&reading.devices);
    if (rc == 0 && more) rc = forwarding_tables_read(in, &out->wiring.fabric, err);
    return rc < 0 ? blame(err, in->path, 0) : 0;
}
