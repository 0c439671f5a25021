#include "simulation.h"

#include <omp.h>
#include <stdlib.h>

static scenario open_scene(const setup *wanted) {
    scenario opened = {0};
    if (wanted->build) {
        clab_error failure = {CLAB_OK, ""};
        scene_builder builder = builder_start(&opened, wanted->shift, 1, &failure);
        wanted->build(&builder);
        assert_string_equal(failure.message, "");
    } else {
        assert_ok(scenario_open(wanted->scene, wanted->nudged ? 2 : 1, &opened, &error));
    }
    if (wanted->gravity != 0)
        assert_ok(clab_scene_set_gravity(opened.scene, (clab_vec2){0, -wanted->gravity}, &error));
    return opened;
}

simulation start(setup wanted) {
    omp_set_num_threads(CLAB_MAX_THREADS); /* so that all run, even on fewer processors */
    simulation self = {.opened = open_scene(&wanted)};
    assert_ok(clab_registry_create(&self.registry, &error));
    if (wanted.plug_in)
        assert_ok(clab_registry_add_solver(self.registry, wanted.plug_in, &error));
    const char *fallback = wanted.plug_in ? wanted.plug_in->name : "si";
    const clab_solver_config solver = config_of(&self, wanted.solver ? wanted.solver : fallback);
    const clab_world_options options = {
        sizeof options,
        {wanted.threads ? wanted.threads : 1, wanted.precision, wanted.isa},
        wanted.seed ? wanted.seed : 1,
        wanted.narrowphase};
    assert_ok(clab_world_create(self.opened.scene, &solver, &options, &self.world, &error));
    self.bodies = clab_world_bodies(self.world);
    return self;
}

void advance(const simulation *self, int steps) {
    for (int i = 0; i < steps; i++)
        assert_ok(clab_world_step(self->world, DT, &error));
}

void finish(simulation *self) {
    clab_world_destroy(self->world);
    clab_registry_destroy(self->registry);
    scenario_close(&self->opened);
}

uint64_t hash_after(setup wanted, int steps) {
    simulation run = start(wanted);
    advance(&run, steps);
    const uint64_t hash = clab_world_hash(run.world);
    finish(&run);
    return hash;
}

double drift_after(setup wanted, int steps) {
    simulation first = start(wanted);
    simulation last = start(wanted);
    advance(&last, steps);
    double drift = 0;
    for (size_t i = 0; i < first.bodies->count; i++)
        drift = fmax(drift, hypot(last.bodies->x[i] - first.bodies->x[i],
                                  last.bodies->y[i] - first.bodies->y[i]));
    finish(&first);
    finish(&last);
    return drift;
}

const clab_contacts *contacts_of(const simulation *self) {
    const clab_contacts *contacts = NULL;
    assert_ok(clab_world_contacts(self->world, &contacts, &error));
    return contacts;
}

clab_solver_config config_of(const simulation *self, const char *spec) {
    clab_solver_config config;
    assert_ok(clab_registry_find_solver(self->registry, spec, &config, &error));
    return config;
}

clab_problem *freeze(const simulation *self, bool push_out) {
    clab_problem *problem = NULL;
    assert_ok(clab_world_freeze(self->world, DT, push_out, &problem, &error));
    return problem;
}

snapshot save(const simulation *self) {
    const size_t size = clab_world_save_size(self->world);
    const snapshot saved = {malloc(size), size};
    assert_ok(clab_world_save(self->world, saved.bytes, size, &error));
    return saved;
}

void restore(const simulation *self, snapshot saved) {
    assert_ok(clab_world_restore(self->world, saved.bytes, saved.size, &error));
}

const char *solver_name_at(size_t index) {
    clab_registry *registry = NULL;
    assert_ok(clab_registry_create(&registry, &error));
    const clab_solver *solver = clab_registry_solver(registry, index);
    const char *name = solver ? solver->name : NULL;
    clab_registry_destroy(registry);
    return name;
}

static void add_oddity(scene_builder *builder, int index, clab_vec2 place) {
    static const clab_vec2 pentagon[] = {
        {0, -0.4}, {0.4, -0.1}, {0.3, 0.3}, {-0.2, 0.4}, {-0.4, 0}};
    clab_shape_def shapes[] = {clab_box(0.8, 0.3), clab_circle(0.3), clab_polygon(pentagon, 5),
                               clab_circle(0.35)};
    shapes[1].offset = (clab_vec2){0.1, 0.15};
    clab_shape_def *first = &shapes[index % 4];
    first->density = 1 + index % 3;
    first->restitution = index % 5 == 0 ? 0.5 : 0;
    const clab_body_def body = {.position = place, .angle = index, .velocity = {0, -1}};
    builder_add_compound(builder, body, first, index % 8 == 0 ? 2 : 1);
}

void build_medley(scene_builder *builder) {
    enum { COLUMNS = 9, ROWS = 4 };
    const clab_body_def bar = {.type = CLAB_BODY_KINEMATIC, .angular_velocity = 0.2};
    builder_add_ground(builder, 100);
    builder_add(builder, bar, clab_box(4, 0.2));
    for (int row = 0; row < ROWS; row++)
        for (int i = 0; i < COLUMNS; i++)
            add_oddity(builder, row * COLUMNS + i, (clab_vec2){0.8 * i - 3, 0.6 + 0.8 * row});
}

void add_loaded_plank(scene_builder *builder, int count) {
    builder_add_ground(builder, 2.0 * count + 20);
    builder_add_dynamic(builder, 0, 0.25, clab_box(1.5 * count, 0.5));
    for (int i = 0; i < count; i++)
        builder_add_dynamic(builder, 1.5 * (i - (count - 1) / 2.0), 1, clab_box(1, 1));
}
