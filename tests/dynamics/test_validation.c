/* Plants a fault of each kind in a sound world, and sees the validators name it. */
#include "dynamics/host.h"
#include "dynamics/world_internal.h"
#include "graph/layout.h"
#include "simulation.h"

enum { LANES = 4, PLANK = 1, SETTLING_STEPS = 20 };

typedef struct specimen {
    simulation run;
    clab_pairs *pairs;
    clab_layout layout;
    clab_group *group; /* the only one */
    clab_schedule *contacts;
} specimen;

typedef struct fault {
    void (*plant)(specimen *self);
    const char *words;
} fault;

/* It has ghosts, several stages, and more contacts on the plank than there are colours. */
static void build_plank_and_pyramid(scene_builder *builder) {
    add_loaded_plank(builder, CLAB_COLORS + 2);
    builder_add_pyramid(builder, 5, (clab_vec2){28, 0}, 1);
    builder_add_static(builder, 0, -2, clab_box(1, 1)); /* inside the ground */
}

static clab_graph graph_of(const specimen *self) {
    clab_world *world = self->run.world;
    return clab_stores_graph(&(clab_stores){.bodies = self->run.bodies,
                                            .pairs = self->pairs,
                                            .team = &world->team,
                                            .dynamic = world->bodies.dynamic,
                                            .dynamic_count = world->bodies.dynamic_count});
}

static clab_status validate(specimen *self, clab_error *error) {
    clab_world *world = self->run.world;
    const clab_graph graph = graph_of(self);
    CLAB_TRY(clab_validate_cache(&world->validator, self->pairs, world->scene,
                                 &world->broadphase.proxies, error));
    CLAB_TRY(clab_validate_colors(&world->validator, self->pairs, self->run.bodies, error));
    return clab_validate_layout(&self->layout, &graph, error);
}

static void open_specimen(specimen *self) {
    *self = (specimen){.run = start((setup){.build = build_plank_and_pyramid}),
                       .layout = {.lanes = LANES, .whole = true}};
    advance(&self->run, SETTLING_STEPS);
    self->pairs = &self->run.world->pairs;
    const clab_graph graph = graph_of(self);
    assert_ok(clab_layout_update(&self->layout, &graph, &error));
    self->group = self->layout.groups;
    self->contacts = &self->group->sets[CLAB_CONTACT_SET];
    assert_ok(validate(self, &error));
}

static void close_specimen(specimen *self) {
    clab_layout_destroy(&self->layout);
    finish(&self->run);
}

static void assert_each_is_named(const fault *faults, size_t count) {
    for (size_t i = 0; i < count; i++) {
        specimen self;
        open_specimen(&self);
        faults[i].plant(&self);
        assert_refused(validate(&self, &error), CLAB_INCONSISTENT, faults[i].words);
        close_specimen(&self);
    }
}

/* The plank has a contact of every colour, and some that overflow. */
static int32_t slot_on_plank(const specimen *self, int color) {
    for (size_t slot = CLAB_FIRST_SLOT; slot < self->pairs->slots.count; slot++) {
        const clab_pair *pair = &self->pairs->slots.pairs[slot];
        if (pair->color == color && (pair->body_a == PLANK || pair->body_b == PLANK))
            return (int32_t)slot;
    }
    fail_msg("the plank has no contact of colour %d", color);
    return 0;
}

static clab_pair *pair_on_plank(const specimen *self, int color) {
    return &self->pairs->slots.pairs[slot_on_plank(self, color)];
}

static int32_t add_pair(const specimen *self, int32_t a, int32_t b) {
    int32_t slot = 0;
    assert_ok(clab_pairs_add(self->pairs, self->run.world->scene, a, b, &slot, &error));
    return slot;
}

static int32_t last_shape(const specimen *self) {
    return (int32_t)clab_scene_shape_count(self->run.world->scene) - 1;
}

static void drop_a_pair(specimen *self) {
    assert_ok(clab_pairs_remove(self->pairs, slot_on_plank(self, 0), &error));
}

static void add_a_distant_pair(specimen *self) {
    add_pair(self, PLANK, last_shape(self) - 1);
}

static void add_a_static_pair(specimen *self) {
    add_pair(self, 0, last_shape(self));
}

static void add_a_pair_again(specimen *self) {
    add_pair(self, PLANK, 0);
}

static void miscount_pairs(specimen *self) {
    self->pairs->count++;
}

static void free_a_slot_in_use(specimen *self) {
    assert_ok(clab_list_push(&self->pairs->vacant[CLAB_BOX_BOX], slot_on_plank(self, 0), &error));
}

static void leak_a_slot(specimen *self) {
    drop_a_pair(self);
    self->pairs->vacant[CLAB_BOX_BOX].count--;
}

static void fill_the_blank_slot(specimen *self) {
    self->pairs->slots.pairs[CLAB_BLANK_SLOT] = *pair_on_plank(self, 0);
}

static void name_no_shape(specimen *self) {
    pair_on_plank(self, 0)->shape_a = -1;
}

static void name_another_body(specimen *self) {
    pair_on_plank(self, 0)->body_b++;
}

static void mislabel_a_batch(specimen *self) {
    self->pairs->slots.kinds[CLAB_FIRST_SLOT / CLAB_BATCH] = CLAB_BOX_CIRCLE;
}

TEST(each_fault_of_the_cache_is_named) {
    static const fault faults[] = {
        {drop_a_pair, "the cache lacks shapes"},
        {add_a_distant_pair, "whose boxes are apart"},
        {add_a_static_pair, "which cannot collide"},
        {add_a_pair_again, "shapes 0 and 1 twice"},
        {miscount_pairs, "the cache counts"},
        {free_a_slot_in_use, "is no vacant slot"},
        {leak_a_slot, "listed as free 0 times"},
        {fill_the_blank_slot, "in the blank batch"},
        {name_no_shape, "a shape or a colour out of range"},
        {name_another_body, "other bodies than its shapes"},
        {mislabel_a_batch, "not of its batch's kind"},
    };
    assert_each_is_named(faults, CLAB_COUNT_OF(faults));
}

static void repeat_a_color(specimen *self) {
    pair_on_plank(self, CLAB_OVERFLOW)->color = 3;
}

static void clear_a_mask_bit(specimen *self) {
    self->pairs->taken_colors[PLANK] &= ~1U;
}

static void color_the_ground(specimen *self) {
    self->pairs->taken_colors[0] = 1;
}

static void take_a_color_away(specimen *self) {
    clab_pairs_part(self->pairs, slot_on_plank(self, 0));
}

static void take_the_points_away(specimen *self) {
    pair_on_plank(self, 0)->features = CLAB_NO_FEATURES;
}

TEST(each_fault_of_the_colours_is_named) {
    static const fault faults[] = {
        {repeat_a_color, "two contacts of colour 3 share body 1"},
        {clear_a_mask_bit, "mask of body 1 is 0xfffffe, and its contacts have 0xffffff"},
        {color_the_ground, "mask of body 0 is 0x1"},
        {take_a_color_away, "points but no colour"},
        {take_the_points_away, "a colour but no points"},
    };
    assert_each_is_named(faults, CLAB_COUNT_OF(faults));
}

static int32_t *run_of(const specimen *self, int32_t block, int run) {
    return self->contacts->blocks + ((size_t)block * CLAB_BLOCK_RUNS + (size_t)run) * LANES;
}

static void drop_the_last_block(specimen *self) {
    self->contacts->block_count--;
    self->contacts->edge_count--;
}

static void repeat_a_lane(specimen *self) {
    for (int run = 0; run < CLAB_BLOCK_RUNS; run++)
        run_of(self, 0, run)[1] = run_of(self, 0, run)[0];
}

static void keep_a_contact_that_ended(specimen *self) {
    take_the_points_away(self);
    take_a_color_away(self);
}

static void merge_all_stages(specimen *self) {
    self->contacts->stage_starts[1] = self->contacts->stage_starts[self->contacts->stage_count];
    self->contacts->stage_count = 1;
}

/* The last two blocks are serial, and both on the plank. */
static void merge_two_blocks(specimen *self) {
    const int32_t last = --self->contacts->block_count;
    for (int run = 0; run < CLAB_BLOCK_RUNS; run++)
        run_of(self, last - 1, run)[1] = run_of(self, last, run)[0];
}

static void stretch_a_stage_past_the_end(specimen *self) {
    self->contacts->stage_starts[self->contacts->stage_count] = self->contacts->block_count + 1;
}

static void name_no_slot(specimen *self) {
    *run_of(self, 0, CLAB_BLOCK_SLOTS) = (int32_t)self->pairs->slots.count;
}

static void name_no_body(specimen *self) {
    const int32_t locals = 1 + self->group->member_count + self->group->ghost_count;
    *run_of(self, 0, CLAB_BLOCK_BODIES_B) = CLAB_BODY_ROW * locals;
}

static void name_the_wrong_body(specimen *self) {
    *run_of(self, 0, CLAB_BLOCK_BODIES_A) = *run_of(self, 0, CLAB_BLOCK_BODIES_B);
}

/* Every ghost is of the ground, which as the larger shape is body a. */
static void share_a_ghost(specimen *self) {
    const int32_t first_ghost = CLAB_BODY_ROW * (1 + self->group->member_count);
    for (int32_t i = 0; i < self->contacts->block_count * LANES; i++) {
        int32_t *row = run_of(self, i / LANES, CLAB_BLOCK_BODIES_A) + i % LANES;
        *row = *row > first_ghost ? first_ghost : *row;
    }
}

static void drop_a_member(specimen *self) {
    self->group->member_count--;
}

static void make_the_ground_a_member(specimen *self) {
    self->layout.islands.members[0] = 0;
}

static void miscount_contacts(specimen *self) {
    self->contacts->edge_count++;
}

TEST(each_fault_of_the_layout_is_named) {
    static const fault faults[] = {
        {drop_the_last_block, "is in no lane"},
        {repeat_a_lane, "is in two lanes"},
        {keep_a_contact_that_ended, "which does not act"},
        {merge_all_stages, "two lanes of one stage share body"},
        {merge_two_blocks, "should be padding"},
        {stretch_a_stage_past_the_end, "the stages of group 0"},
        {name_no_slot, "a slot out of range"},
        {name_no_body, "a body out of range"},
        {name_the_wrong_body, "where its edge has body"},
        {share_a_ghost, "two lanes share ghost 0"},
        {drop_a_member, "a member of a group 0 times"},
        {make_the_ground_a_member, "is no dynamic body"},
        {miscount_contacts, "edges, and its lanes hold"},
    };
    assert_each_is_named(faults, CLAB_COUNT_OF(faults));
}

/* The world has come to rest, so the next step reuses this layout. */
static void miscount_the_solvers_contacts(specimen *self) {
    clab_host *host = self->run.world->solver_state;
    host->layout.groups[0].sets[CLAB_CONTACT_SET].edge_count++;
}

TEST(a_step_fails_on_a_fault_exactly_in_a_checking_build) {
    static const fault faults[] = {{miscount_pairs, "the cache counts"},
                                   {clear_a_mask_bit, "the colour mask"},
                                   {miscount_the_solvers_contacts, "group 0 counts"}};
    for (size_t i = 0; i < CLAB_COUNT_OF(faults); i++) {
        specimen self;
        open_specimen(&self);
        faults[i].plant(&self);
        if (CLAB_VALIDATE)
            assert_refused(clab_world_step(self.run.world, DT, &error), CLAB_INCONSISTENT,
                           faults[i].words);
        else
            advance(&self.run, 1);
        close_specimen(&self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_of_the_cache_is_named),
        cmocka_unit_test(each_fault_of_the_colours_is_named),
        cmocka_unit_test(each_fault_of_the_layout_is_named),
        cmocka_unit_test(a_step_fails_on_a_fault_exactly_in_a_checking_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
