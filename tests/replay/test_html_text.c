#include "formats/html.h"
#include "testing.h"

enum { ROOM = 256 };

static void assert_written_as(const char *text, const char *expected) {
    char written[ROOM] = "";
    FILE *stream = fmemopen(written, sizeof written, "w");
    html_write_text(stream, text);
    assert_int_equal(fclose(stream), 0);
    assert_string_equal(written, expected);
}

TEST(markup_is_escaped_and_other_text_kept) {
    assert_written_as("<b a=\"1\" c='2'>&lt;", "&lt;b a=&quot;1&quot; c=&#39;2&#39;&gt;&amp;lt;");
    assert_written_as("`é` 積み木 😀\n", "`é` 積み木 😀\n");
}

TEST(what_is_not_text_is_replaced) {
    assert_written_as("a\x1bz\x7f", "a z ");
    assert_written_as("\xff \xe7\xa9", "? ??");
    assert_written_as("\xc0\xbc", "??");           /* an overlong '<' */
    assert_written_as("\xed\xa0\x80", "???");      /* a surrogate */
    assert_written_as("\xf4\x90\x80\x80", "????"); /* past the last character */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(markup_is_escaped_and_other_text_kept),
        cmocka_unit_test(what_is_not_text_is_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
