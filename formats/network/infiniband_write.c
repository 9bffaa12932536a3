/* In the form of ibnetdiscover -p, with each cable once. */
#include <inttypes.h>

#include "core/base/memory.h"
#include "formats/network/infiniband.h"

/* Nothing reads an adapter's GUID, so the link's number will do. Its description ends in its number
 * on its host, which keeps the adapters' order. */
static void write_cable(FILE *out, const struct fabric *fabric, int32_t link) {
    const struct fabric_link *near = &fabric->links[link], *far = near + 1;
    const struct fabric_node *from = &fabric->nodes[near->from], *to = &fabric->nodes[far->from];
    fprintf(out, "SW 0 %d 0x%" PRIx64 " %s - ", near->port, from->guid,
            near->speed[0] ? near->speed : "0x");
    if (to->is_host)
        fprintf(out, "CA %d 1 0x%x ( '%s' - '%s %d' )\n", far->address, (unsigned)link, from->name,
                to->name, far->port);
    else
        fprintf(out, "SW 0 %d 0x%" PRIx64 " ( '%s' - '%s' )\n", far->port, to->guid, from->name,
                to->name);
}

static void write_table(FILE *out, const struct machine *machine, int32_t node,
                        const char *indent) {
    const struct fabric *fabric = &machine->wiring.fabric;
    const struct fabric_node *own = &fabric->nodes[node];
    fprintf(out, "%sUnicast lids of guid 0x%" PRIx64 "\n", indent, own->guid);
    for (int32_t h = 0; h < machine->host_count; h++) {
        const int32_t host = machine->hosts[h].point;
        for (int32_t adapter = 0; adapter < fabric->nodes[host].ports; adapter++) {
            const int32_t address = fabric->links[fabric_link_at(fabric, host, adapter)].address;
            const int port = address < own->table_size ? own->table[address] : 0;
            fprintf(out, "%s0x%x %d\n", indent, (unsigned)address, port);
        }
    }
}

int ibnetdiscover_write(FILE *out, const struct machine *machine, const char *indent,
                        struct error *err) {
    const struct fabric *fabric = &machine->wiring.fabric;
    bool *kept = array_new(fabric->node_count, sizeof *kept);
    bool *cabled = array_new(fabric->switch_count, sizeof *cabled);
    const int rc = kept && cabled ? 0 : error_memory(err);
    for (int32_t h = 0; rc == 0 && h < machine->host_count; h++)
        kept[machine->hosts[h].point] = true;
    for (int32_t link = 0; rc == 0 && link < fabric->link_count; link += 2) {
        const int32_t far = fabric_link_end(fabric, link);
        if (far >= fabric->switch_count && !kept[far]) continue;
        cabled[fabric->links[link].from] = true;
        if (far < fabric->switch_count) cabled[far] = true;
        fputs(indent, out);
        write_cable(out, fabric, link);
    }
    for (int32_t s = 0; rc == 0 && fabric->has_tables && s < fabric->switch_count; s++)
        if (cabled[s]) write_table(out, machine, s, indent);
    free(kept);
    free(cabled);
    return rc;
}
