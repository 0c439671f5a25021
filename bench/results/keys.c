#include "results/keys.h"

#include "base/fields.h"
#include "common/memory.h"
#include "common/random.h"

typedef enum key_type { TEXT, WHOLE, REAL } key_type;

#define KEY(member, type, words)                                                                   \
    { #member, offsetof(run_keys, member), type, words }

/* In the order of their bits. A word that ends with a space comes before the value. */
static const struct key {
    const char *name;
    size_t offset;
    key_type type;
    const char *word;
} KEYS[] = {KEY(kind, TEXT, ""),
            KEY(scene, TEXT, ""),
            KEY(scene_family, TEXT, ""),
            KEY(problem, TEXT, ""),
            KEY(others, TEXT, ""),
            KEY(label, TEXT, ""),
            KEY(family, TEXT, ""),
            KEY(budget, TEXT, "budget "),
            KEY(narrowphase, TEXT, ""),
            KEY(precision, TEXT, ""),
            KEY(threads, WHOLE, "thread"),
            KEY(steps, WHOLE, "step"),
            KEY(dt, REAL, "dt "),
            KEY(tolerance, REAL, "tolerance "),
            KEY(max_iterations, WHOLE, "iteration"),
            KEY(seed, WHOLE, "seed "),
            KEY(repeat, WHOLE, "repeat "),
            KEY(machine, WHOLE, "machine "),
            KEY(figure, TEXT, "")};

_Static_assert(1 << CLAB_COUNT_OF(KEYS) == KEY_END, "each key needs a row");

static const struct key *row_of(key_set key) {
    return &KEYS[__builtin_ctz(key)];
}

run_keys keys_blank(void) {
    return (run_keys){"", "",  "",  "",  "",  "",  "",  "",  "",  "",
                      "", NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, 0};
}

static bool applies(const void *row, const struct key *key) {
    return key->type == TEXT ? list_text(row, key->offset)[0] != '\0'
                             : !isnan(list_number(row, key->offset));
}

static uint64_t hash_keys(const void *row, size_t keys) {
    uint64_t hash = 0;
    FOR_EACH_KEY(key, keys)
        hash = clab_hash_word(hash, (row_of(key)->type == TEXT ? list_hash_text : list_hash_number)(
                                        row, row_of(key)->offset));
    return hash;
}

list keys_group(list rows, key_set keys) {
    return list_group(rows, hash_keys, keys);
}

static bool varies(list rows, key_set key) {
    const void *first = NULL;
    FOR_EACH(const void, row, rows) {
        if (!applies(row, row_of(key)))
            continue;
        first = first ? first : row;
        if (hash_keys(row, key) != hash_keys(first, key))
            return true;
    }
    return false;
}

key_set keys_varied(list rows, key_set keys) {
    key_set varied = 0;
    FOR_EACH_KEY(key, keys)
        varied |= varies(rows, key) ? key : 0;
    return varied;
}

const char *key_name(key_set key) {
    return row_of(key)->name;
}

plain_text key_value(const run_keys *row, key_set key) {
    const struct key *at = row_of(key);
    if (!applies(row, at))
        return plain_line("");
    return at->type == TEXT ? plain_line(list_text(row, at->offset))
                            : wording_exact(list_number(row, at->offset));
}

static plain_text key_words(const run_keys *row, key_set key) {
    const char *word = row_of(key)->word;
    const plain_text value = key_value(row, key);
    if (!value.text[0] || !word[0])
        return value;
    if (strchr(word, ' '))
        return plain_format("%s%s%s", word, value.text, key == KEY_DT ? " s" : "");
    return plain_format("%s %s%s", value.text, word, same_text(value.text, "1") ? "" : "s");
}

plain_text keys_words(const run_keys *row, key_set keys) {
    plain_text words = {""};
    FOR_EACH_KEY(key, keys)
        words = wording_join(words.text, key_words(row, key).text);
    return words;
}

json_t *keys_describe(const run_keys *row, key_set keys) {
    json_t *described = json_object();
    FOR_EACH_KEY(key, keys) {
        const struct key *at = row_of(key);
        json_object_set_new(described, at->name,
                            at->type == TEXT
                                ? field_from_text(list_text(row, at->offset))
                                : (at->type == WHOLE ? field_from_whole : field_from_number)(
                                      list_number(row, at->offset)));
    }
    return described;
}

bool keys_of_engine(const void *row) {
    return !((const run_keys *)row)->narrowphase[0];
}

bool keys_have_budget(const void *row) {
    return ((const run_keys *)row)->budget[0];
}
