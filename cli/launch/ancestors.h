/* The processes above this one, as /proc shows them. */
#ifndef MAPCTL_CLI_LAUNCH_ANCESTORS_H
#define MAPCTL_CLI_LAUNCH_ANCESTORS_H

#include <stdbool.h>
#include <sys/types.h>

/* Start with {.parent = getppid()}, and free() the environment in the end. */
struct ancestor {
    pid_t parent;
    char name[16];     /* as ps shows it: cut to 15 bytes */
    char *environment; /* with which it was started; NULL if that is not ours to read */
    size_t size;
};

/* Moves up by one process; false if there is none in sight. */
bool ancestor_next(struct ancestor *ancestor);

/* Like getenv(). */
const char *ancestor_value(const struct ancestor *ancestor, const char *variable);

/* Whether the ancestor was started with this process's value of a variable, or likewise without. */
bool ancestor_shares(const struct ancestor *ancestor, const char *variable);

#endif
