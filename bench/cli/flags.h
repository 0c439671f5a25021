/* The flags of all commands. Parsing, validation and help follow from this one table. */
#ifndef CLAB_CLI_FLAGS_H
#define CLAB_CLI_FLAGS_H

#include <contactlab/parameter.h>
#include <stdint.h>

/* In the order in which help shows them. */
typedef enum flag_id {
    FLAG_AT,
    FLAG_SOLVER,
    FLAG_BUDGET,
    FLAG_TARGET,
    FLAG_RANK_BY,
    FLAG_VARY,
    FLAG_TRIALS,
    FLAG_TIME_LIMIT,
    FLAG_NARROWPHASE,
    FLAG_STEPS,
    FLAG_SKIP,
    FLAG_DT,
    FLAG_SEED,
    FLAG_THREADS,
    FLAG_PRECISION,
    FLAG_ISA,
    FLAG_HISTORY,
    FLAG_PUSH_OUT,
    FLAG_TOLERANCE,
    FLAG_MAX_ITERATIONS,
    FLAG_TRACE,
    FLAG_TRACE_EVERY,
    FLAG_SERIES,
    FLAG_CONTACTS,
    FLAG_SAVE_STATE,
    FLAG_FROM_STATE,
    FLAG_TIMELINE,
    FLAG_FRAMES,
    FLAG_SHARD,
    FLAG_DRY_RUN,
    FLAG_FIT_ONLY,
    FLAG_RETRY,
    FLAG_THRESHOLD,
    FLAG_OUT,
    FLAG_PLUGIN,
    FLAG_JSON,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_COUNT
} flag_id;

typedef uint64_t flag_set;
#define FLAG_BIT(id) ((flag_set)1 << (id))

typedef enum flag_kind {
    FLAG_SWITCH, /* takes no value */
    FLAG_TEXT,
    FLAG_TYPED /* checked against its parameter's type and range */
} flag_kind;

typedef struct flag {
    flag_kind kind;
    const char *placeholder;  /* stands for the value in help */
    const char *fallback;     /* the default, as it would be typed; may be NULL */
    clab_parameter parameter; /* the name, with its dashes, and the help */
} flag;

extern const flag FLAGS[FLAG_COUNT];

#endif
