/* Prints, in the user's locale, the cost of a graph of three ranks. */
#include <locale.h>
#include <mapctl.h>
#include <stdio.h>

int main(int count, char **words) {
    if (count != 2 || !setlocale(LC_ALL, "")) return 2;
    mapctl_error error = {0};
    mapctl_options *options = mapctl_options_new();
    mapctl_options_set(options, "distances", "3:0.5", &error);
    mapctl_graph *graph = mapctl_graph_read(words[1], options, &error);
    mapctl_machine *machine = graph ? mapctl_machine_from_hierarchy("2:2", options, &error) : NULL;
    const int32_t cores[] = {0, 1, 2};
    mapctl_scores *scores = machine ? mapctl_score(graph, machine, cores, 1, NULL, &error) : NULL;
    if (!scores) return fputs(error.message, stderr) >= 0;
    printf("%g\n", mapctl_scores_figure(scores, 0, "cost"));
    return 0;
}
