/* Draws a plot of each kind, with known values, in the present folder, and prints their page.
 * The argument is the setting of some points. */
#include "common/memory.h"
#include "formats/html.h"
#include "plot/plot.h"

#include <math.h>
#include <stdlib.h>

enum { FAMILIES = 20, SAMPLES = 101 };

static void show(plot *figure) {
    report_folder folder = {.path = "."};
    figure->title = figure->name;
    figure->subtitle = "made up";
    if (plot_draw(figure, &folder, NULL) != CLAB_OK)
        exit(EXIT_FAILURE);
    plot_write_html(stdout, figure, &folder, figure->kind == PLOT_ESTIMATES);
    plot_release(figure);
}

/* The first three families start at one point, and all end close together. */
static void show_estimates(const char *setting) {
    plot figure = {.kind = PLOT_ESTIMATES,
                   .name = "estimates",
                   .x = {"time (ms)", PLOT_LOG, PLOT_SMALLEST, NULL},
                   .y = {"error (m)", PLOT_LOG, 1e-7, NULL}};
    plot_add_estimates(&figure, "absent (failed)", (plot_style){FAMILIES, 0}, NULL, 0);
    for (size_t i = 0; i < FAMILIES; i++) {
        const double start = i < 3 ? 1 : pow(0.5, (double)i), end = 1e-4 * (double)(FAMILIES + i);
        const plot_estimate points[] = {{{0.5, start}, {start / 2, NAN}, setting},
                                        {{8, end}, {end, end}, NULL}};
        plot_add_estimates(&figure, plain_format("family%zu", i).text, (plot_style){i, 0}, points,
                           CLAB_COUNT_OF(points));
    }
    show(&figure);
}

/* For i from 0 to 100, line N has the points (i, N i), and box N the values N i. */
static void show_ramps(plot_kind kind, const char *name) {
    plot figure = {.kind = kind, .name = name, .x = {"time (s): a remark"}, .y = {"speed (m/s)"}};
    for (size_t series = 1; series <= 2; series++) {
        plot_point points[SAMPLES];
        for (size_t i = 0; i < SAMPLES; i++)
            points[i] =
                (plot_point){(double)(kind == PLOT_BOXES ? series * i : i), (double)(series * i)};
        plot_add(&figure, series == 1 ? "slow" : "fast", (plot_style){series, 0}, points, SAMPLES);
    }
    show(&figure);
}

int main(int count, char **words) {
    puts("<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<link rel=\"icon\" href=\"data:,\">");
    html_files_write_assets(stdout);
    plot_write_assets(stdout);
    show_estimates(words[count - 1]);
    show_ramps(PLOT_STAIRS, "stairs");
    show_ramps(PLOT_BOXES, "boxes");
    return EXIT_SUCCESS;
}
