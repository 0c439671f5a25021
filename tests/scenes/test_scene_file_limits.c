#include "formats/yaml_file.h"
#include "opening.h"

static const char *file_repeating(const char *start, const char *piece, int times,
                                  const char *end) {
    FILE *file = rewrite_scratch();
    fputs(start, file);
    for (int i = 0; i < times; i++)
        fputs(piece, file);
    fputs(end, file);
    return close_scratch(file);
}

/* Each level is a list of `width` aliases of the level before. */
static const char *file_of_alias_levels(int levels, int width) {
    FILE *file = rewrite_scratch();
    fputs("- &a0 1\n", file);
    for (int level = 1; level <= levels; level++) {
        fprintf(file, "- &a%d [", level);
        for (int i = 0; i < width; i++)
            fprintf(file, "*a%d, ", level - 1);
        fputs("]\n", file);
    }
    return close_scratch(file);
}

TEST(aliases_may_not_grow_without_bound) {
    assert_spec_refused(file_of_alias_levels(20, 10), CLAB_LIMIT, ":8: aliases expand past");
}

TEST(nesting_is_bounded_also_through_aliases) {
    assert_spec_refused(file_repeating("", "[", 100000, ""), CLAB_LIMIT, "limit of 64 levels");
    assert_spec_refused(file_of_alias_levels(100, 1), CLAB_LIMIT, ":65: nesting is past");
}

TEST(an_oversized_file_is_refused_before_it_is_read) {
    assert_int_equal(truncate(file_of(""), YAML_MAX_FILE_MB * (off_t)1000000 + 1), 0);
    assert_spec_refused(scratch_path, CLAB_LIMIT, "limit of 2000 MB");
}

TEST(an_oversized_value_is_refused) {
    const char *path = file_repeating("format: ", "0000000000", YAML_MAX_TOKEN_MB * 101000, "1");
    assert_spec_refused(path, CLAB_LIMIT, ":1: a value or comment is past the limit");
}

TEST(a_polygon_has_at_most_sixteen_vertices) {
    const char *path = file_repeating("bodies: [{shapes: [{polygon: [", "[0, 0],", 18, "]}]}]");
    assert_spec_refused(path, CLAB_LIMIT, "limit of 16");
}

static clab_status count_item(void *count, const yaml_value *item, clab_error *error) {
    *(size_t *)count += item->count;
    return yaml_expect((yaml_field){"an item", item}, YAML_LIST, error);
}

TEST(a_streamed_list_is_handed_over_and_not_kept) {
    size_t numbers = 0;
    const yaml_stream streams[] = {{"rows", count_item, &numbers}, {0}};
    const char *path = file_repeating("{rows: [&r [1], ", "[1, 2], *r, ", 1000, "], last: *r}");
    yaml_file file;
    assert_ok(yaml_file_read(path, streams, &file, &error));
    assert_int_equal(numbers, 3001);
    assert_int_equal(file.root->items[1]->count, 0);
    assert_string_equal(file.root->items[3]->items[0]->text, "1");
    yaml_file_close(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(aliases_may_not_grow_without_bound),
        cmocka_unit_test(nesting_is_bounded_also_through_aliases),
        cmocka_unit_test(an_oversized_file_is_refused_before_it_is_read),
        cmocka_unit_test(an_oversized_value_is_refused),
        cmocka_unit_test(a_polygon_has_at_most_sixteen_vertices),
        cmocka_unit_test(a_streamed_list_is_handed_over_and_not_kept),
    };
    return cmocka_run_group_tests(tests, create_scratch, remove_scratch);
}
