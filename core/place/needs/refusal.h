/* Says why needs cannot be met, with the numbers that clash. */
#ifndef MAPCTL_CORE_PLACE_NEEDS_REFUSAL_H
#define MAPCTL_CORE_PLACE_NEEDS_REFUSAL_H

#include "core/place/needs/packing.h"

/* Fails if a count alone shows that the ranks do not fit: of one rank, of the ranks that name one
 * host, of all ranks, or of like ranks. */
int refuse_by_counting(const struct packing *packing, struct error *err);

/* Fills *err for ranks that pass those counts. `proven`: every packing has been tried. */
void refuse_packing(const struct packing *packing, bool proven, struct error *err);

#endif
