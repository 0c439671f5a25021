/* Each target hands one input to a reader, and uses briefly whatever that accepts. It returns the
 * reader's verdict, and aborts if a promise is broken. It works in the current folder. */
#ifndef CLAB_TESTS_FUZZ_TARGETS_H
#define CLAB_TESTS_FUZZ_TARGETS_H

#include <contactlab/contactlab.h>

/* `text` has `size` bytes and then a zero. The target may change it. */
typedef clab_status fuzz_function(char *text, size_t size, clab_error *error);
fuzz_function fuzz_problem, fuzz_record, fuzz_scene, fuzz_solver, fuzz_state, fuzz_study;

typedef struct fuzz_target {
    const char *name;
    fuzz_function *run;
} fuzz_target;

/* NULL past the last one. */
const fuzz_target *fuzz_target_at(size_t index);

/* Makes a scratch folder in TMPDIR the current one, and hides gnuplot. */
void fuzz_start(void);
void fuzz_finish(void);

/* Runs the target, and leaves the scratch folder empty. */
clab_status fuzz_run(const fuzz_target *target, const void *bytes, size_t size, clab_error *error);

/* For the targets. */

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_abort(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_abort(const char *condition, const char *file, int line);

clab_registry *fuzz_registry(void);
void fuzz_write(const char *path, const void *bytes, size_t size);

#endif
