#include "cli/commands.h"

#include "common/memory.h"

#define COLLIDING                                                                                  \
    (FLAG_BIT(FLAG_NARROWPHASE) | FLAG_BIT(FLAG_THREADS) | FLAG_BIT(FLAG_PRECISION) |              \
     FLAG_BIT(FLAG_ISA) | FLAG_BIT(FLAG_JSON))
#define STEPPING                                                                                   \
    (COLLIDING | FLAG_BIT(FLAG_SOLVER) | FLAG_BIT(FLAG_DT) | FLAG_BIT(FLAG_SEED) |                 \
     FLAG_BIT(FLAG_OUT))

#define SOLVING                                                                                    \
    (FLAG_BIT(FLAG_TOLERANCE) | FLAG_BIT(FLAG_MEASURE) | FLAG_BIT(FLAG_MAX_ITERATIONS) |           \
     FLAG_BIT(FLAG_SECONDS) | FLAG_BIT(FLAG_REPEATS))

static const command COMMANDS[] = {
    {.name = "run",
     .summary = "Simulate a scene and measure it",
     .example = "pyramid:20 --solver si:iterations=10 --steps 300",
     .operands = "SCENE",
     .takes = STEPPING | FLAG_BIT(FLAG_STEPS) | FLAG_BIT(FLAG_TRACE) | FLAG_BIT(FLAG_TRACE_EVERY) |
              FLAG_BIT(FLAG_SERIES) | FLAG_BIT(FLAG_CONTACTS) | FLAG_BIT(FLAG_CONTACTS_EVERY) |
              FLAG_BIT(FLAG_SAVE_STATE) | FLAG_BIT(FLAG_FROM_STATE),
     .execute = run_execute},
    {.name = "compare",
     .summary = "Measure each scene with each seed, solver and narrowphase",
     .example = "stack:10 pyramid:10 --solver si --solver si-cold --out out",
     .operands = "SCENE...",
     .takes = STEPPING | FLAG_BIT(FLAG_STEPS) | FLAG_BIT(FLAG_LOCKSTEP) | FLAG_BIT(FLAG_TOLERANCE),
     .repeatable = FLAG_BIT(FLAG_SOLVER) | FLAG_BIT(FLAG_NARROWPHASE) | FLAG_BIT(FLAG_SEED),
     .defaults = {{FLAG_SOLVER, "si"},
                  {FLAG_SOLVER, "si-cold"},
                  {FLAG_SOLVER, "pgs"},
                  {FLAG_TOLERANCE, "1e-4"}},
     .execute = compare_execute},
    {.name = "tune",
     .summary = "Find each solver's best setting for some scenes, within a budget or for a target",
     .example = "stack:5 wall:2 --solver soft --target 0.002 --steps 120 --out out",
     .operands = "SCENE...",
     .takes = STEPPING | FLAG_BIT(FLAG_STEPS) | FLAG_BIT(FLAG_BUDGET) | FLAG_BIT(FLAG_TARGET) |
              FLAG_BIT(FLAG_RANK_BY) | FLAG_BIT(FLAG_VARY) | FLAG_BIT(FLAG_TRIALS) |
              FLAG_BIT(FLAG_TIME_LIMIT),
     .repeatable = FLAG_BIT(FLAG_SOLVER) | FLAG_BIT(FLAG_VARY),
     .defaults = {{FLAG_SOLVER, "soft"}},
     .seed_help = "of the search, and of the seeds that it gives the scenes",
     .execute = tune_execute},
    {.name = "converge",
     .summary = "Follow each solver's error on frozen steps of scenes, or on problem files",
     .example = "stack:10 --at 60 --solver si --solver pgs:omega=1.3 --out out",
     .operands = "SCENE|FILE.hdf5|DIR...",
     .takes =
         STEPPING | FLAG_BIT(FLAG_AT) | FLAG_BIT(FLAG_HISTORY) | FLAG_BIT(FLAG_PUSH_OUT) | SOLVING,
     .repeatable = FLAG_BIT(FLAG_SOLVER),
     .defaults = {{FLAG_SOLVER, "si"},
                  {FLAG_SOLVER, "si-cold"},
                  {FLAG_SOLVER, "pgs"},
                  {FLAG_PRECISION, "f64"}},
     .execute = converge_execute},
    {.name = "suite",
     .summary = "Run a study, and write its report",
     .example = "quick --out out/quick",
     .operands = "STUDY",
     .takes = FLAG_BIT(FLAG_OUT) | FLAG_BIT(FLAG_SHARD) | FLAG_BIT(FLAG_DRY_RUN) |
              FLAG_BIT(FLAG_FIT_ONLY) | FLAG_BIT(FLAG_RETRY) | FLAG_BIT(FLAG_ISA) |
              FLAG_BIT(FLAG_JSON),
     .names_output = true,
     .execute = suite_execute},
    {.name = "report",
     .summary = "Draw the page and the plots of stored results, merging shards",
     .example = "out/quick",
     .operands = "DIR...",
     .takes = FLAG_BIT(FLAG_OUT) | FLAG_BIT(FLAG_JSON),
     .names_output = true,
     .execute = report_execute},
    {.name = "diff",
     .summary = "Name what changed beyond the noise between two sets of results",
     .example = "out/before out/after",
     .operands = "OLD NEW",
     .takes = FLAG_BIT(FLAG_THRESHOLD) | FLAG_BIT(FLAG_JSON),
     .execute = diff_execute},
    {.name = "render",
     .summary = "Draw the last step of each solver's run, or an animation",
     .example = "pyramid:10 --solver si-cold --steps 120 --out pyramid.gif",
     .operands = "SCENE",
     .takes = STEPPING | FLAG_BIT(FLAG_STEPS) | FLAG_BIT(FLAG_FRAMES) | FLAG_BIT(FLAG_SKIP) |
              FLAG_BIT(FLAG_SHOW) | FLAG_BIT(FLAG_FOCUS),
     .repeatable = FLAG_BIT(FLAG_SOLVER) | FLAG_BIT(FLAG_SHOW),
     .defaults = {{FLAG_SKIP, "0"}},
     .required = FLAG_BIT(FLAG_OUT),
     .out_file = "a still (.png, .svg, .pdf) or an animation (.gif, .html)",
     .execute = render_execute},
    {.name = "profile",
     .summary = "Show where the time of a step goes",
     .example = "pyramid:40 --threads 2 --skip 60 --steps 100 --timeline timeline.json",
     .operands = "SCENE",
     .takes = STEPPING | FLAG_BIT(FLAG_STEPS) | FLAG_BIT(FLAG_SKIP) | FLAG_BIT(FLAG_TIMELINE),
     .repeatable = FLAG_BIT(FLAG_SOLVER),
     .execute = profile_execute},
    {.name = "freeze",
     .summary = "Write the problems of some steps to files in FCLIB's format",
     .example = "pyramid:10 --at 30 --out pyramid.hdf5",
     .operands = "SCENE",
     .takes = STEPPING | FLAG_BIT(FLAG_AT) | FLAG_BIT(FLAG_HISTORY) | FLAG_BIT(FLAG_PUSH_OUT),
     .required = FLAG_BIT(FLAG_AT) | FLAG_BIT(FLAG_OUT),
     .defaults = {{FLAG_PRECISION, "f64"}},
     .out_file = "write the problem to this file; for a range of steps, a folder",
     .execute = freeze_execute},
    {.name = "solve",
     .summary = "Solve the problem in a file in FCLIB's format",
     .example = "pyramid.hdf5 --solver pgs --out solved.hdf5",
     .operands = "FILE.hdf5",
     .takes = (STEPPING & ~(FLAG_BIT(FLAG_NARROWPHASE) | FLAG_BIT(FLAG_DT))) | SOLVING,
     .defaults = {{FLAG_PRECISION, "f64"}},
     .out_file = "write the problem and its solution to this file",
     .execute = solve_execute},
    {.name = "inspect",
     .summary = "Show a scene's masses and contacts without stepping, or describe a problem file",
     .example = "stack:3 --narrowphase gjk-epa",
     .operands = "SCENE|FILE.hdf5",
     .takes = COLLIDING,
     .defaults = {{FLAG_PRECISION, "f64"}},
     .execute = inspect_execute},
    {.name = "check",
     .summary = "Run the cases with known answers on each solver",
     .example = "--solver si --solver soft:substeps=8",
     .operands = "",
     .takes = COLLIDING | FLAG_BIT(FLAG_SOLVER) | FLAG_BIT(FLAG_CASE),
     .repeatable = FLAG_BIT(FLAG_SOLVER) | FLAG_BIT(FLAG_CASE),
     .defaults = {{FLAG_SOLVER, "all"}},
     .execute = check_execute},
    {.name = "list",
     .summary = "Name the scenes and solvers with their parameters, and all else that has a name",
     .example = "solvers",
     .operands = "[scenes|solvers|narrowphases|studies|figures|cases]",
     .takes = FLAG_BIT(FLAG_JSON),
     .execute = list_execute},
};

const command *command_at(size_t index) {
    return index < CLAB_COUNT_OF(COMMANDS) ? &COMMANDS[index] : NULL;
}

flag command_flag(const command *self, flag_id id) {
    flag meant = FLAGS[id];
    if (id == FLAG_OUT && self->out_file) {
        meant.placeholder = "FILE";
        meant.parameter.help = self->out_file;
    }
    if (id == FLAG_SEED && self->seed_help)
        meant.parameter.help = self->seed_help;
    return meant;
}

bool command_takes(const command *self, flag_id id) {
    return id == FLAG_PLUGIN || (self->takes & FLAG_BIT(id));
}

bool command_repeats(const command *self, flag_id id) {
    return id == FLAG_PLUGIN || (self->repeatable & FLAG_BIT(id));
}
