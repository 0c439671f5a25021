/* What tells runs apart. Records, and all that is summed up from them, begin with a run_keys, so
 * these functions take lists of any of them. */
#ifndef CLAB_RESULTS_KEYS_H
#define CLAB_RESULTS_KEYS_H

#include "base/wording.h"

#include <jansson.h>

/* A text that does not apply is empty, and a number NaN. */
typedef struct run_keys {
    const char *kind; /* "step" or "solve" */
    const char *scene, *scene_family, *problem;
    const char *others; /* in a sweep, the parameters of the scene that it does not follow */
    const char *label, *family, *budget;
    const char *narrowphase; /* empty for an engine, which has its own */
    const char *precision;
    const char *figure; /* that the scene is ranked by */
    double steps, dt, threads, tolerance, max_iterations, seed, repeat;
    double machine; /* from 1. Times of unlike machines or instruction sets are never pooled */
    size_t color;   /* of the family; no key */
} run_keys;

/* In the order in which they are told. */
typedef unsigned key_set;
enum {
    KEY_KIND = 1 << 0,
    KEY_SCENE = 1 << 1,
    KEY_SCENE_FAMILY = 1 << 2,
    KEY_PROBLEM = 1 << 3,
    KEY_OTHERS = 1 << 4,
    KEY_LABEL = 1 << 5,
    KEY_FAMILY = 1 << 6,
    KEY_BUDGET = 1 << 7,
    KEY_NARROWPHASE = 1 << 8,
    KEY_PRECISION = 1 << 9,
    KEY_THREADS = 1 << 10,
    KEY_STEPS = 1 << 11,
    KEY_DT = 1 << 12,
    KEY_TOLERANCE = 1 << 13,
    KEY_MAX_ITERATIONS = 1 << 14,
    KEY_SEED = 1 << 15,
    KEY_REPEAT = 1 << 16,
    KEY_MACHINE = 1 << 17,
    KEY_FIGURE = 1 << 18,
    KEY_END = 1 << 19,

    KEYS_OF_EXECUTION = KEY_NARROWPHASE | KEY_PRECISION | KEY_THREADS,
    KEYS_OF_CONDITIONS = KEYS_OF_EXECUTION | KEY_STEPS | KEY_DT,
    /* Runs that agree in these are seeds and repeats of one entry. */
    KEYS_OF_ENTRY =
        KEY_SCENE | KEY_PROBLEM | KEY_LABEL | KEY_BUDGET | KEYS_OF_CONDITIONS | KEY_MACHINE
};

/* NOLINTBEGIN(bugprone-macro-parentheses): this names a variable. */
#define FOR_EACH_KEY(key, among)                                                                   \
    for (key_set key = 1; key < KEY_END; key <<= 1)                                                \
        if (key & (among))
/* NOLINTEND(bugprone-macro-parentheses) */

/* With nothing that applies. */
run_keys keys_blank(void);

/* A list of lists: the rows that agree in the keys, in the order of their first. */
list keys_group(list rows, key_set keys);

/* Those of the keys in which two rows differ, where they apply to both. */
key_set keys_varied(list rows, key_set keys);

/* Of one key: its name in JSON, and its value as it would be typed. */
const char *key_name(key_set key);
plain_text key_value(const run_keys *row, key_set key);

/* As "sat, 2 threads, dt 1/60 s". */
plain_text keys_words(const run_keys *row, key_set keys);

/* A new object, with null for what does not apply. */
json_t *keys_describe(const run_keys *row, key_set keys);

/* Tests for lists. */
bool keys_of_engine(const void *row);
bool keys_have_budget(const void *row);

#endif
