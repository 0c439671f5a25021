#include "cli/flags.h"

#include "run/conditions.h"
#include "tune/tuning.h"

#include <contactlab/execution.h>

#define QUOTED(words) #words
#define AS_TEXT(macro) QUOTED(macro)
#define SWITCH(flag_name, text)                                                                    \
    { .kind = FLAG_SWITCH, .parameter = {.name = (flag_name), .help = (text)}, }
#define TEXT(flag_name, placeholder, fallback, text)                                               \
    { FLAG_TEXT, placeholder, fallback, {.name = (flag_name), .help = (text)}, }
#define NUMBER(name, placeholder, fallback, type, minimum, maximum, text)                          \
    { FLAG_TYPED, placeholder, fallback, {name, type, 0, minimum, maximum, text, NULL}, }
#define CHOICE(name, choices, fallback, text)                                                      \
    { FLAG_TYPED, "NAME", fallback, {name, CLAB_PARAMETER_CHOICE, 0, 0, 0, text, choices}, }

const flag FLAGS[FLAG_COUNT] = {
    [FLAG_AT] = NUMBER("--at", "STEP", NULL, CLAB_PARAMETER_INTEGER, 1, MOST_STEPS,
                       "the step whose problem is frozen"),
    [FLAG_SOLVER] = TEXT("--solver", "SPEC", "si", "a solver, as in pgs:iterations=10"),
    [FLAG_BUDGET] =
        TEXT("--budget", "TIME", NULL,
             "the least error in 0.2ms, or in the time of a SPEC; without it, of the first solver"),
    [FLAG_TARGET] = NUMBER("--target", "VALUE", NULL, CLAB_PARAMETER_REAL, 0, 1e9,
                           "the least time with at most this error, in the figure's unit"),
    [FLAG_RANK_BY] =
        TEXT("--rank-by", "KEY", NULL, "the figure that is the error; see 'list figures'"),
    [FLAG_VARY] =
        TEXT("--vary", "NAME=LOW:HIGH", NULL, "search this parameter too, or in this range"),
    [FLAG_TRIALS] = NUMBER("--trials", "N", AS_TEXT(TUNING_USUAL_TRIALS), CLAB_PARAMETER_INTEGER, 1,
                           TUNING_MOST_TRIALS, "settings to try of each solver"),
    [FLAG_TIME_LIMIT] = NUMBER("--time-limit", "SECONDS", "120", CLAB_PARAMETER_REAL, 1e-3, 1e7,
                               "a run of one scene that takes longer is a bad trial"),
    [FLAG_NARROWPHASE] = TEXT("--narrowphase", "NAME", "sat", "a narrowphase, as in gjk-epa"),
    [FLAG_STEPS] =
        NUMBER("--steps", "N", "600", CLAB_PARAMETER_INTEGER, 1, MOST_STEPS, "steps to take"),
    [FLAG_SKIP] = NUMBER("--skip", "N", "1", CLAB_PARAMETER_INTEGER, 0, MOST_STEPS,
                         "steps to take first, without measuring"),
    [FLAG_DT] = NUMBER("--dt", "SECONDS", "1/60", CLAB_PARAMETER_REAL, LEAST_DT, MOST_DT,
                       "the time step, as a decimal or a fraction"),
    [FLAG_SEED] = NUMBER("--seed", "N", "1", CLAB_PARAMETER_INTEGER, 0, UINT32_MAX,
                         "any but 1 disturbs bodies by up to 1 mm/s"),
    [FLAG_THREADS] = NUMBER("--threads", "N", "1", CLAB_PARAMETER_INTEGER, 1, CLAB_MAX_THREADS,
                            "threads; they change no result"),
    /* The choices are in the order of clab_precision and of clab_isa. */
    [FLAG_PRECISION] = CHOICE("--precision", "f32|f64", "f32", "the type of the arithmetic"),
    [FLAG_ISA] = CHOICE("--isa", "auto|baseline|avx2|avx512", "auto", "the instruction set"),
    [FLAG_HISTORY] = TEXT("--history", "SPEC", "si", "the solver that steps up to the problem"),
    [FLAG_PUSH_OUT] = SWITCH("--push-out", "keep the push-out of overlap in the problem's targets"),
    [FLAG_TOLERANCE] = NUMBER("--tolerance", "SPEED", "1e-8", CLAB_PARAMETER_REAL, 0,
                              MOST_TOLERANCE, "stop at this residual, in m/s"),
    [FLAG_MAX_ITERATIONS] = NUMBER("--max-iterations", "N", "10000", CLAB_PARAMETER_INTEGER, 1,
                                   MOST_ITERATIONS, "stop after this many iterations"),
    [FLAG_TRACE] = TEXT("--trace", "FILE", NULL, "write the state of every body, as CSV"),
    [FLAG_TRACE_EVERY] = NUMBER("--trace-every", "N", "1", CLAB_PARAMETER_INTEGER, 1, MOST_STEPS,
                                "trace every Nth step, and the last"),
    [FLAG_SERIES] = TEXT("--series", "FILE", NULL, "write the figures of each step, as CSV"),
    [FLAG_CONTACTS] = TEXT("--contacts", "FILE", NULL, "write the last step's points, as CSV"),
    [FLAG_SAVE_STATE] = TEXT("--save-state", "FILE", NULL, "save the final state"),
    [FLAG_FROM_STATE] = TEXT("--from-state", "FILE", NULL, "start from a saved state"),
    [FLAG_TIMELINE] = TEXT("--timeline", "FILE", NULL, "write a timeline for Perfetto, as JSON"),
    [FLAG_FRAMES] = NUMBER("--frames", "N", NULL, CLAB_PARAMETER_INTEGER, 2, 10000,
                           "the most frames of an animation"),
    [FLAG_SHARD] = TEXT("--shard", "K/N", NULL, "take only part K of N, counting from 1"),
    [FLAG_DRY_RUN] = SWITCH("--dry-run", "check the study and list its runs, but take none"),
    [FLAG_FIT_ONLY] = SWITCH("--fit-only", "fit the solvers to their budgets, and stop"),
    [FLAG_RETRY] = SWITCH("--retry", "take again the runs that failed or passed a limit"),
    [FLAG_THRESHOLD] = NUMBER("--threshold", "PERCENT", "10", CLAB_PARAMETER_REAL, 0, 1000,
                              "the least change that counts"),
    [FLAG_OUT] = TEXT("--out", "DIR", NULL, "store the results in this folder"),
    [FLAG_PLUGIN] = TEXT("--plugin", "FILE.so", NULL, "add a plug-in's solvers and narrowphases"),
    [FLAG_JSON] = SWITCH("--json", "print one JSON document instead of tables"),
    [FLAG_HELP] = SWITCH("--help", "print this help"),
    [FLAG_VERSION] = SWITCH("--version", "print the version"),
};
