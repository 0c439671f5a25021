/* The part of a page that plays replays side by side. It needs no other file and no network. */
#ifndef CLAB_REPLAY_PLAYER_H
#define CLAB_REPLAY_PLAYER_H

#include <jansson.h>
#include <stdio.h>

typedef struct player_panel {
    const char *title;    /* any text; the reader ticks panels by it, in all scenes at once */
    const char *color;    /* of the dynamic bodies, such as "#0072b2" */
    const json_t *replay; /* from replay_capture or replay_read */
    const char *scene;    /* any text; panels with the same text belong together */
    double collapse_time; /* s; NaN if there was no collapse */
    const char *mishap;   /* NULL, or a status such as "escaped" */
} player_panel;

/* Writes the style and the script, once for a page in UTF-8, after html_files_write_assets. */
void player_write_assets(FILE *page);

/* Writes a `div.player` for the panels of all scenes, given in any order. It opens on the scene
 * where they differ most, and is `aria-busy` until it has unpacked that. Of several panels it
 * leaves out what is too much for a page, and says so. A lone scene named "" is whole, and has no
 * choices. */
void player_write(FILE *page, const player_panel *panels, size_t count);

#endif
