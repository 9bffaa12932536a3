#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_fill(struct error *err, bool usage, const char *file, long line, const char *hint,
                const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    snprintf(err->file, sizeof err->file, "%s", file ? file : "");
    snprintf(err->hint, sizeof err->hint, "%s", hint ? hint : "");
    err->line = line;
    err->usage = usage;
}

void error_blame_call(struct error *err) {
    err->usage = strcmp(err->message, OUT_OF_MEMORY) != 0;
}

void error_hint(struct error *err, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->hint, sizeof err->hint, format, arguments);
    va_end(arguments);
}

void note(const struct notes *notes, const char *format, ...) {
    if (!notes || !notes->say) return;
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    notes->say(notes->context, text);
}
