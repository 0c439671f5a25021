#include "results/convergence.h"

#include "base/fields.h"
#include "formats/run_files.h"
#include "run/record.h"

/* As a study names it. */
static plain_text name_of(const json_t *document) {
    if (json_object_get(document, "file"))
        return plain_line(field_text(document, "file"));
    return plain_format("%s at %.0f", field_text(document, "scene"), field_number(document, "at"));
}

static clab_status add_solver(results *set, json_t *document, json_t *solver, clab_error *error) {
    json_t *record =
        json_pack("{ss ss so sO?}", "kind", "solve", "problem", name_of(document).text, "machine",
                  record_machine(), "failure", json_object_get(solver, "refusal"));
    json_object_update(record, document);
    json_object_update(record, solver);
    json_object_del(record, "scene");
    const clab_status status = results_add(set, record, "", error);
    json_decref(record);
    return status;
}

clab_status convergence_add(results *set, json_t *document, clab_error *error) {
    const json_t *solvers = json_object_get(document, "solvers");
    for (size_t i = 0; i < json_array_size(solvers); i++)
        CLAB_TRY(add_solver(set, document, json_array_get(solvers, i), error));
    return solvers ? CLAB_OK : add_solver(set, document, document, error);
}

static void write_csv(FILE *stream, const void *solvers) {
    fputs("solver,iteration,ms,residual,fclib_error\n", stream);
    for (size_t i = 0; i < json_array_size(solvers); i++) {
        const json_t *solver = json_array_get(solvers, i);
        const json_t *history = json_object_get(solver, "history");
        for (size_t k = 0; k < json_array_size(history); k++) {
            const json_t *iterate = json_array_get(history, k);
            plain_write_cell(stream, field_text(solver, "label"));
            fprintf(stream, ",%.0f", field_number(iterate, "iteration"));
            csv_append_numbers(stream,
                               (double[]){field_number(iterate, "ms"),
                                          field_number(iterate, "residual"),
                                          field_number(iterate, "fclib_error")},
                               3);
            fputc('\n', stream);
        }
    }
}

clab_status convergence_store(const json_t *document, json_t *stems, const report_folder *folder,
                              clab_error *error) {
    const plain_text stem =
        report_unique_stem(stems, report_scene_stem(name_of(document).text).text);
    CLAB_TRY(report_write(folder, plain_format("converge-%s.json", stem.text).text, report_json,
                          document, error));
    return report_write(folder, plain_format("converge-%s.csv", stem.text).text, write_csv,
                        json_object_get(document, "solvers"), error);
}
