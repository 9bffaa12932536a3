#include "formats/probe/own_path.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/machine/syntax.h"
#include "formats/network/paths.h"

static int count_dots(struct span text) {
    int dots = 0;
    for (const char *at = text.at; at < text.end; at++) dots += *at == '.';
    return dots;
}

/* The address is "top.leaf3.n17", and its pattern "switch.switch.node". A launcher may pass on
 * another host's. Where the switches' own names have dots, all are taken to have as many. */
static bool from_slurm(const char *name, struct own_path *path) {
    const char *address = getenv("SLURM_TOPOLOGY_ADDR");
    const char *pattern = getenv("SLURM_TOPOLOGY_ADDR_PATTERN");
    if (!address || strlen(address) < strlen(name) + 2 || strlen(address) >= sizeof path->text)
        return false;
    const struct span switches = {address, address + strlen(address) - strlen(name)};
    if (switches.end[-1] != '.' || strcmp(switches.end, name) != 0) return false;
    const int dots = count_dots(switches), levels = pattern ? count_dots(span_of(pattern)) : 0;
    const int share = levels ? dots / levels : 0;
    const int dots_each = share > 1 && share * levels == dots ? share : 1;
    for (int i = 0, passed = 0; address + i < switches.end; i++) {
        const char c = address[i];
        path->text[i] = isalnum((unsigned char)c) || strchr("-.:,[]", c) ? c : '_';
        if (c == '.' && ++passed % dots_each == 0) path->text[i] = '/';
    }
    return true;
}

static bool from_xname(struct span name, struct own_path *path) {
    struct span part[2];
    if (!xname_split(name, part)) return false;
    snprintf(path->text, sizeof path->text, "%.*s/%.*s", SHOWN(part[0]), SHOWN(part[1]));
    return true;
}

static bool from_cray_file(struct own_path *path) {
    struct lines in;
    struct error ignored;
    if (lines_open(&in, "/etc/cray/xname", &ignored) < 0) return false;
    const bool found = lines_next(&in, &ignored) > 0 && from_xname(span_trim(in.rest), path);
    lines_close(&in);
    return found;
}

struct own_path own_path_find(const char *name) {
    struct own_path path = {""};
    if (!from_slurm(name, &path) && !from_cray_file(&path)) from_xname(span_of(name), &path);
    return path;
}
