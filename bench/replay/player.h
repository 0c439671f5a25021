/* The part of a page that plays replays side by side. It needs no other file and no network. */
#ifndef CLAB_REPLAY_PLAYER_H
#define CLAB_REPLAY_PLAYER_H

#include <jansson.h>
#include <stdio.h>

typedef struct player_panel {
    const char *title;    /* any text */
    const char *color;    /* of the dynamic bodies, such as "#0072b2" */
    const json_t *replay; /* from replay_capture or replay_read */
} player_panel;

/* Writes the style and the script, once for a page in UTF-8, anywhere in it. */
void player_write_assets(FILE *page);

/* Writes a `div.player`, whose panels should show one scene. It has a canvas for each panel, an
 * `input[type=range]` over the frames, and the time in `.player-time`. No panels, no player. */
void player_write(FILE *page, const player_panel *panels, size_t count);

#endif
