/* A list of integers as a short text: its changes from the list before, a letter for each small
 * one and next to nothing for those that stayed. docs/render.md has the code. */
#ifndef CLAB_REPLAY_PACKED_H
#define CLAB_REPLAY_PACKED_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* The largest size of an integer: JavaScript's numbers hold four times as much exactly. */
#define PACKED_LARGEST ((int64_t)1 << 50)

/* A JSON string, or NULL without memory. */
json_t *packed_changes(const int64_t *before, const int64_t *now, size_t count);

/* Adds the changes to `values`. False if the text is malformed, or does not fit them. */
bool packed_apply(const char *text, int64_t *values, size_t count);

#endif
