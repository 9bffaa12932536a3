#include "formats/machine/distances.h"

#include "core/machine/levels.h"
#include "formats/machine/syntax.h"

static int name_next(struct distances *distances, const char *level, struct error *err) {
    const int id = level_find(level);
    if (id < 0) {
        error_fill(err, false, NULL, 0, NULL, "unknown level '%s'", level);
        error_hint(err, "did you mean '%s'? 'mapctl topology' prints the levels",
                   level_nearest(level));
        return -1;
    }
    for (int i = 0; i < distances->count; i++)
        if (distances->level[i] == id)
            return error_set(err, "keep one of them", "level '%s' has two distances", level);
    distances->level[distances->count] = id;
    return 0;
}

int distances_add(struct distances *distances, const char *level, struct span value,
                  struct error *err) {
    const char *hint = "write 100:10:1, or host=100,package=10";
    if (distances->count == MAX_LEVELS)
        return error_set(err, hint, "more distances than the limit of %d", MAX_LEVELS);
    if (distances->count && distances->named != (level != NULL))
        return error_set(err, hint, "some distances have a level's name and some have none");
    distances->named = level;
    if (level && name_next(distances, level, err) < 0) return -1;
    struct number number;
    const double distance =
        span_number(value, &number) ? weight_value(number.value, number.real) : -1;
    if (!(distance >= 0 && distance <= MAX_DISTANCE))
        return error_set(err, hint, "a distance is a number from 0 to %d, not '%.*s'", MAX_DISTANCE,
                         SHOWN(value));
    distances->value[distances->count++] = distance;
    return 0;
}

int distances_parse(const char *text, struct distances *out, struct error *err) {
    *out = (struct distances){0};
    struct span rest = span_of(text);
    for (bool more = true; more;) {
        struct span item, first;
        char level[64];
        more = take_until(&rest, strchr(text, '=') ? ",:" : ":", &item);
        const bool named = take_until(&item, "=", &first);
        snprintf(level, sizeof level, "%.*s", SHOWN(first));
        if (distances_add(out, named ? level : NULL, named ? span_trim(item) : first, err) < 0)
            return -1;
    }
    return 0;
}

static int hint_levels(const struct tree *tree, struct error *err) {
    char list[400] = "";
    for (int l = 0; l < tree->depth; l++) {
        const size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", l ? ", " : "", tree->level[l].name);
    }
    error_hint(err, "the levels, top first, are: %s", tree->depth ? list : "none");
    return -1;
}

static int check_falling(const struct distances *given, const struct tree *tree,
                         struct error *err) {
    for (int a = 0; a < given->count; a++)
        for (int b = 0; b < given->count; b++) {
            if (given->level[a] >= given->level[b] || given->value[a] >= given->value[b]) continue;
            error_fill(err, false, NULL, 0, NULL,
                       "distances rise toward the cores: %s has %.12g, but %s below it has %.12g",
                       level_name(given->level[a]).text, given->value[a],
                       level_name(given->level[b]).text, given->value[b]);
            return hint_levels(tree, err);
        }
    return 0;
}

/* Sets the level's distance, and keeps the levels above from being nearer and those below from
 * being farther. Returns whether the tree has the level. */
static bool set_distance(struct tree *tree, int id, double distance) {
    int found = 0;
    while (found < tree->depth && level_find(tree->level[found].name) != id) found++;
    if (found == tree->depth) return false;
    for (int l = 0; l < tree->depth; l++) {
        double *own = &tree->level[l].distance;
        if (l == found || (l < found ? *own < distance : *own > distance)) *own = distance;
    }
    return true;
}

int distances_apply(const struct distances *distances, struct tree *tree, const struct notes *notes,
                    struct error *err) {
    struct distances given = *distances;
    if (given.count && !given.named && given.count != tree->depth) {
        error_fill(err, false, NULL, 0, NULL, "%d distances for a machine of %d levels",
                   given.count, tree->depth);
        return hint_levels(tree, err);
    }
    for (int l = 0; l < given.count && !given.named; l++)
        given.level[l] = level_find(tree->level[l].name);
    if (check_falling(&given, tree, err) < 0) return -1;
    for (int i = 0; i < given.count; i++)
        if (!set_distance(tree, given.level[i], given.value[i]) &&
            level_type(given.level[i]) > LEVEL_HOST)
            note(notes, "this machine has no level '%s', so its distance is not used",
                 level_name(given.level[i]).text);
    return 0;
}
