#include "cli/record/grid.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli/console.h"
#include "core/pattern/fit.h"

struct words {
    char text[512]; /* four dimensions need half of it */
};

static void add_number(struct words *words, const char *before, int64_t number) {
    const size_t used = strlen(words->text);
    snprintf(words->text + used, sizeof words->text - used, "%s%" PRId64, before, number);
}

static void add_shape(struct words *words, const char *option, const struct shape *shape) {
    for (int d = 0; d < shape->count; d++) add_number(words, d ? "x" : option, shape->size[d]);
}

void say_grid(const struct call *call, const struct graph_input *input) {
    struct pattern stencil;
    double misfit;
    /* The route of a collective can look like a grid, but does not grow like one. */
    if (input->recorded.measured <= input->recorded.modelled || call_has(call, "quiet") ||
        stencil_fit(&input->graph, &stencil, &misfit, &(struct error){0}) <= 0)
        return;
    const struct shape *dims = &stencil.dims;
    struct words words = {""};
    add_shape(&words, " --dims ", dims);
    if (memcmp(stencil.domain.size, dims->size, dims->count * sizeof *dims->size) != 0)
        add_shape(&words, " --domain ", &stencil.domain);
    add_number(&words, " --bytes ", stencil.bytes);
    int wrapped = 0;
    for (int d = 0; d < dims->count; d++) wrapped += stencil.periodic[d];
    for (int d = 0, listed = 0; d < dims->count && wrapped < dims->count; d++)
        if (stencil.periodic[d]) add_number(&words, listed++ ? "," : " --periodic-dims ", d);
    say(call,
        "the traffic is a grid, and this reproduces %.0f%% of it:", floor(100 - 100 * misfit));
    say(call, "  mapctl pattern stencil%s%s%s", words.text,
        wrapped == dims->count ? " --periodic" : "", stencil.corners ? " --corners" : "");
}
