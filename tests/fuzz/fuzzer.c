/* The entry points for libFuzzer. FUZZ_TARGET names the target. */
#include "common/memory.h"
#include "common/random.h"
#include "targets.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

static const fuzz_target *start_target(void) {
    const char *name = getenv("FUZZ_TARGET");
    size_t index = 0;
    while (name && fuzz_target_at(index) && strcmp(fuzz_target_at(index)->name, name) != 0)
        index++;
    REQUIRE(name && fuzz_target_at(index));
    fuzz_start();
    REQUIRE(atexit(fuzz_finish) == 0);
    return fuzz_target_at(index);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const fuzz_target *target;
    if (!target)
        target = start_target();
    clab_error error;
    (void)fuzz_run(target, bytes, size, &error);
    return 0;
}

/* clang-format off */
static const char *const EDGES[] = {
    "0", "1", "-1", "2", "0.5", "-0.0", "1e-9", "1e-30", "1e-45", "1e-160", "5e-324", "1e6", "1e9",
    "1e19", "3e38", "1e160", "1.7e308", "-1.7e308", "65535", "2147483647", "-2147483648",
    "4294967295", "9223372036854775807", "-9223372036854775808", "nan", "inf", "null", "true",
    "false", "\"\"", "[]", "{}", "[[0]]", "\"<'`%s\""};
/* clang-format on */

enum { LONGEST_WORD = 64, SMALL_NUMBERS = 300 };

typedef struct span {
    size_t begin, end;
} span;

static bool is_separator(uint8_t byte) {
    return strchr(" \n,:=[]{}", byte) != NULL;
}

/* The first word that starts after a random place, so that short words get their share. */
static span draw_word(const uint8_t *bytes, size_t size, clab_random *random) {
    size_t at = clab_random_below(random, (uint32_t)size);
    for (uint32_t skipped = clab_random_below(random, 4); skipped > 0; skipped--) {
        while (at < size && !is_separator(bytes[at]))
            at++;
        while (at < size && is_separator(bytes[at]))
            at++;
    }
    span word = {at, at};
    while (word.begin > 0 && !is_separator(bytes[word.begin - 1]))
        word.begin--;
    while (word.end < size && !is_separator(bytes[word.end]))
        word.end++;
    return word;
}

static void draw_replacement(const uint8_t *bytes, size_t size, clab_random *random,
                             char text[LONGEST_WORD]) {
    const uint32_t kind = clab_random_below(random, 4);
    const span other = draw_word(bytes, size, random);
    if (kind == 0)
        memcpy(text, bytes + other.begin, clab_min_size(other.end - other.begin, LONGEST_WORD - 1));
    else if (kind == 1)
        (void)snprintf(text, LONGEST_WORD, "%u",
                       clab_random_below(random, 1 + clab_random_below(random, SMALL_NUMBERS)));
    else
        (void)snprintf(text, LONGEST_WORD, "%s",
                       EDGES[clab_random_below(random, CLAB_COUNT_OF(EDGES))]);
}

/* Changes one letter or digit to another, or adds one. This reaches into packed texts. */
static size_t change_letter(uint8_t *bytes, size_t size, clab_random *random) {
    static const char LETTERS[] = "0123456789ABCZagz_.";
    const size_t at = clab_random_below(random, (uint32_t)size);
    const size_t added = clab_random_below(random, 2);
    if (at == size || !isalnum(bytes[at]))
        return size;
    memmove(bytes + at + added, bytes + at, size - at);
    bytes[at] = (uint8_t)LETTERS[clab_random_below(random, sizeof LETTERS - 1)];
    return size + added;
}

/* A change of any bytes mostly breaks the syntax, so most changes replace a word or a letter. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    clab_random random = {seed};
    const uint32_t kind = clab_random_below(&random, 4);
    if (kind == 0 || size + LONGEST_WORD > capacity)
        return LLVMFuzzerMutate(bytes, size, capacity);
    if (kind == 1)
        return change_letter(bytes, size, &random);
    char text[LONGEST_WORD] = "";
    draw_replacement(bytes, size, &random, text);
    const span word = draw_word(bytes, size, &random);
    const size_t length = strlen(text);
    memmove(bytes + word.begin + length, bytes + word.end, size - word.end);
    for (size_t i = 0; i < length; i++)
        bytes[word.begin + i] = (uint8_t)text[i];
    return size - (word.end - word.begin) + length;
}
