/* The lines are inked on a coarse grid. Each name in turn then takes the cheapest place: near the
 * end of its line, over little ink, and never over an earlier name. */
#include "plot/plot_parts.h"

#include <math.h>

/* In pixels. A name further from its line's end than the gap gets a leader. */
enum { CELL = 5, NAME_HEIGHT = 15, MARK_RADIUS = 7, LONGEST_BARE_GAP = 14 };
enum { NAME_ROWS = NAME_HEIGHT / CELL };
/* What covering a cell costs, as pixels of distance. */
enum { LINE_INK = 16, END_INK = 40, NAME_INK = 10000 };

typedef struct grid {
    int *ink;
    int columns, rows;
} grid;

static void ink(const grid *cells, double x, double y, int cost) {
    const double column = floor(x / CELL), row = floor(y / CELL);
    if (column >= 0 && column < cells->columns && row >= 0 && row < cells->rows) {
        int *cell = &cells->ink[(int)row * cells->columns + (int)column];
        *cell = *cell > cost ? *cell : cost;
    }
}

static void ink_segment(const grid *cells, plot_point from, plot_point to) {
    const int steps = 1 + (int)fmin(2 * hypot(to.x - from.x, to.y - from.y) / CELL, cells->columns);
    for (int i = 0; i <= steps; i++)
        ink(cells, from.x + (to.x - from.x) * i / steps, from.y + (to.y - from.y) * i / steps,
            LINE_INK);
}

/* Returns where the line ends. */
static plot_point ink_series(const grid *cells, const plot_layout *page,
                             const plot_series *series) {
    plot_point at = plot_pixel(page, series->points[0].point);
    for (size_t i = 1; i < series->count; i++) {
        const plot_point next = plot_pixel(page, series->points[i].point);
        ink_segment(cells, series->after_gap[i] ? next : at, next);
        at = next;
    }
    for (int x = -1; x <= 1; x++)
        for (int y = -1; y <= 1; y++)
            ink(cells, at.x + x * CELL, at.y + y * CELL, END_INK);
    return at;
}

static double ink_under(const grid *cells, int column, int row, int length) {
    double sum = 0;
    for (int down = row; down < row + NAME_ROWS; down++)
        for (int across = column; across < column + length; across++)
            sum += cells->ink[down * cells->columns + across];
    return sum;
}

/* A name reads best to the right of its line's end, so the cost is measured to its left edge. Going
 * sideways counts double: names then stack, and few leaders run through other names. */
static void place(const grid *cells, const plot_layout *page, int length, plot_name *name) {
    double least = INFINITY;
    for (int row = (int)page->top / CELL - 1; row + NAME_ROWS <= cells->rows; row++)
        for (int column = (int)page->left / CELL + 1; column + length <= cells->columns; column++) {
            const plot_point at = {column * CELL, (row + 0.5 * NAME_ROWS) * CELL};
            double cost =
                hypot(2 * (at.x - name->line_end.x - MARK_RADIUS), at.y - name->line_end.y);
            cost += cost < least ? ink_under(cells, column, row, length) : 0;
            name->at = cost < least ? at : name->at;
            least = fmin(least, cost);
        }
    for (int down = -1; down <= 1; down++)
        for (int across = 0; across < length; across++)
            ink(cells, name->at.x + across * CELL, name->at.y + down * CELL, NAME_INK);
    const double nearest = fmin(fmax(name->line_end.x, name->at.x), name->at.x + length * CELL);
    name->leader_end = (plot_point){nearest, name->at.y};
    name->needs_leader =
        hypot(nearest - name->line_end.x, name->at.y - name->line_end.y) > LONGEST_BARE_GAP;
}

list plot_place_names(const plot *self, const plot_layout *page, arena *memory) {
    grid cells = {NULL, (int)page->width / CELL, (int)page->bottom / CELL};
    cells.ink = arena_take(memory, (size_t)cells.columns * (size_t)cells.rows * sizeof(int));
    list names = {.memory = memory};
    FOR_EACH(const plot_series, series, self->series)
        if (page->named && series->count > 0)
            *LIST_NEW(&names, plot_name) =
                (plot_name){.series = series, .line_end = ink_series(&cells, page, series)};
    FOR_EACH(plot_name, name, names) {
        const int letters = plain_width(plot_short_name(name->series).text);
        place(&cells, page, letters * PLOT_LETTER_WIDTH / CELL + 2, name);
    }
    return names;
}
