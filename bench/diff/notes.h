/* What a reader should know about a comparison, besides its changes. */
#ifndef CLAB_DIFF_NOTES_H
#define CLAB_DIFF_NOTES_H

#include "diff/matching.h"

/* A list of sentences. */
list notes_create(const results sets[SIDES], list cases);

#endif
