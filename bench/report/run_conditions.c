#include "report/run_conditions.h"

#include "base/fields.h"

plain_text conditions_append(const char *text, const json_t *record, const char *key) {
    const char *field = field_text(record, key);
    return plain_format("%s%s%s", text, field[0] ? ", " : "", field);
}

const json_t *conditions_typical(const json_t *records) {
    for (size_t i = 0; i < json_array_size(records); i++)
        if (field_text(json_array_get(records, i), "isa")[0])
            return json_array_get(records, i);
    return json_array_get(records, 0);
}

plain_text conditions_threads(const json_t *record) {
    const double threads = field_number(record, "threads");
    return plain_format("%.0f %s", threads, threads == 1 ? "thread" : "threads");
}

static bool differs(const json_t *record, const json_t *typical, const char *key) {
    return !json_equal(json_object_get(record, key), json_object_get(typical, key));
}

plain_text conditions_label(const json_t *record, const json_t *typical) {
    plain_text label = plain_format("%s", field_text(record, "label"));
    if (differs(record, typical, "precision"))
        label = conditions_append(label.text, record, "precision");
    if (differs(record, typical, "threads"))
        label = plain_format("%s, %s", label.text, conditions_threads(record).text);
    return label;
}
