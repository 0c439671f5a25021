#include "plot/plot_palette.h"

#include "common/memory.h"

#include <stdlib.h>

/* Okabe and Ito's palette for colour-blind readers, without its faint yellow; three of Paul Tol's
 * muted one; then ten that lie far from all others in the Oklab space, and read well on white. */
static const char *const COLORS[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                                     "#56b4e9", "#000000", "#882255", "#999933", "#332288",
                                     "#44bb22", "#777777", "#9966ff", "#664400", "#dd2266",
                                     "#8811aa", "#006600", "#bbaa99", "#005555", "#2233ee"};
static const char *const DASHES[] = {"solid", "(7,5)", "(1,4)", "(9,4,1,4)"};
/* gnuplot's point types: circle, square, triangle, diamond and triangle on its tip, filled and then
 * open; and cross, star and pentagon. The next dash of a colour takes the shape five further on. */
static const int SHAPES[] = {7, 5, 9, 13, 11, 6, 4, 8, 12, 10, 2, 3, 15};
enum { FILLED_SHAPES = 5 };

const char *plot_color(size_t index) {
    return COLORS[index % CLAB_COUNT_OF(COLORS)];
}

/* Three parts of white to two of the colour. */
static unsigned long paled(const char *color) {
    const unsigned long full = strtoul(color + 1, NULL, 16);
    unsigned long pale = 0;
    for (int shift = 0; shift < 24; shift += 8)
        pale |= (3UL * 0xff + 2 * (full >> shift & 0xff)) / 5 << shift;
    return pale;
}

/* Once the colours run out, the dashes move on. */
void plot_write_styles(FILE *script, const plot *self) {
    fprintf(script, "\narray pale[%zu]\n", self->series_count + 1);
    for (size_t i = 0; i < self->series_count; i++) {
        const plot_style style = self->series[i].style;
        const size_t dash = style.dash + style.color / CLAB_COUNT_OF(COLORS);
        const size_t shape = (style.color + FILLED_SHAPES * style.dash) % CLAB_COUNT_OF(SHAPES);
        fprintf(script,
                "set style line %zu linecolor rgb \"%s\" dashtype %s linewidth 1.7 "
                "pointtype %d pointsize %g; pale[%zu] = 0x%06lx\n",
                i + 1, plot_color(style.color), DASHES[dash % CLAB_COUNT_OF(DASHES)], SHAPES[shape],
                shape < FILLED_SHAPES ? 0.8 : 0.9, i + 1, paled(plot_color(style.color)));
    }
}
