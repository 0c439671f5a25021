/* What a reader should know about a comparison, besides its changes. */
#ifndef CLAB_DIFF_NOTES_H
#define CLAB_DIFF_NOTES_H

#include "diff/matching.h"

/* A new array of sentences. */
json_t *notes_create(const results sets[SIDES], const json_t *cases);

#endif
