#include "formats/machine/description.h"

#include "formats/cluster/yaml.h"
#include "formats/machine/hwloc.h"
#include "formats/machine/syntax.h"
#include "formats/machine/tleaf.h"
#include "formats/network/scotch_target.h"

enum { HEAD_BYTES = 1 << 16 };

int description_of_host(const struct host_kind *kind, struct description *out, struct error *err) {
    const struct host host = {.kind = machine_add_kind(&out->machine, kind, NULL, err),
                              .uplink = -1};
    return host.kind < 0 ? -1 : machine_add_unnamed(&out->machine, host, 1, err);
}

/* Takes over the kind. */
static int describe_host(struct host_kind *kind, struct description *out, struct error *err) {
    const int rc = description_of_host(kind, out, err);
    host_kind_free(kind);
    return rc;
}

/* The first word outside comments; empty if there is none. */
static struct span first_word(struct span text) {
    struct span line, word;
    while (span_line(&text, &line))
        if (span_word(&line, &word) && *word.at != '#') return word;
    return text;
}

int description_read(struct lines *in, int32_t hosts, struct description *out, struct error *err) {
    struct span head;
    struct host_kind kind;
    if (lines_peek(in, HEAD_BYTES, &head, err) < 0) return -1;
    const struct span word = first_word(head);
    if (span_starts(word, "<"))
        return host_from_xml(in, &kind, err) < 0 ? -1 : describe_host(&kind, out, err);
    if (target_begins(word)) return tleaf_read(in, hosts, out, err);
    if (span_starts(word, "SwitchName=") || span_starts(word, "Block"))
        return error_at(err, in->path, 0, "give it as --network, and one host as --topology",
                        "a topology.conf describes the network, but no cores");
    /* Several documents show that they were gathered; the line of a single host opens so. */
    const bool gathered = span_starts((struct span){word.at, head.end}, "--- {version:");
    const int rc = cluster_read(in, out, err);
    out->gathered |= gathered;
    return rc;
}

int description_load(const char *source, int32_t hosts, bool find_gpus, struct description *out,
                     struct error *err) {
    if (!source || is_synthetic(source)) {
        struct host_kind kind;
        out->local = !source;
        const int rc =
            source ? host_from_source(source, &kind, err) : host_from_system(find_gpus, &kind, err);
        return rc < 0 ? -1 : describe_host(&kind, out, err);
    }
    struct lines in;
    if (lines_open(&in, source, err) < 0) return -1;
    const int rc = description_read(&in, hosts, out, err);
    lines_close(&in);
    return rc;
}

void description_free(struct description *description) {
    machine_free(&description->machine);
    network_free(&description->network);
}
