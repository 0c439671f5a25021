/* Runs each target on its seeds and on what the fuzzer once found. */
#include "base/plain_text.h"
#include "targets.h"
#include "testing.h"

#include <glob.h>

enum { LARGEST_INPUT = 1 << 16 };

static void check_input(const fuzz_target *target, const char *path) {
    static char bytes[LARGEST_INPUT];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    assert_true(feof(file));
    fclose(file);
    clab_error error;
    const bool refused = fuzz_run(target, bytes, size, &error) != CLAB_OK;
    if (refused != (strstr(strrchr(path, '/'), "/refused-") != NULL))
        fail_msg("%s: %s", path, refused ? error.message : "it was accepted");
}

TEST(each_input_is_accepted_unless_its_name_says_refused) {
    for (size_t i = 0; fuzz_target_at(i); i++) {
        const fuzz_target *target = fuzz_target_at(i);
        glob_t found;
        assert_int_equal(glob(plain_format(INPUTS "/%s/*", target->name).text, 0, NULL, &found), 0);
        for (size_t k = 0; k < found.gl_pathc; k++)
            check_input(target, found.gl_pathv[k]);
        globfree(&found);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_input_is_accepted_unless_its_name_says_refused)};
    fuzz_start();
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    fuzz_finish();
    return failures;
}
