#include "plot/plot_parts.h"

#include <math.h>
#include <string.h>

/* The page grows with the key, which lies under the graph, and the graph with its lines. */
enum {
    LEAST_WIDTH = 800,
    PRINT_WIDTH = 500,
    PRINT_GRAPH_HEIGHT = 290,
    LEFT = 96,
    RIGHT = 28,
    TOP = 66,
    TITLE_FROM_TOP = 22,
    SUBTITLE_FROM_TOP = 45,
    LEAST_GRAPH_HEIGHT = 360,
    MOST_GRAPH_HEIGHT = 560,
    HEIGHT_FOR_A_LINE = 44,
    BOX_ROW_HEIGHT = 52,
    X_LABEL_FROM_AXIS = 48,
    Y_LABEL_FROM_LEFT = 20,
    AXIS_HEIGHT = 64,
    KEY_COLUMN_GAP = 6,
    BOTTOM = 10,
    TITLE_LETTER_WIDTH = 10,
    SUBTITLE_LETTER_WIDTH = 7
};

enum {
    FEW_LINES = 4,    /* are told apart by a key of one column alone */
    MOST_NAMES = 24,  /* beside their lines; more would hide the graph */
    LONGEST_NAME = 26 /* columns; longer ones would hide the graph */
};

static double columns_of(const char *text) {
    return fmin(plain_width(text), PLOT_LONGEST_TEXT);
}

plain_text plot_short_name(const plot_series *series) {
    plain_text name = plain_format("%s", series->label);
    char *remark = strrchr(name.text, '(');
    if (remark && remark > name.text && remark[-1] == ' ' && remark[strlen(remark) - 1] == ')')
        remark[-1] = '\0';
    return name;
}

static plot_layout frame(const plot *self, double label_columns, double name_columns) {
    const double count = (double)self->series.count;
    const bool boxes = self->kind == PLOT_BOXES;
    const double widest = fmax(fmax(TITLE_LETTER_WIDTH * columns_of(self->title),
                                    SUBTITLE_LETTER_WIDTH * columns_of(self->subtitle)),
                               PLOT_KEY_SAMPLE + PLOT_LETTER_WIDTH * label_columns);
    const double lines =
        fmin(fmax(HEIGHT_FOR_A_LINE * count, LEAST_GRAPH_HEIGHT), MOST_GRAPH_HEIGHT);
    plot_layout page = {.width = fmax(LEAST_WIDTH, LEFT + widest + RIGHT),
                        .left = boxes ? RIGHT : LEFT,
                        .top = TOP,
                        .bottom = TOP + (boxes ? BOX_ROW_HEIGHT * count : lines),
                        .x = plot_range_of(self, 'x'),
                        .y = plot_range_of(self, 'y'),
                        .named = !boxes && count > FEW_LINES && count <= MOST_NAMES &&
                                 name_columns <= LONGEST_NAME};
    page.right = page.width - RIGHT - (page.named ? PLOT_LETTER_WIDTH * name_columns : 0);
    page.title = (plot_point){page.left, TITLE_FROM_TOP};
    page.subtitle = (plot_point){page.left, SUBTITLE_FROM_TOP};
    page.key_left = LEFT;
    return page;
}

typedef struct widths {
    double label, name; /* the longest, in columns */
} widths;

static widths measure_labels(const plot *self) {
    widths found = {0, 0};
    FOR_EACH(const plot_series, series, self->series) {
        found.label = fmax(found.label, columns_of(series->label));
        found.name = fmax(found.name, columns_of(plot_short_name(series).text));
    }
    return found;
}

static void add_key(const plot *self, plot_layout *page, double label_columns, bool in_columns) {
    page->key_column = PLOT_KEY_SAMPLE + PLOT_LETTER_WIDTH * label_columns + KEY_COLUMN_GAP;
    const double columns =
        in_columns ? floor((page->width - page->key_left) / page->key_column) : 1;
    page->key_rows = (size_t)fmax(ceil((double)self->series.count / fmax(columns, 1)), 1);
    const double key = self->kind == PLOT_BOXES ? 0 : PLOT_KEY_ROW * (double)page->key_rows;
    page->height = page->bottom + AXIS_HEIGHT + key + BOTTOM;
    page->x_label =
        (plot_point){0.5 * (page->left + page->right), page->bottom + X_LABEL_FROM_AXIS};
    page->y_label = (plot_point){Y_LABEL_FROM_LEFT, 0.5 * (page->top + page->bottom)};
}

plot_layout plot_lay_out(const plot *self) {
    const widths longest = measure_labels(self);
    plot_layout page = frame(self, longest.label, longest.name);
    add_key(self, &page, longest.label, self->series.count > FEW_LINES);
    return page;
}

plot_layout plot_lay_out_for_print(const plot *self) {
    const widths longest = measure_labels(self);
    plot_layout page = frame(self, longest.label, longest.name);
    page.named = false;
    page.key_left = BOTTOM;
    page.width = fmax(PRINT_WIDTH, PLOT_KEY_SAMPLE + PLOT_LETTER_WIDTH * longest.label + RIGHT);
    page.right = page.width - RIGHT;
    page.bottom = BOTTOM + (self->kind == PLOT_BOXES ? page.bottom - page.top : PRINT_GRAPH_HEIGHT);
    page.top = BOTTOM;
    add_key(self, &page, longest.label, true);
    return page;
}

plot_point plot_pixel(const plot_layout *page, plot_point value) {
    return (plot_point){page->left + (page->right - page->left) * plot_share(page->x, value.x),
                        page->bottom + (page->top - page->bottom) * plot_share(page->y, value.y)};
}

plot_point plot_key_corner(const plot_layout *page, size_t index) {
    const size_t column = index / page->key_rows, row = index % page->key_rows;
    return (plot_point){page->key_left + (double)column * page->key_column,
                        page->bottom + AXIS_HEIGHT + (double)row * PLOT_KEY_ROW};
}
