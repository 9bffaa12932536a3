#include "formats/table/labels.h"

#include <string.h>

#include "core/base/limits.h"
#include "core/base/memory.h"

int32_t labels_add(struct names *labels, struct span label, struct error *err) {
    char *text = malloc(span_length(label) + 1), *end = text;
    if (!text) return error_memory(err);
    for (; label.at < label.end; label.at++) {
        label.at += *label.at == '"' && label.at + 1 < label.end && label.at[1] == '"';
        *end++ = *label.at;
    }
    *end = '\0';
    const int32_t number = names_add(labels, text, err);
    free(text);
    if (number < MAX_VERTICES) return number;
    return error_set(err, "is it the right file?", "more than %d vertices", MAX_VERTICES);
}

char **labels_pack(char *const *labels, int32_t count, int32_t wanted) {
    size_t bytes = 1;
    for (int32_t i = 0; i < count; i++) bytes += strlen(labels[i]) + 1;
    char **packed = calloc(wanted * sizeof *packed + bytes, 1);
    if (!packed) return NULL;
    char *text = (char *)(packed + wanted);
    for (int32_t i = 0; i < wanted; i++) {
        packed[i] = text;
        if (i < count) text = stpcpy(text, labels[i]) + 1;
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

int labels_sort_into(const struct names *labels, bool numeric, struct graph_input *input,
                     struct error *err) {
    struct sorted_label *sorted = array_new(labels->count, sizeof *sorted);
    int32_t *rank = array_new(labels->count, sizeof *rank);
    char **packed = input->labels = labels_pack(labels->text, labels->count, labels->count);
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
