/* A replay as a file: a still or an animation from gnuplot, or a page with the player. */
#ifndef CLAB_REPLAY_PICTURE_H
#define CLAB_REPLAY_PICTURE_H

#include "replay/player.h"

#include <contactlab/status.h>
#include <stdbool.h>

enum { PICTURE_MOST_PANELS = 8 };

typedef struct picture_format {
    const char *extension;
    bool animated;
    const char *terminal; /* gnuplot's, with its options; NULL for the page */
    double units_per_pixel;
    double mark_size; /* the pointsize that gives a dot 5 pixels wide */
} picture_format;

/* The format that a file's extension asks for, in any letter case. */
clab_status picture_format_of(const char *path, const picture_format **format, clab_error *error);

/* Fails if the format needs a gnuplot, or a terminal of it, that is not installed. */
clab_status picture_check(const picture_format *format, clab_error *error);

/* The panels stand side by side, to one scale. A still shows the last frame of each. Scratch files
 * go to TMPDIR, and are removed. */
clab_status picture_write(FILE *stream, const picture_format *format, const player_panel *panels,
                          size_t count, clab_error *error);

/* The gnuplot script, with its data inside, that draws the file `output`. A panel's colour must be
 * "#rrggbb". */
clab_status picture_script_write(FILE *script, const picture_format *format,
                                 const player_panel *panels, size_t count, const char *output,
                                 clab_error *error);

#endif
