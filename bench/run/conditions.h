/* The ranges of a run's settings, which flags and study files share. */
#ifndef CLAB_RUN_CONDITIONS_H
#define CLAB_RUN_CONDITIONS_H

/* Each step or iteration keeps its figures in memory: some hundred megabytes at these limits. */
#define MOST_STEPS 1e7
#define MOST_ITERATIONS 1e6

/* Of a solve with a limit in time, whose history is thinned. */
#define ENDLESS_ITERATIONS 1e9
#define LEAST_SECONDS 1e-6
#define MOST_SECONDS 1e6

#define LEAST_DT 1e-6 /* s */
#define MOST_DT 1.0
#define MOST_TOLERANCE 1e3 /* m/s */

#endif
