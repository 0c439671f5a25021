/* Every flag, in the order in which help shows them. flags.c defines the kinds. */
FLAG(FLAG_AT, TEXT("--at", "STEP", NULL,
     "the step whose problem is frozen, or FIRST:LAST:STRIDE"))
FLAG(FLAG_SOLVER, TEXT("--solver", "SPEC", "si", "a solver, as in pgs:iterations=10"))
FLAG(FLAG_CASE, TEXT("--case", "NAME", NULL, "take only this case; see 'list cases'"))
FLAG(FLAG_LOCKSTEP, SWITCH("--lockstep",
     "give all the first solver's state before each step, and name where they first differ"))
FLAG(FLAG_BUDGET, TEXT("--budget", "TIME", NULL,
     "the least error in 0.2ms, or in the time of a SPEC; without it, of the first solver"))
FLAG(FLAG_TARGET, REAL("--target", "VALUE", NULL, 0, 1e9,
     "the least time with at most this error, in the figure's unit"))
FLAG(FLAG_RANK_BY, TEXT("--rank-by", "KEY", NULL,
     "the figure that is the error; see 'list figures'"))
FLAG(FLAG_VARY, TEXT("--vary", "NAME=LOW:HIGH", NULL,
     "search this parameter too, or in this range"))
FLAG(FLAG_TRIALS, WHOLE("--trials", "N", AS_TEXT(TUNING_USUAL_TRIALS), 1, TUNING_MOST_TRIALS,
     "settings to try of each solver"))
FLAG(FLAG_TIME_LIMIT, REAL("--time-limit", "SECONDS", "120", 1e-3, 1e7,
     "a run of one scene that takes longer is a bad trial"))
FLAG(FLAG_NARROWPHASE, TEXT("--narrowphase", "NAME", "sat", "a narrowphase, as in gjk-epa"))
FLAG(FLAG_STEPS, WHOLE("--steps", "N", "600", 1, MOST_STEPS, "steps to take"))
FLAG(FLAG_SKIP, WHOLE("--skip", "N", "1", 0, MOST_STEPS, "steps to take first, without measuring"))
FLAG(FLAG_DT, REAL("--dt", "SECONDS", "1/60", LEAST_DT, MOST_DT,
     "the time step, as a decimal or a fraction"))
FLAG(FLAG_SEED, WHOLE("--seed", "N", "1", 0, UINT32_MAX,
     "any but 1 disturbs bodies by up to 1 mm/s"))
FLAG(FLAG_THREADS, WHOLE("--threads", "N", "1", 1, CLAB_MAX_THREADS,
     "threads; they change no result"))
/* The choices are in the order of clab_precision and of clab_isa. */
FLAG(FLAG_PRECISION, CHOICE("--precision", "f32|f64", "f32", "the type of the arithmetic"))
FLAG(FLAG_ISA, CHOICE("--isa", "auto|baseline|avx2|avx512|scalar", "auto", "the instruction set"))
FLAG(FLAG_HISTORY, TEXT("--history", "SPEC", "si", "the solver that steps up to the problem"))
FLAG(FLAG_PUSH_OUT, SWITCH("--push-out", "keep the push-out of overlap in the problem's targets"))
FLAG(FLAG_TOLERANCE, REAL("--tolerance", "SPEED", "1e-8", 0, MOST_TOLERANCE,
     "stop at this error, or with --lockstep at this difference; as a rule in m/s"))
FLAG(FLAG_MEASURE, CHOICE("--measure", FROZEN_MEASURES, "residual",
     "the error that --tolerance is for"))
FLAG(FLAG_MAX_ITERATIONS, WHOLE("--max-iterations", "N", "10000", 1, MOST_ITERATIONS,
     "stop after this many iterations"))
FLAG(FLAG_SECONDS, REAL("--seconds", "S", NULL, LEAST_SECONDS, MOST_SECONDS,
     "stop after this much of the solver's time; it lifts the usual limit on iterations"))
FLAG(FLAG_REPEATS, WHOLE("--repeats", "N", NULL, 1, FROZEN_MOST_REPEATS,
     "time each solve this often; without it, a short one five times"))
FLAG(FLAG_TRACE, TEXT("--trace", "FILE", NULL, "write the state of every body, as CSV"))
FLAG(FLAG_TRACE_EVERY, WHOLE("--trace-every", "N", "1", 1, MOST_STEPS,
     "trace every Nth step, and the last"))
FLAG(FLAG_SERIES, TEXT("--series", "FILE", NULL, "write the figures of each step, as CSV"))
FLAG(FLAG_CONTACTS, TEXT("--contacts", "FILE", NULL, "write the last step's points, as CSV"))
FLAG(FLAG_CONTACTS_EVERY, WHOLE("--contacts-every", "N", NULL, 1, MOST_STEPS,
     "write those of every Nth step too, with a step column"))
FLAG(FLAG_SAVE_STATE, TEXT("--save-state", "FILE", NULL, "save the final state"))
FLAG(FLAG_FROM_STATE, TEXT("--from-state", "FILE", NULL, "start from a saved state"))
FLAG(FLAG_TIMELINE, TEXT("--timeline", "FILE", NULL, "write a timeline for Perfetto, as JSON"))
FLAG(FLAG_FRAMES, WHOLE("--frames", "N", NULL, 2, 10000, "the most frames of an animation"))
/* The choices are in the order of the bits of a replay's marks. */
FLAG(FLAG_SHOW, CHOICE("--show", "numbers|depths|slip", NULL,
     "mark the bodies' numbers, the points' depths, or whether they stick or slip"))
FLAG(FLAG_FOCUS, WHOLE("--focus", "BODY", NULL, 0, CLAB_MAX_BODIES,
     "show only the surroundings of this body"))
FLAG(FLAG_SHARD, TEXT("--shard", "K/N", NULL, "take only part K of N, counting from 1"))
FLAG(FLAG_DRY_RUN, SWITCH("--dry-run", "check the study and list its runs, but take none"))
FLAG(FLAG_FIT_ONLY, SWITCH("--fit-only", "fit the solvers to their budgets, and stop"))
FLAG(FLAG_RETRY, SWITCH("--retry", "take again the runs that failed or passed a limit"))
FLAG(FLAG_THRESHOLD, REAL("--threshold", "PERCENT", "10", 0, 1000, "the least change that counts"))
FLAG(FLAG_OUT, TEXT("--out", "DIR", NULL, "store the results in this folder"))
FLAG(FLAG_PLUGIN, TEXT("--plugin", "FILE.so", NULL, "add a plug-in's solvers and narrowphases"))
FLAG(FLAG_JSON, SWITCH("--json", "print one JSON document instead of tables"))
FLAG(FLAG_HELP, SWITCH("--help", "print this help"))
FLAG(FLAG_VERSION, SWITCH("--version", "print the version"))
