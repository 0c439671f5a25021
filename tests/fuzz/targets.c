#include "targets.h"

#include "base/plain_text.h"
#include "common/memory.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const fuzz_target TARGETS[] = {{"scene", fuzz_scene},   {"study", fuzz_study},
                                      {"solver", fuzz_solver}, {"record", fuzz_record},
                                      {"state", fuzz_state},   {"problem", fuzz_problem}};

static clab_registry *registry;
static plain_text scratch;

const fuzz_target *fuzz_target_at(size_t index) {
    return index < CLAB_COUNT_OF(TARGETS) ? &TARGETS[index] : NULL;
}

void fuzz_abort(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: it is not true that %s\n", file, line, condition);
    abort();
}

clab_registry *fuzz_registry(void) {
    return registry;
}

void fuzz_write(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

void fuzz_start(void) {
    const char *temporary = getenv("TMPDIR");
    scratch = plain_format("%s/contactlab-fuzz-XXXXXX", temporary ? temporary : "/tmp");
    REQUIRE(mkdtemp(scratch.text) && chdir(scratch.text) == 0);
    REQUIRE(getcwd(scratch.text, sizeof scratch.text) && setenv("PATH", scratch.text, true) == 0);
    REQUIRE(clab_registry_create(&registry, NULL) == CLAB_OK);
}

void fuzz_finish(void) {
    clab_registry_destroy(registry);
    (void)rmdir(scratch.text);
}

static int remove_inner(const char *path, const struct stat *entry, int kind, struct FTW *walk) {
    (void)entry, (void)kind;
    return walk->level > 0 ? remove(path) : 0;
}

clab_status fuzz_run(const fuzz_target *target, const void *bytes, size_t size, clab_error *error) {
    enum { OPEN_FOLDERS = 8 };
    char *text = calloc(size + 1, 1);
    REQUIRE(text);
    memcpy(text, bytes, size);
    *error = (clab_error){CLAB_OK, ""};
    const clab_status status = target->run(text, size, error);
    free(text);
    REQUIRE(status == CLAB_OK || (error->status != CLAB_OK && error->message[0]));
    REQUIRE(nftw(scratch.text, remove_inner, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0);
    return status;
}
