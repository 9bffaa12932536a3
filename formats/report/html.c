#include "formats/report/html.h"

#include <math.h>
#include <stdarg.h>

#include "formats/report/wording.h"

enum { LONGEST_TEXT = 500 };

static void write_text(FILE *out, const char *text) {
    for (int i = 0; *text && i < LONGEST_TEXT; i++, text++) {
        if (*text == '<' || *text == '>' || *text == '&' || *text == '"' || *text == '\'')
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text, out);
    }
    if (*text) fputs("&hellip;", out);
}

void html(FILE *out, const char *markup, ...) {
    va_list arguments;
    va_start(arguments, markup);
    for (; *markup; markup++) {
        if (*markup != '%' || *++markup == '%')
            fputc(*markup, out);
        else if (*markup == 's')
            write_text(out, va_arg(arguments, const char *));
        else if (*markup == 'd')
            fprintf(out, "%d", va_arg(arguments, int));
        else
            fprintf(out, "%g", round(100 * va_arg(arguments, double)) / 100);
    }
    va_end(arguments);
}

void html_begin(FILE *out, const char *kind, const struct subject *subject) {
    html(out,
         "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
         "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
         "<meta http-equiv=Content-Security-Policy"
         " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
         "<title>%s of %s</title>\n<style>\n",
         kind, subject->name);
    html_style(out);
    html(out, "</style>\n<main>\n<h1>%s of <code>%s</code></h1>\n", kind, subject->name);
}

void html_end(FILE *out) {
    html(out, "<footer>Traffic is in the unit of the input, which is bytes for a recorded job, and "
              "adds up both directions of a pair. k, M, G and T are powers of 1,000. Written by "
              "mapctl " MAPCTL_VERSION ".</footer>\n</main>\n</html>\n");
}

void html_tile(FILE *out, const char *title, const char *figure, const char *remark) {
    html(out, "<div>%s<b>%s</b><small>%s</small></div>\n", title, figure, remark);
}

void html_bar_cell(FILE *out, double share, const char *text) {
    html(out, "<td><div class=bar><span>%s</span><u><i style='width:%g%%'></i></u></div></td>",
         text, 100 * share);
}

int shade_of(double value, double most) {
    return SHADES - 1 - (int)fmin(log2(most / value), SHADES - 1);
}

void html_legend(FILE *out, double most, const char *unit, const char *meaning) {
    if (most == 0) return;
    html(out, "<div class=legend><p>%s</p><div><span><i></i>none</span>", meaning);
    for (int shade = 0; shade < SHADES; shade++)
        html(out, "<span><i class=s%d></i>&le; %s</span>", shade,
             rounded_text(ldexp(most, shade + 1 - SHADES), unit).text);
    html(out, "</div></div>\n");
}
