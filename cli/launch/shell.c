#include "cli/launch/shell.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/launch/memory_file.h"

static void write_word(FILE *out, struct span text) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./";
    const bool quoted = !span_length(text) || strspn(text.at, plain) < span_length(text);
    if (quoted) fputc('\'', out);
    for (; text.at < text.end; text.at++)
        if (*text.at == '\'')
            fputs("'\\''", out);
        else
            fputc(*text.at, out);
    if (quoted) fputc('\'', out);
}

void shell_write_span(FILE *out, struct span part_of_text) {
    fputc(' ', out);
    write_word(out, part_of_text);
}

void shell_write(FILE *out, const char *text) {
    shell_write_span(out, span_of(text));
}

char *shell_word(const char *text) {
    struct memory_file word;
    struct error unused;
    if (memory_file_open(&word)) write_word(word.out, span_of(text));
    if (memory_file_close(&word, 0, &unused) == 0) return word.text;
    free(word.text);
    return NULL;
}

static bool spawn_into(const char *command, int pipe_end, pid_t *child) {
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions)) return false;
    char *const words[] = {"sh", "-c", (char *)command, NULL};
    const bool started =
        !posix_spawn_file_actions_adddup2(&actions, pipe_end, STDOUT_FILENO) &&
        !posix_spawn_file_actions_adddup2(&actions, pipe_end, STDERR_FILENO) &&
        !posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) &&
        !posix_spawn(child, "/bin/sh", &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return started;
}

static void copy_output(const char *command, FILE *out) {
    int ends[2];
    pid_t child;
    if (pipe2(ends, O_CLOEXEC) < 0) return;
    const bool started = spawn_into(command, ends[1], &child);
    close(ends[1]);
    char block[4096];
    for (ssize_t size; started && (size = read(ends[0], block, sizeof block)) > 0;)
        fwrite(block, 1, (size_t)size, out);
    close(ends[0]);
    if (started) waitpid(child, NULL, 0);
}

int shell_ask(const char *command, char **answer, struct error *err) {
    struct memory_file printed;
    if (memory_file_open(&printed)) copy_output(command, printed.out);
    const int rc = memory_file_close(&printed, 0, err);
    *answer = printed.text;
    return rc;
}

void own_program(char path[PATH_MAX]) {
    if (!realpath("/proc/self/exe", path)) snprintf(path, PATH_MAX, "%s", program_invocation_name);
}
