#include "profile/profile_record.h"

#include "base/fields.h"
#include "base/phase_names.h"
#include "base/plain_text.h"
#include "base/units.h"
#include "run/record.h"

enum { PROFILE_FORMAT = 1 };

/* A share of the threads' time. Above it, the times say more of the machine than of the code. */
static const double MOSTLY_WAITING = 0.5;

/* These mean what they do in the record of a run, and are taken from one. */
static const char *const RUN_KEYS[] = {
    "version",  "scene",      "solver",     "narrowphase", "steps",   "dt",
    "threads",  "seed",       "precision",  "isa",         "machine", "bodies",
    "contacts", "state_hash", "scene_hash", "build",       "step_ms", "phase_ms"};

typedef struct source {
    const profile_request *request;
    const profile_totals *totals;
    double steps;
} source;

typedef struct figure {
    const char *key;
    double value; /* null unless finite */
} figure;

static json_t *add_figures(json_t *object, const figure *figures, size_t count) {
    for (size_t i = 0; i < count; i++)
        json_object_set_new(object, figures[i].key, field_from_number(figures[i].value));
    return object;
}

static double ms_per_step(const source *from, double seconds) {
    return MS_PER_SECOND * seconds / from->steps;
}

static json_t *add_time(const source *from, json_t *row, double seconds) {
    const figure figures[] = {{"ms", ms_per_step(from, seconds)},
                              {"share", seconds / from->totals->times.seconds}};
    return add_figures(row, figures, CLAB_COUNT_OF(figures));
}

static json_t *phases(const source *from) {
    json_t *rows = json_array();
    for (int phase = 0; phase < CLAB_PHASE_COUNT; phase++)
        json_array_append_new(rows, add_time(from, json_pack("{ss}", "name", phase_name(phase)),
                                             from->totals->times.phase_seconds[phase]));
    return rows;
}

static double busy_seconds(const profile_totals *totals, int rank, int section) {
    return totals->times.threads[rank].sections[section] -
           totals->times.threads[rank].waited_in[section];
}

static double all_busy_seconds(const profile_totals *totals, int section) {
    double seconds = 0;
    for (int rank = 0; rank < totals->threads; rank++)
        seconds += busy_seconds(totals, rank, section);
    return seconds;
}

static json_t *sections(const source *from) {
    if (from->totals->engine)
        return json_null();
    json_t *rows = json_array();
    for (int section = 0; section < CLAB_SECTION_COUNT; section++) {
        json_t *row = json_pack("{ss ss}", "name", clab_sections[section].name, "phase",
                                phase_name(clab_sections[section].phase));
        add_time(from, row, from->totals->times.threads[0].sections[section]);
        json_object_set_new(
            row, "busy_ms",
            field_from_number(ms_per_step(from, all_busy_seconds(from->totals, section))));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *sweeps(const source *from) {
    const profile_totals *totals = from->totals;
    const clab_sweep_tally *swept = &totals->swept;
    if (swept->contacts == 0)
        return json_null();
    const double ns = NS_PER_SECOND * totals->times.threads[0].sections[CLAB_SECTION_SWEEPS];
    const double busy_ns = NS_PER_SECOND * all_busy_seconds(totals, CLAB_SECTION_SWEEPS);
    const figure figures[] = {
        {"per_step", swept->contacts / totals->layout.contacts},
        {"contacts_per_step", swept->contacts / from->steps},
        {"blocks_per_step", swept->blocks / from->steps},
        {"ns_per_contact", ns / swept->contacts},
        {"busy_ns_per_contact", busy_ns / swept->contacts},
        {"busy_ns_per_block", busy_ns / swept->blocks},
        {"bytes_per_contact", swept->bytes / swept->contacts},
        {"bytes_per_step", swept->bytes / from->steps},
    };
    return add_figures(json_object(), figures, CLAB_COUNT_OF(figures));
}

static json_t *bandwidth(const source *from) {
    const profile_totals *totals = from->totals;
    if (totals->swept.contacts == 0)
        return json_null();
    const double rate = totals->swept.bytes / all_busy_seconds(totals, CLAB_SECTION_SWEEPS);
    const figure figures[] = {
        {"sweeps_gb_s", rate / BYTES_PER_GB},
        {"working_set_gb_s", totals->working_set.rate / BYTES_PER_GB},
        {"memory_gb_s", totals->memory.rate / BYTES_PER_GB},
        {"share_of_working_set", rate / totals->working_set.rate},
        {"share_of_memory", rate / totals->memory.rate},
    };
    return add_figures(json_pack("{sI sI}", "working_set_bytes",
                                 (json_int_t)totals->working_set.bytes, "memory_bytes",
                                 (json_int_t)totals->memory.bytes),
                       figures, CLAB_COUNT_OF(figures));
}

static json_t *layout(const source *from) {
    const clab_layout_census *census = &from->totals->layout;
    if (census->lanes == 0)
        return json_null();
    const figure figures[] = {
        {"groups", census->groups / from->steps},
        {"shared_groups", census->shared_groups / from->steps},
        {"colors", census->colored ? census->colors / from->steps : NAN},
        {"contacts", census->contacts / from->steps},
        {"overflow", census->colored ? census->serial_contacts / from->steps : NAN},
        {"blocks", census->blocks / from->steps},
        {"lane_occupancy", census->contacts / (census->blocks * census->lanes)},
        {"rebuilt_share", (double)from->totals->layouts_made / from->steps},
    };
    return add_figures(json_pack("{si}", "lanes", census->lanes), figures, CLAB_COUNT_OF(figures));
}

static json_t *describe_color(const clab_layout_census *census, int color) {
    const clab_color_census *own = &census->by_color[color];
    return json_pack("{so sI sI sf}", "color",
                     color == CLAB_CENSUS_COLORS - 1 ? json_null() : json_integer(color),
                     "contacts", (json_int_t)own->contacts, "blocks", (json_int_t)own->blocks,
                     "lane_occupancy",
                     (double)own->contacts / (double)(own->blocks * census->lanes));
}

static json_t *colors(const source *from) {
    const clab_layout_census *census = &from->totals->layout;
    if (!census->colored)
        return json_null();
    json_t *rows = json_array();
    for (int color = 0; color < CLAB_CENSUS_COLORS; color++)
        if (census->by_color[color].blocks > 0)
            json_array_append_new(rows, describe_color(census, color));
    return rows;
}

static double waited_seconds(const thread_times *own) {
    double seconds = 0;
    for (int wait = 0; wait < CLAB_WAIT_COUNT; wait++)
        seconds += own->waits[wait];
    return seconds;
}

static json_t *describe_worker(const source *from, int rank) {
    const clab_probe *probe = &from->totals->probes[rank];
    const thread_times *own = &from->totals->times.threads[rank];
    double busy = 0;
    for (int section = 0; section < CLAB_SECTION_COUNT; section++)
        busy += busy_seconds(from->totals, rank, section);
    const double idle = from->totals->times.seconds - busy - waited_seconds(own);
    const figure figures[] = {
        {"busy_ms", ms_per_step(from, busy)},
        {"busy_share", busy / from->totals->times.seconds},
        {"barrier_wait_ms", ms_per_step(from, own->waits[CLAB_WAIT_BARRIER])},
        {"start_wait_ms", ms_per_step(from, own->waits[CLAB_WAIT_START])},
        {"end_wait_ms", ms_per_step(from, own->waits[CLAB_WAIT_END])},
        {"idle_ms", ms_per_step(from, idle)},
        {"barriers", (double)probe->wait_counts[CLAB_WAIT_BARRIER] / from->steps},
        {"loops", (double)probe->wait_counts[CLAB_WAIT_END] / from->steps},
    };
    return add_figures(json_pack("{si}", "thread", rank), figures, CLAB_COUNT_OF(figures));
}

static json_t *workers(const source *from) {
    if (from->totals->engine)
        return json_null();
    json_t *rows = json_array();
    for (int rank = 0; rank < from->totals->threads; rank++)
        json_array_append_new(rows, describe_worker(from, rank));
    return rows;
}

static json_t *events(const source *from) {
    const double *counts = from->totals->counts;
    figure figures[COUNTER_COUNT + 1] = {
        [COUNTER_COUNT] = {"instructions_per_cycle",
                           counts[COUNTER_INSTRUCTIONS] / counts[COUNTER_CYCLES]}};
    for (int id = 0; id < COUNTER_COUNT; id++)
        figures[id] = (figure){counter_name((counter_id)id), counts[id] / from->steps};
    return add_figures(json_object(), figures, CLAB_COUNT_OF(figures));
}

static json_t *timeline_file(const source *from) {
    if (!from->request->timeline)
        return json_null();
    return json_pack("{ss sI}", "file", plain_line(from->request->timeline).text, "steps",
                     (json_int_t)from->totals->timeline_steps);
}

static const char *solver_note(const profile_totals *totals) {
    if (totals->engine)
        return "A whole engine shows only the phases that it reports itself: no sections, sweeps, "
               "bandwidth, layout or threads.";
    if (totals->layout.lanes == 0)
        return "This solver runs its own loops, so its sweeps, bandwidth and layout are unknown.";
    if (totals->swept.contacts == 0)
        return "No contact was swept in these steps; --skip starts later.";
    return "Bytes are a count of the arrays that the sweeps go through, not a hardware "
           "measurement.";
}

static bool mostly_waiting(const profile_totals *totals) {
    if (totals->engine)
        return false;
    double seconds = 0;
    for (int rank = 0; rank < totals->threads; rank++)
        seconds += waited_seconds(&totals->times.threads[rank]);
    return seconds > MOSTLY_WAITING * totals->threads * totals->times.seconds;
}

static json_t *notes(const source *from) {
    json_t *lines = json_pack("[s]", solver_note(from->totals));
    if (mostly_waiting(from->totals))
        json_array_append_new(
            lines,
            json_string(
                "These times are mostly waiting. A busy machine or too many threads causes that."));
    if (from->totals->counter_refusal)
        json_array_append_new(lines, json_sprintf("Hardware counters are missing: %s.",
                                                  counters_explain(from->totals->counter_refusal)));
    return lines;
}

static const struct {
    const char *key;
    json_t *(*describe)(const source *from);
} PARTS[] = {{"phases", phases},       {"sections", sections}, {"sweeps", sweeps},
             {"bandwidth", bandwidth}, {"layout", layout},     {"colors", colors},
             {"workers", workers},     {"counters", events},   {"timeline", timeline_file},
             {"notes", notes}};

static clab_status describe_as_run(const source *from, json_t **run, clab_error *error) {
    const profile_totals *totals = from->totals;
    run_outcome outcome = {.contacts = totals->contacts,
                           .step_ms = {.mean = ms_per_step(from, totals->times.seconds)},
                           .state_hash = totals->state_hash};
    for (int phase = 0; phase < CLAB_PHASE_COUNT; phase++)
        outcome.phase_ms[phase] = ms_per_step(from, totals->times.phase_seconds[phase]);
    return record_create(&from->request->run, &outcome, run, error);
}

clab_status profile_record_create(const profile_request *request, const profile_totals *totals,
                                  json_t **record, clab_error *error) {
    const source from = {request, totals, (double)request->run.steps};
    json_t *run = NULL;
    CLAB_TRY(describe_as_run(&from, &run, error));
    *record =
        json_pack("{si sI sb sf}", "format", PROFILE_FORMAT, "skip", (json_int_t)request->skip,
                  "busy", totals->busy, "mean_step_ms", ms_per_step(&from, totals->all_seconds));
    for (size_t i = 0; i < CLAB_COUNT_OF(RUN_KEYS); i++)
        json_object_set(*record, RUN_KEYS[i], json_object_get(run, RUN_KEYS[i]));
    json_decref(run);
    for (size_t i = 0; i < CLAB_COUNT_OF(PARTS); i++)
        json_object_set_new(*record, PARTS[i].key, PARTS[i].describe(&from));
    return CLAB_OK;
}
