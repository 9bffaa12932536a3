/* What the search relies on, checked in test builds (-DMAPCTL_CHECK) and free in all others. */
#ifndef MAPCTL_CORE_BASE_INVARIANT_H
#define MAPCTL_CORE_BASE_INVARIANT_H

/* The condition may be a whole recount, but must change nothing. Other builds compile it, so that
 * it cannot rot, and never run it. */
#ifdef MAPCTL_CHECK
#define INVARIANT(condition) ((condition) ? (void)0 : __builtin_trap())
#else
#define INVARIANT(condition) ((void)(0 && (condition)))
#endif

#endif
