/* A table is a header that names its switch, and a line for each address:
 *
 *   Unicast lids [0x0-0x91] of switch Lid 4 guid 0x0002c9020040b0e0 (leaf1):
 *   0x0005 001 : (Channel Adapter portguid 0x0002c9030006dc3d: 'n17 mlx5_0') */
#include <inttypes.h>

#include "formats/machine/syntax.h"
#include "formats/network/infiniband.h"

enum { NO_PORT = 255 };

/* The switch that a header names, or -1. */
static int32_t find_switch(const struct fabric *fabric, struct lines *in, struct error *err) {
    struct span word;
    uint64_t guid;
    while (span_word(&in->rest, &word) && !span_is(word, "guid")) continue;
    if (!span_word(&in->rest, &word) || !take_hexadecimal(&word, &guid))
        return lines_error(in, err, "give the output of ibroute as it was written",
                           "this table names no switch's GUID");
    for (int32_t s = 0; s < fabric->switch_count; s++)
        if (fabric->nodes[s].guid == guid) return s;
    return lines_error(in, err, "save the cables and the tables of one fabric, at one time",
                       "the fabric has no switch 0x%016" PRIx64, guid);
}

static int read_entry(struct fabric *fabric, int32_t node, struct span word, struct lines *in,
                      struct error *err) {
    uint64_t address;
    int64_t port;
    if (!take_hexadecimal(&word, &address) || address > MAX_ADDRESS)
        return lines_error(in, err, "give unicast tables only", "this is not a unicast LID");
    if (lines_integer(in, "a port", 0, NO_PORT, &port, err) < 0) return -1;
    return fabric_set_route(fabric, node, (int32_t)address, port == NO_PORT ? 0 : (int)port, err);
}

int forwarding_tables_read(struct lines *in, struct fabric *fabric, struct error *err) {
    int32_t node = -1;
    int rc = 1;
    for (; rc > 0; rc = lines_next_data(in, "#", err)) {
        struct span word;
        if (!span_word(&in->rest, &word)) continue;
        if (span_is(word, "Multicast")) node = -1;
        if (span_is(word, "Unicast") && (node = find_switch(fabric, in, err)) < 0) return -1;
        if (node >= 0 && span_starts(word, "0x") && read_entry(fabric, node, word, in, err) < 0)
            return -1;
    }
    if (rc < 0 || fabric->has_tables) return rc;
    return error_at(err, in->path, 0, "give the output of dump_fts, or of ibroute for every switch",
                    "it holds no forwarding table");
}
