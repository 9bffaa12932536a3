#include "cli/console.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

void say(const struct call *call, const char *format, ...) {
    if (call_has(call, "quiet")) return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

/* Messages quote the input, whose control characters must not reach a terminal. */
static void print_plain(const char *text) {
    for (; *text; text++) fputc(iscntrl((unsigned char)*text) ? '?' : *text, stderr);
}

void console_warn(void *context, const char *text) {
    (void)context;
    fputs("mapctl: warning: ", stderr);
    print_plain(text);
    fputc('\n', stderr);
}

void console_error(const struct error *err) {
    fputs("mapctl: ", stderr);
    if (err->file[0]) {
        print_plain(err->file);
        if (err->line) fprintf(stderr, ":%ld", err->line);
        fputs(": ", stderr);
    }
    print_plain(err->message);
    if (err->hint[0]) {
        fputs("\n  hint: ", stderr);
        print_plain(err->hint);
    }
    fputc('\n', stderr);
}
