#include "formats/launcher/identities.h"

#include "formats/machine/syntax.h"

void identities_write(FILE *out, const struct machine *machine) {
    for (const struct host *host = machine->hosts; host < machine->hosts + machine->host_count;
         host++) {
        const struct host_kind *kind = &machine->kinds[host->kind];
        if (!kind->gpu_count) continue;
        fprintf(out, IDENTITIES "%s", host->name);
        for (int32_t g = 0; g < kind->gpu_count; g++)
            fprintf(out, " %d=%s", kind->gpus[g].number, kind->gpus[g].id);
        fputc('\n', out);
    }
}

bool identities_find(struct span lines, const char *host, struct gpu *gpu) {
    struct span line, word;
    int64_t number;
    while (span_line(&lines, &line)) {
        if (!span_word(&line, &word) || !span_is(word, host)) continue;
        while (span_word(&line, &word))
            if (take_digits(&word, MAX_GPUS, &number) && number == gpu->number &&
                take_char(&word, '='))
                snprintf(gpu->id, sizeof gpu->id, "%.*s", (int)span_length(word), word.at);
        return true;
    }
    return false;
}
