#include "cli/launch/compare.h"

#include <math.h>

#include "core/base/memory.h"

struct sample {
    double mean, variance, least, most;
};

static struct sample summarise(const double *seconds, int runs) {
    struct sample sample = {.least = seconds[0], .most = seconds[0]};
    for (int i = 0; i < runs; i++) {
        sample.mean += seconds[i] / runs;
        sample.least = fmin(sample.least, seconds[i]);
        sample.most = fmax(sample.most, seconds[i]);
    }
    for (int i = 0; i < runs && runs > 1; i++)
        sample.variance += pow(seconds[i] - sample.mean, 2) / (runs - 1);
    return sample;
}

/* The two-sided 95% point of Student's t. Past the table it falls towards 1.96 as 1 / degrees. */
static double student_95(double degrees) {
    static const double points[] = {12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23};
    const size_t whole = (size_t)fmax(degrees, 1);
    return whole <= COUNT_OF(points) ? points[whole - 1] : 1.96 + 2.7 / degrees;
}

/* Half the width of Welch's interval for the difference of the means. */
static double noise_of(struct sample a, struct sample b, int runs) {
    const double sum = a.variance + b.variance;
    if (sum == 0) return 0;
    const double degrees = (runs - 1) * sum * sum / (pow(a.variance, 2) + pow(b.variance, 2));
    return student_95(degrees) * sqrt(sum / runs);
}

static void write_sample(FILE *out, const char *name, struct sample sample, int runs) {
    fprintf(out, "%s %.3f s", name, sample.mean);
    if (runs > 1)
        fprintf(out, " +- %.3f (from %.3f to %.3f in %d runs)", sqrt(sample.variance), sample.least,
                sample.most, runs);
    fputc('\n', out);
}

void comparison_write(FILE *out, const double *mapped, const double *unmapped, int runs) {
    const struct sample with = summarise(mapped, runs), without = summarise(unmapped, runs);
    write_sample(out, "mapped: ", with, runs);
    write_sample(out, "default:", without, runs);
    const double saved = without.mean - with.mean, noise = noise_of(with, without, runs);
    fprintf(out, "the mapped job is %.3f s (%.1f%%) %s: ", fabs(saved),
            100 * fabs(saved) / without.mean, saved >= 0 ? "faster" : "slower");
    if (runs == 1)
        fputs("one run does not tell the noise\n", out);
    else
        fprintf(out, "%s the noise of %.3f s (at 95%% confidence)\n",
                fabs(saved) > noise ? "above" : "within", noise);
}
