#include "plot/plot_palette.h"

#include "common/memory.h"

/* Okabe and Ito's palette for colour-blind readers, without its faint yellow; then the darker
 * colours of Paul Tol's muted one. */
static const char *const COLORS[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                     "#e69f00", "#56b4e9", "#000000", "#882255",
                                     "#999933", "#332288", "#117733", "#888888"};
static const char *const DASHES[] = {"solid", "(7,5)", "(1,4)", "(9,4,1,4)"};
/* gnuplot's point types: circle, square, triangle, diamond, triangle on its tip, pentagon and star.
 * The number before each is its open form. Seven shapes pair with twelve colours in 84 ways. */
static const int SHAPES[] = {7, 5, 9, 13, 11, 15, 3};

const char *plot_color(size_t index) {
    return COLORS[index % CLAB_COUNT_OF(COLORS)];
}

/* Once the colours run out, the dashes move on. */
void plot_write_styles(FILE *script, const plot *self) {
    fputc('\n', script);
    for (size_t i = 0; i < self->series_count; i++) {
        const plot_style style = self->series[i].style;
        const size_t dash = style.dash + style.color / CLAB_COUNT_OF(COLORS);
        const int shape =
            SHAPES[(style.color + style.dash / 2) % CLAB_COUNT_OF(SHAPES)] - (int)(style.dash % 2);
        fprintf(script,
                "set style line %zu linecolor rgb \"%s\" dashtype %s linewidth 1.8 "
                "pointtype %d pointsize %g\n",
                i + 1, plot_color(style.color), DASHES[dash % CLAB_COUNT_OF(DASHES)],
                self->for_print ? shape : SHAPES[0], self->for_print ? 0.9 : 0.6);
    }
}
