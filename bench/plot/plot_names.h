/* Finding room for each line's name near its end. */
#ifndef CLAB_PLOT_PLOT_NAMES_H
#define CLAB_PLOT_PLOT_NAMES_H

#include "plot/plot_layout.h"

typedef struct plot_name {
    size_t series;
    plot_point at; /* the middle of its left edge */
    plot_point line_end, leader_end;
    bool needs_leader;
} plot_name;

/* Returns how many there are: none, or one for each series that has points. */
size_t plot_place_names(const plot *self, const plot_layout *page,
                        plot_name names[PLOT_MOST_NAMES]);

#endif
