/* The input edits a state that was saved from the heap, and the checksum is then made right:
 *
 *     linkage            if it comes first, the state is of that scene, which has joints
 *     si pgs f32         the solver that saves, the one that restores, and the precision
 *     real 12 1e300      sets the 8-byte word number 12
 *     word 4 -1          the same, to an integer
 *     half 85 3          sets the 4-byte word number 85
 *     size 400           cuts the state, or pads it with zeros */
#include "common/random.h"
#include "exercise.h"
#include "formats/run_files.h"

#include <stdlib.h>

enum { CAPACITY = 4096, WORD = sizeof(uint64_t), HALF = sizeof(uint32_t) };

typedef struct saved {
    unsigned char bytes[CAPACITY];
    size_t size;
} saved;

static const char *next_word(char **rest) {
    const char *word = strtok_r(NULL, " \n", rest);
    return word ? word : "";
}

static void edit(saved *state, const char *kind, char **rest) {
    const size_t place = strtoull(next_word(rest), NULL, 0);
    if (strcmp(kind, "size") == 0) {
        state->size = place % CAPACITY;
        return;
    }
    const char *value = next_word(rest);
    const double real = strtod(value, NULL);
    const uint64_t integer = strtoull(value, NULL, 0);
    const size_t width = strcmp(kind, "half") == 0 ? HALF : WORD;
    memcpy(state->bytes + place * width % CAPACITY,
           strcmp(kind, "real") == 0 ? (const void *)&real : &integer, width);
}

static void seal(saved *state) {
    if (state->size < WORD)
        return;
    const uint64_t hash = clab_hash_bytes(0, state->bytes, state->size - WORD);
    memcpy(state->bytes + state->size - WORD, &hash, WORD);
}

static saved save(const clab_world *world) {
    saved state = {.size = clab_world_save_size(world)};
    REQUIRE(clab_world_save(world, state.bytes, CAPACITY, NULL) == CLAB_OK);
    return state;
}

static clab_status restore(const scenario *source, clab_world *world, const saved *state,
                           clab_error *error) {
    const saved before = save(world);
    fuzz_write("state", state->bytes, state->size);
    const clab_status status = state_restore("state", world, error);
    const saved after = save(world);
    if (status == CLAB_OK)
        exercise_world(source, world);
    else
        REQUIRE(memcmp(&before, &after, sizeof before) == 0);
    return status;
}

static clab_status open_world(const scenario *source, const char *spec,
                              const clab_world_options *options, clab_world **world,
                              clab_error *error) {
    clab_solver_config solver;
    CLAB_TRY(clab_registry_find_solver(fuzz_registry(), spec, &solver, error));
    solver = brief(solver, EXERCISE_ITERATIONS);
    CLAB_TRY(clab_world_create(source->scene, &solver, options, world, error));
    return clab_world_step(*world, EXERCISE_DT, error);
}

static clab_status transfer(char *rest, clab_world **from, clab_world **to, clab_error *error) {
    const char *first = next_word(&rest);
    const bool joined = strcmp(first, "linkage") == 0;
    const scenario *source = joined ? exercise_linkage() : exercise_heap();
    const char *saver = joined ? next_word(&rest) : first;
    const char *restorer = next_word(&rest);
    clab_world_options options = CLAB_WORLD_DEFAULTS;
    options.execution.precision = strcmp(next_word(&rest), "f64") == 0 ? CLAB_F64 : CLAB_F32;
    CLAB_TRY(open_world(source, saver, &options, from, error));
    CLAB_TRY(open_world(source, restorer, &options, to, error));
    saved state = save(*from);
    for (const char *kind = next_word(&rest); kind[0]; kind = next_word(&rest))
        edit(&state, kind, &rest);
    seal(&state);
    return restore(source, *to, &state, error);
}

clab_status fuzz_state(char *text, size_t size, clab_error *error) {
    (void)size;
    clab_world *from = NULL;
    clab_world *to = NULL;
    const clab_status status = transfer(text, &from, &to, error);
    clab_world_destroy(from);
    clab_world_destroy(to);
    return status;
}
