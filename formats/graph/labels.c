#include "formats/graph/labels.h"

#include <string.h>
#include <zlib.h>

#include "core/limits.h"
#include "core/memory.h"
#include "core/rng.h"

/* The slot that holds the label, or the empty one where it belongs. */
static int32_t *slot_of(const struct labels *labels, struct span label) {
    const size_t length = span_length(label);
    size_t i = rng_next(&(struct rng){crc32_z(0, (const Bytef *)label.at, length)});
    for (;; i++) {
        int32_t *slot = &labels->slot[i & (labels->slots - 1)];
        if (!*slot) return slot;
        const char *text = label_at(labels, *slot - 1);
        if (strncmp(text, label.at, length) == 0 && !text[length]) return slot;
    }
}

int32_t labels_find(const struct labels *labels, struct span label) {
    return labels->slots ? *slot_of(labels, label) - 1 : -1;
}

static bool grow_table(struct labels *labels) {
    const size_t slots = labels->slots ? 2 * labels->slots : 64;
    int32_t *slot = array_new(slots, sizeof *slot);
    if (!slot) return false;
    free(labels->slot);
    labels->slot = slot;
    labels->slots = slots;
    for (int32_t i = 0; i < labels->count; i++)
        *slot_of(labels, span_of(label_at(labels, i))) = i + 1;
    return true;
}

int32_t labels_add(struct labels *labels, struct span label, struct error *err) {
    if (2 * (size_t)labels->count >= labels->slots && !grow_table(labels)) return error_memory(err);
    int32_t *slot = slot_of(labels, label);
    if (*slot) return *slot - 1;
    if (labels->count == MAX_VERTICES)
        return error_set(err, "is it the right file?", "more than %d vertices", MAX_VERTICES);
    const size_t length = span_length(label), used = labels->text_used;
    if (!array_reserve(&labels->text, &labels->text_room, used + length + 1, 1) ||
        !array_reserve(&labels->start, &labels->start_room, (size_t)labels->count + 1,
                       sizeof *labels->start))
        return error_memory(err);
    memcpy(labels->text + used, label.at, length);
    labels->text[used + length] = '\0';
    labels->text_used += length + 1;
    labels->start[labels->count] = used;
    *slot = ++labels->count;
    return *slot - 1;
}

char **labels_pack(const struct labels *labels) {
    char **packed = malloc(labels->count * sizeof *packed + labels->text_used + 1);
    if (!packed || !labels->count) return packed;
    char *text = (char *)(packed + labels->count);
    for (int32_t i = 0; i < labels->count; i++) {
        packed[i] = text;
        for (const char *at = label_at(labels, i); *at; at++) {
            at += at[0] == '"' && at[1] == '"';
            *text++ = *at;
        }
        *text++ = '\0';
    }
    return packed;
}

struct sorted_label {
    int64_t value;
    char *text;
    int32_t number;
};

static int by_value_and_text(const void *a, const void *b) {
    const struct sorted_label *x = a, *y = b;
    return x->value != y->value ? (x->value > y->value) - (x->value < y->value)
                                : strcmp(x->text, y->text);
}

int labels_sort_into(const struct labels *labels, bool numeric, struct graph_input *input,
                     struct error *err) {
    struct sorted_label *sorted = array_new(labels->count, sizeof *sorted);
    int32_t *rank = array_new(labels->count, sizeof *rank);
    char **packed = input->labels = labels_pack(labels);
    const bool allocated = sorted && rank && packed;
    if (allocated) {
        for (int32_t i = 0; i < labels->count; i++)
            sorted[i] =
                (struct sorted_label){numeric ? strtoll(packed[i], NULL, 10) : 0, packed[i], i};
        qsort(sorted, labels->count, sizeof *sorted, by_value_and_text);
        for (int32_t i = 0; i < labels->count; i++) {
            packed[i] = sorted[i].text;
            rank[sorted[i].number] = i;
        }
        struct entries *entries = &input->entries;
        for (size_t i = 0; i < entries->count; i++) {
            entries->items[i].from = rank[entries->items[i].from];
            entries->items[i].to = rank[entries->items[i].to];
        }
        entries->rows = entries->columns = labels->count;
    }
    free(sorted);
    free(rank);
    return allocated ? 0 : error_memory(err);
}

bool labels_extend(char ***packed, int32_t count, int32_t wanted) {
    size_t bytes = 1;
    for (int32_t i = 0; i < count; i++) bytes += strlen((*packed)[i]) + 1;
    char **longer = calloc(wanted * sizeof *longer + bytes, 1);
    if (!longer) return false;
    char *text = (char *)(longer + wanted);
    for (int32_t i = 0; i < wanted; i++) {
        longer[i] = text;
        if (i < count) text = stpcpy(text, (*packed)[i]) + 1;
    }
    free(*packed);
    *packed = longer;
    return true;
}

void labels_free(struct labels *labels) {
    free(labels->text);
    free(labels->start);
    free(labels->slot);
    *labels = (struct labels){0};
}
