/* Users compare state hashes across releases, so those of si and pgs never change. These are from
 * 0.1.0: `contactlab run SCENE --solver S --narrowphase N --precision P --steps 150 --json`.
 * If one differs, mend the code and leave the table. */
#include "simulation.h"

#include <inttypes.h>

enum { STEPS = 150 };

typedef struct pin {
    const char *scene, *solver, *narrowphase;
    uint64_t f32, f64;
} pin;

/* The tumbler's drum is a kinematic body of four shapes. */
static const pin PINS[] = {
    {"stack:8", "si", "sat", 0xb202d74a68f26c8d, 0xff2972f3f849d537},
    {"stack:8", "si", "gjk-epa", 0xec074fa92d7916e1, 0xff2972f3f849d537},
    {"pyramid:8", "si", "sat", 0xa93f3ff2558740fc, 0x16f5e3cf390dc744},
    {"pyramid:8", "si", "gjk-epa", 0x2660a1fb12019793, 0x16f5e3cf390dc744},
    {"pile:60", "si", "sat", 0xbd8a916ac5802d50, 0x94219f63e22979db},
    {"pile:60", "si", "gjk-epa", 0xf3d69b19f594155a, 0x1e29697a9425d271},
    {"tumbler:7", "si", "sat", 0x79d32bd8d07a739f, 0xcad06a78fd090dae},
    {"tumbler:7", "si", "gjk-epa", 0x51d744584f336894, 0xcad06a78fd090dae},
    {"arch", "si", "gjk-epa", 0xbe20a69e1aa1a417, 0x3811c04a4bda46b8},
    {"pile:60", "si:margin=0.02", "sat", 0xd83ee734665d4f3f, 0x4b143af28853a9de},
    {"pile:60", "si:keep=0.02", "sat", 0x86ecce6b7919205c, 0x62273aa27b2a95df},
    {"pile:60", "si:order=sequential", "sat", 0xd2984252fa218b5f, 0x78c1b86dac184aa0},
    {"pile:60", "si:order=shuffled", "sat", 0x2e8768bd62c28282, 0x168a317c2c24bccb},
    {"pile:60", "si:warm_start=false", "sat", 0x972fd6fe564fb966, 0x23918d691503cb1f},
    {"pile:60", "si:friction=split", "sat", 0x063bb7e7ebd86860, 0xc1b6dc11e5a7dbc1},
    {"stack:8", "pgs", "sat", 0x72a20caf4a10b5c5, 0x7937c499d7396eca},
    {"stack:8", "pgs", "gjk-epa", 0x873d5f10987c4c2e, 0x7937c499d7396eca},
    {"pyramid:8", "pgs", "sat", 0x3384ba91423061a3, 0x85cdb026c9f831b4},
    {"pyramid:8", "pgs", "gjk-epa", 0x941bd842eaa7e0f2, 0x85cdb026c9f831b4},
    {"pile:60", "pgs", "sat", 0x345e4ba241559b76, 0x602a89b6a6269827},
    {"pile:60", "pgs", "gjk-epa", 0xe4e9265eec0ae2f2, 0xee72e7b0633a48b6},
    {"tumbler:7", "pgs", "sat", 0x4c37f6aa7a02a713, 0x9bdf742ad4ba6f0c},
    {"tumbler:7", "pgs", "gjk-epa", 0x5b2f1e7c2f83f554, 0x9bdf742ad4ba6f0c},
    {"pile:60", "pgs:margin=0.02", "sat", 0xfd30c727be10616d, 0xe889cd49d6a2ca32},
    {"pile:60", "pgs:keep=0.02", "sat", 0x1f135f93dda12093, 0x7bf084ddae93e520},
    {"pile:60", "pgs:order=sequential", "sat", 0x9eb0830628540ee3, 0x92a9c63d42b5d730},
    {"pile:60", "pgs:order=shuffled", "sat", 0x6f072b98f1ac7215, 0x5b179342e494dc1e},
    {"pile:60", "pgs:warm_start=false", "sat", 0x1b8fbeab6403957a, 0xcc2f33781f44d16b},
    {"pile:60", "pgs:omega=1.3", "sat", 0x033be14c109a1658, 0xd7c18e13f9a96a86},
    {"tumbler:7", "si:keep=0.02", "gjk-epa", 0x0480964a75b4d6a5, 0xe68b07de77f9eb93},
    {"tumbler:7", "pgs:margin=0.02", "gjk-epa", 0xe297df7663fabba1, 0x22ad4c059472513e},
};

static bool holds(const clab_registry *registry, const pin *row, clab_precision precision) {
    setup wanted = {.scene = row->scene, .solver = row->solver, .precision = precision};
    assert_ok(
        clab_registry_find_narrowphase(registry, row->narrowphase, &wanted.narrowphase, &error));
    const uint64_t pinned = precision == CLAB_F32 ? row->f32 : row->f64;
    const uint64_t hash = hash_after(wanted, STEPS);
    if (hash != pinned)
        print_error("%s with %s and %s in f%d gives %016" PRIx64 ", not %016" PRIx64 "\n",
                    row->scene, row->solver, row->narrowphase, precision == CLAB_F32 ? 32 : 64,
                    hash, pinned);
    return hash == pinned;
}

TEST(si_and_pgs_give_the_hashes_of_the_first_release) {
    clab_registry *registry = NULL;
    assert_ok(clab_registry_create(&registry, &error));
    int changed = 0;
    for (size_t i = 0; i < CLAB_COUNT_OF(PINS); i++)
        changed += !holds(registry, &PINS[i], CLAB_F32) + !holds(registry, &PINS[i], CLAB_F64);
    clab_registry_destroy(registry);
    assert_int_equal(changed, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(si_and_pgs_give_the_hashes_of_the_first_release),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
