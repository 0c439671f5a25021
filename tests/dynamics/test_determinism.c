/* The same bits for any number of threads and any instruction set. */
#include "dynamics/host.h"
#include "dynamics/world_internal.h"
#include "simulation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 3, SPEC_SIZE = 96 };

/* Sweeps and one factorisation a step; its defaults would take minutes on these scenes. */
static const char BRIEF_NEWTON[] = "newton:sweeps=5,iterations=2";

/* Two islands that need the whole crew, one on a plank with more contacts than there are colours,
 * beside many small ones. A single large island would take the small ones into its group. */
static void build_mixed_islands(scene_builder *builder) {
    builder_add_static(builder, 260, -1, clab_box(340, 2));
    builder_add_dynamic(builder, 200, 0.25, clab_box(50, 0.5));
    builder_add_pyramid(builder, 42, (clab_vec2){200, 0.5}, 1);
    builder_add_pyramid(builder, 42, (clab_vec2){130, 0}, 1);
    for (int i = 0; i < 20; i++)
        builder_add_pyramid(builder, 6, (clab_vec2){250 + 8 * i, 0}, 1);
    build_medley(builder);
}

static uint64_t hash_from(setup wanted, const snapshot *from) {
    simulation run = start(wanted);
    if (from)
        restore(&run, *from);
    advance(&run, STEPS);
    const uint64_t hash = clab_world_hash(run.world);
    finish(&run);
    return hash;
}

/* Every instruction set alone, and with 2 and 3 threads in turn. */
static void assert_one_hash(setup wanted, const snapshot *from) {
    wanted.isa = CLAB_ISA_BASELINE;
    const uint64_t expected = hash_from(wanted, from);
    static const clab_execution others[] = {{.threads = 1, .isa = CLAB_ISA_AVX2},
                                            {.threads = 1, .isa = CLAB_ISA_AVX512},
                                            {.threads = 2, .isa = CLAB_ISA_AUTO},
                                            {.threads = 2, .isa = CLAB_ISA_SCALAR},
                                            {.threads = 3, .isa = CLAB_ISA_BASELINE}};
    for (size_t i = 0; i < CLAB_COUNT_OF(others); i++) {
        wanted.threads = others[i].threads;
        wanted.isa = others[i].isa;
        if (clab_isa_available(wanted.isa) && hash_from(wanted, from) != expected)
            fail_msg("%s differs with %d threads, %s, f%d", wanted.solver, wanted.threads,
                     clab_isa_name(wanted.isa), wanted.precision == CLAB_F32 ? 32 : 64);
    }
}

/* A few iterations take every path that many do. */
static const char *brief_spec(const simulation *run, const char *name, char spec[SPEC_SIZE]) {
    clab_solver_config config;
    if (strcmp(name, "newton") == 0)
        return BRIEF_NEWTON;
    (void)snprintf(spec, SPEC_SIZE, "%s:iterations=5", name);
    return clab_registry_find_solver(run->registry, spec, &config, NULL) == CLAB_OK ? spec : name;
}

/* Falling bodies take long to touch, so all runs go on from one state after `lead` steps. */
static void assert_every_solver_repeats(setup wanted, int lead) {
    simulation run = start(wanted);
    advance(&run, lead);
    const snapshot from = save(&run);
    assert_true(lead == 0 || clab_world_statistics(run.world)->manifolds > 500);
    for (size_t i = 0; (wanted.solver = solver_name_at(i / 2)); i++) {
        if (strcmp(wanted.solver, "lemke") == 0) /* it refuses islands of this size */
            continue;
        char spec[SPEC_SIZE];
        wanted.solver = brief_spec(&run, wanted.solver, spec);
        wanted.precision = i % 2 ? CLAB_F64 : CLAB_F32;
        assert_one_hash(wanted, lead > 0 ? &from : NULL);
    }
    free(from.bytes);
    finish(&run);
}

TEST(threads_that_come_and_go_change_no_bit) {
    setup wanted = {.build = build_mixed_islands, .solver = "soft", .threads = 2};
    simulation run = start(wanted);
    for (int step = 0; step < STEPS; step++) {
        run.world->team.ledger.alone_until = step % 2 ? INFINITY : 0;
        advance(&run, 1);
    }
    assert_true(clab_world_share_alone(run.world) > 0.2);
    wanted.threads = 1;
    assert_true(clab_world_hash(run.world) == hash_from(wanted, NULL));
    finish(&run);
}

TEST(the_mixed_islands_reach_every_parallel_path) {
    for (int threads = 2; threads <= 3; threads++) {
        simulation run = start((setup){.build = build_mixed_islands, .threads = threads});
        advance(&run, 1);
        const clab_layout *layout = &((const clab_host *)run.world->solver_state)->layout;
        size_t shared = 0;
        for (size_t i = 0; i < layout->group_count; i++)
            shared += layout->groups[i].shared;
        assert_true(shared >= 1);
        assert_true(layout->group_count - shared >= 2);
        assert_true(contacts_of(&run)->color_count > CLAB_COLORS);
        finish(&run);
    }
}

TEST(large_and_small_islands_repeat_exactly) {
    assert_every_solver_repeats((setup){.build = build_mixed_islands}, 0);
}

TEST(a_pile_repeats_exactly) {
    assert_every_solver_repeats((setup){.scene = "pile:1200"}, 100);
}

TEST(a_tumbler_repeats_exactly) {
    assert_every_solver_repeats((setup){.scene = "tumbler:36"}, 100);
}

TEST(pivoting_repeats_exactly_on_small_islands) {
    simulation run = start((setup){.build = build_medley});
    advance(&run, 60);
    const snapshot from = save(&run);
    assert_one_hash((setup){.build = build_medley, .solver = "lemke"}, &from);
    free(from.bytes);
    finish(&run);
}

TEST(other_parameters_and_narrowphases_repeat_exactly) {
    static const char *const specs[] = {
        "si:iterations=4,margin=0.02", "si:iterations=4,friction=split",
        "si:iterations=4,order=sequential", "pgs:iterations=4,order=shuffled",
        "pgs:tolerance=0.3,omega=1.2"};
    for (size_t i = 0; i < CLAB_COUNT_OF(specs); i++)
        assert_one_hash((setup){.build = build_mixed_islands, .solver = specs[i]}, NULL);
    assert_one_hash((setup){.build = build_mixed_islands,
                            .solver = "si:iterations=4",
                            .narrowphase = &clab_narrowphase_gjk_epa},
                    NULL);
}

/* Long enough for islands to merge and to be found anew, and for the pairs to be compacted. */
TEST(a_long_run_of_changing_contacts_repeats_exactly) {
    setup smash = {.scene = "smash:28", .solver = "si:iterations=2", .isa = CLAB_ISA_BASELINE};
    const uint64_t expected = hash_after(smash, 150);
    smash.threads = 2;
    smash.isa = CLAB_ISA_AUTO;
    assert_int_equal(hash_after(smash, 150), expected);
}

TEST(the_hash_sees_the_last_bit_of_every_pose_and_velocity) {
    simulation run = start((setup){.scene = "stack:3"});
    const clab_bodies *b = run.bodies;
    double *const arrays[] = {b->x, b->y, b->angle, b->vx, b->vy, b->omega};
    for (size_t i = 0; i < CLAB_COUNT_OF(arrays); i++) {
        const uint64_t before = clab_world_hash(run.world);
        arrays[i][3] = nextafter(arrays[i][3] + 1, 9);
        const uint64_t moved = clab_world_hash(run.world);
        arrays[i][3] = nextafter(arrays[i][3], 9);
        assert_true(before != moved && moved != clab_world_hash(run.world));
    }
    finish(&run);
}

/* Without its kernels a narrowphase is asked pair by pair, and knows nothing of the last step. */
TEST(the_start_of_gjk_epa_from_the_last_simplex_changes_no_bit) {
    static const char *const SCENES[] = {"stack:8", "pyramid:12", "arch",
                                         "pile:80", "tumbler:8",  "mixed:4"};
    const clab_narrowphase *remembering = NULL;
    clab_registry *registry = NULL;
    assert_ok(clab_registry_create(&registry, &error));
    assert_ok(clab_registry_find_narrowphase(registry, "gjk-epa", &remembering, &error));
    clab_narrowphase forgetful = *remembering;
    forgetful.kernels = NULL;
    for (size_t i = 0; i < 2 * CLAB_COUNT_OF(SCENES); i++) {
        setup run = {.scene = SCENES[i / 2],
                     .solver = "si:margin=0.02",
                     .precision = i % 2 ? CLAB_F64 : CLAB_F32,
                     .narrowphase = remembering};
        const uint64_t hash = hash_after(run, 100);
        run.narrowphase = &forgetful;
        assert_int_equal(hash_after(run, 100), hash);
    }
    clab_registry_destroy(registry);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_that_come_and_go_change_no_bit),
        cmocka_unit_test(the_mixed_islands_reach_every_parallel_path),
        cmocka_unit_test(large_and_small_islands_repeat_exactly),
        cmocka_unit_test(a_pile_repeats_exactly),
        cmocka_unit_test(a_tumbler_repeats_exactly),
        cmocka_unit_test(pivoting_repeats_exactly_on_small_islands),
        cmocka_unit_test(other_parameters_and_narrowphases_repeat_exactly),
        cmocka_unit_test(a_long_run_of_changing_contacts_repeats_exactly),
        cmocka_unit_test(the_hash_sees_the_last_bit_of_every_pose_and_velocity),
        cmocka_unit_test(the_start_of_gjk_epa_from_the_last_simplex_changes_no_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
