/* The gnuplot script, with its data inside, that draws a replay. */
#ifndef CLAB_REPLAY_PICTURE_SCRIPT_H
#define CLAB_REPLAY_PICTURE_SCRIPT_H

#include "replay/picture.h"

/* The script writes the file `output`. The panel's colour must be "#rrggbb". */
clab_status picture_script_write(FILE *script, const picture_format *format,
                                 const player_panel *panel, const char *output, clab_error *error);

#endif
