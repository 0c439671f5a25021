/* What the Python module calls. Everything passes as pointers, numbers
 * and JSON, so that Python repeats no struct. Vectors are those of FCLIB's form. */
#include "base/fields.h"
#include "cases/cases.h"
#include "common/memory.h"
#include "formats/problem_file.h"
#include "instrumentation.h"
#include "report/report.h"
#include "results/convergence.h"
#include "run/frozen.h"
#include "run/record.h"

#include <stdlib.h>
#include <string.h>

#define EXPORT(declaration)                                                                        \
    CLAB_API declaration;                                                                          \
    declaration

static _Thread_local clab_error last_error;

EXPORT(const char *native_message(void)) {
    return last_error.message;
}

EXPORT(void native_free(void *text)) {
    free(text);
}

static clab_status hand_over(json_t *document, char **text) {
    *text = json_dumps(document, JSON_COMPACT);
    json_decref(document);
    return *text ? CLAB_OK : CLAB_FAIL(&last_error, CLAB_NO_MEMORY, "out of memory");
}

/* Problems. */

EXPORT(clab_status native_load(const char *path, clab_problem **problem)) {
    return problem_file_read(path, problem, &last_error);
}

/* The problem files of a folder, as a list. */
EXPORT(clab_status native_list(const char *path, char **text)) {
    arena memory = {0};
    list files = {.memory = &memory};
    json_t *names = json_array();
    const clab_status status = problem_folder_list(path, &files, &last_error);
    FOR_EACH(const char, file, files)
        json_array_append_new(names, json_string(plain_line(file).text));
    arena_release(&memory);
    if (status == CLAB_OK)
        return hand_over(names, text);
    json_decref(names);
    return status;
}

EXPORT(clab_status native_define(int dimension, size_t points, size_t equalities, int from_masses,
                                 const size_t *first_block, const int32_t *columns,
                                 const double *blocks, const double *q, const double *friction,
                                 clab_problem **problem)) {
    const clab_matrix matrix = {points, first_block, columns, blocks};
    const clab_problem_def given = {sizeof given, dimension, &matrix,    equalities, q,
                                    friction,     NULL,      from_masses};
    return clab_problem_define(&given, problem, &last_error);
}

/* The dimension, the contacts, the equalities, and the length of the library's own vectors. */
EXPORT(void native_sizes(const clab_problem *problem, size_t *sizes)) {
    const clab_mixed_size size = clab_problem_mixed_size(problem);
    memcpy(sizes,
           (size_t[]){size.dimension, size.contacts, size.equalities, clab_vector_length(problem)},
           4 * sizeof *sizes);
}

EXPORT(void native_vectors(const clab_problem *problem, double *q, double *friction,
                           double *warm)) {
    clab_problem_mixed_vectors(problem, q, friction);
    clab_problem_mixed_impulses(problem, clab_problem_warm_impulses(problem), warm);
}

EXPORT(void native_own_impulses(const clab_problem *problem, const double *mixed, double *own)) {
    clab_problem_own_impulses(problem, mixed, own);
}

typedef struct rows {
    size_t *first_block;
    int32_t *columns;
    double *blocks;
} rows;

static clab_status copy_row(void *context, const clab_matrix_row *row, clab_error *error) {
    const rows *self = context;
    const size_t first = self->first_block[row->point], size = row->dimension * row->dimension;
    self->first_block[row->point + 1] = first + row->count;
    if (first + row->count > CLAB_MAX_BLOCKS)
        return CLAB_FAIL(error, CLAB_LIMIT, "W has more than %d blocks", CLAB_MAX_BLOCKS);
    if (self->columns) {
        memcpy(self->columns + first, row->columns, row->count * sizeof *row->columns);
        memcpy(self->blocks + size * first, row->blocks, size * row->count * sizeof *row->blocks);
    }
    return CLAB_OK;
}

/* Without `columns` it only counts. */
EXPORT(clab_status native_matrix(const clab_problem *problem, size_t *first_block, int32_t *columns,
                                 double *blocks)) {
    return clab_problem_visit_rows(problem, copy_row, &(rows){first_block, columns, blocks},
                                   &last_error);
}

EXPORT(clab_status native_errors(const clab_problem *problem, const double *own, double *errors)) {
    CLAB_TRY(clab_problem_residual(problem, own, &errors[0], &last_error));
    return clab_problem_fclib_error(problem, own, &errors[1], &last_error);
}

EXPORT(clab_status native_save(const clab_problem *problem, const char *path, const char *title,
                               const double *own)) {
    return problem_file_write(path, problem, title, own, &last_error);
}

/* Solving. */

typedef clab_status solve_function(void *state, clab_solve *solve, clab_error *error);

/* Shows an iterate of a solver in Python. */
EXPORT(int native_continue(clab_solve *solve, const double *mixed)) {
    clab_solve_pause(solve);
    clab_problem_own_impulses(clab_solve_problem(solve), mixed, clab_solve_impulses(solve));
    return clab_solve_continue(solve);
}

static clab_status read_order(const json_t *given, frozen_order *order) {
    *order = (frozen_order){CLAB_SOLVE_DEFAULTS, HISTORY_WHOLE,
                            (size_t)json_integer_value(json_object_get(given, "repeats"))};
    order->options.tolerance = field_number(given, "tolerance");
    order->options.seconds = field_number(given, "seconds");
    order->options.max_iterations = (int)field_number(given, "max_iterations");
    order->options.measure = (clab_measure)field_number(given, "measure");
    if (order->repeats > FROZEN_MOST_REPEATS)
        return CLAB_FAIL(&last_error, CLAB_INVALID, "repeats must be from 1 to %d",
                         FROZEN_MOST_REPEATS);
    return CLAB_OK;
}

static clab_status solve_with(const clab_problem *problem, const clab_solver_config *solver,
                              const frozen_order *order, double *impulses, char **text) {
    json_t *figures = NULL;
    const clab_status status =
        frozen_solve(problem, solver, order, impulses, &figures, &last_error);
    if (status != CLAB_UNSUPPORTED && status != CLAB_LIMIT)
        CLAB_TRY(status);
    json_t *document = json_pack("{so ss ss si}", "solver", record_solver(solver), "precision",
                                 "f64", "isa", clab_isa_name(clab_isa_best()), "threads", 1);
    frozen_describe_size(document, problem);
    frozen_describe_goal(document, &order->options);
    json_object_update_new(document,
                           figures ? figures : frozen_describe_refusal(last_error.message));
    clab_problem_mixed_impulses(problem, impulses, impulses);
    return hand_over(document, text);
}

/* By `function`, or without one by the solver of that spec. A refusal is a result. */
EXPORT(clab_status native_solve(const clab_problem *problem, const char *spec,
                                solve_function *function, const char *options, double *impulses,
                                char **text)) {
    const clab_solver own = {.interface_version = CLAB_INTERFACE_VERSION,
                             .size = sizeof own,
                             .name = "python",
                             .solve = function,
                             .capabilities = CLAB_TAKES_JOINTS | CLAB_TAKES_3D};
    clab_solver_config solver = {.name = own.name, .solver = &own};
    clab_registry *registry = NULL;
    frozen_order order;
    json_t *given = json_loads(options, 0, NULL);
    clab_status status = read_order(given, &order);
    json_decref(given);
    if (status == CLAB_OK && !function)
        status = clab_registry_create(&registry, &last_error);
    if (status == CLAB_OK && !function)
        status = clab_registry_find_solver(registry, spec, &solver, &last_error);
    if (status == CLAB_OK)
        status = solve_with(problem, &solver, &order, impulses, text);
    clab_registry_destroy(registry);
    return status;
}

EXPORT(clab_status native_condition(const clab_problem *problem, double *condition)) {
    return clab_problem_condition(problem, condition, &last_error);
}

static clab_status write_report(json_t *documents, report_folder *folder, results *set, view *out,
                                clab_registry *registry) {
    CLAB_TRY(report_folder_prepare(folder, &last_error));
    for (size_t i = 0; i < json_array_size(documents); i++) {
        CLAB_TRY(convergence_store(json_array_get(documents, i), out->stems, folder, &last_error));
        CLAB_TRY(convergence_add(set, json_array_get(documents, i), &last_error));
    }
    json_object_clear(out->stems);
    results_complete(set);
    out->plots = folder;
    const report_source source = report_prepare(REPORT_CONVERGENCE, set, registry);
    report_show(out, &source);
    return view_write_page(out, report_path(folder, "converge.html").text, "contactlab converge",
                           "", &last_error);
}

/* Writes what `converge --out` does, of a list of its documents. */
EXPORT(clab_status native_report(const char *text, const char *path)) {
    clab_registry *registry = NULL;
    CLAB_TRY(clab_registry_create(&registry, &last_error));
    json_t *documents = json_loads(text, 0, NULL);
    report_folder folder = {.path = path};
    results set;
    view out;
    results_start(&set);
    view_open(&out);
    clab_status status = documents
                             ? write_report(documents, &folder, &set, &out, registry)
                             : CLAB_FAIL(&last_error, CLAB_INVALID, "a name is not valid text");
    if (status == CLAB_OK && folder.gnuplot_missing)
        status = CLAB_FAIL(&last_error, CLAB_IO,
                           "gnuplot was not found, so '%s' has the data but no pictures", path);
    folder_leave();
    view_close(&out);
    results_close(&set);
    json_decref(documents);
    clab_registry_destroy(registry);
    return status;
}

/* Worlds. */

typedef struct native_world {
    clab_registry *registry;
    scenario scene;
    clab_world *world;
} native_world;

EXPORT(void native_world_destroy(native_world *self)) {
    clab_world_destroy(self->world);
    scenario_close(&self->scene);
    clab_registry_destroy(self->registry);
    clab_free(self);
}

static clab_status open_world(native_world *self, const char *scene, const char *spec,
                              const char *narrowphase, clab_world_options options) {
    clab_solver_config solver;
    CLAB_TRY(clab_registry_create(&self->registry, &last_error));
    CLAB_TRY(clab_registry_find_solver(self->registry, spec, &solver, &last_error));
    CLAB_TRY(clab_registry_find_narrowphase(self->registry, narrowphase, &options.narrowphase,
                                            &last_error));
    CLAB_TRY(any_scene_open("", scene, options.seed, &self->scene, &last_error));
    return clab_world_create(self->scene.scene, &solver, &options, &self->world, &last_error);
}

EXPORT(clab_status native_world_create(const char *scene, const char *spec, const char *narrowphase,
                                       int precision, int threads, size_t seed,
                                       native_world **made)) {
    native_world *self = NULL;
    CLAB_TRY(CLAB_ALLOCATE(self, 1, &last_error));
    const clab_world_options options = {
        sizeof options, {threads, (clab_precision)precision, CLAB_ISA_AUTO}, seed, NULL};
    const clab_status status = open_world(self, scene, spec, narrowphase, options);
    if (status == CLAB_OK)
        *made = self;
    else
        native_world_destroy(self);
    return status;
}

/* With `problem`, it freezes the step. */
EXPORT(clab_status native_world_step(native_world *self, double dt, int push_out,
                                     clab_problem **problem)) {
    CLAB_TRY(scenario_apply_loads(&self->scene, self->world, dt, &last_error));
    return problem ? clab_world_freeze(self->world, dt, push_out, problem, &last_error)
                   : clab_world_step(self->world, dt, &last_error);
}

/* x, y, the angle and their rates. They stay where they are for as long as the world lives. */
EXPORT(size_t native_world_bodies(const native_world *self, const double **arrays)) {
    const clab_bodies *b = clab_world_bodies(self->world);
    const double *const all[] = {b->x, b->y, b->angle, b->vx, b->vy, b->omega};
    memcpy((void *)arrays, (const void *)all, sizeof all);
    return b->count;
}

EXPORT(uint64_t native_world_hash(const native_world *self)) {
    return clab_world_hash(self->world);
}

EXPORT(void native_problem_destroy(clab_problem *problem)) {
    clab_problem_destroy(problem);
}
