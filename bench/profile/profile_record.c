#include "profile/profile_parts.h"

#include "base/fields.h"
#include "base/phase_names.h"
#include "base/units.h"
#include "run/record.h"

enum { PROFILE_FORMAT = 1 };

/* A share of the threads' time. Above it, the times say more of the machine than of the code. */
static const double MOSTLY_WAITING = 0.5;

/* These mean what they do in the record of a run, and are taken from one. */
static const char *const RUN_KEYS[] = {
    "version",    "scene",     "solver",  "narrowphase", "steps",  "dt",       "threads",
    "seed",       "precision", "isa",     "machine",     "bodies", "contacts", "state_hash",
    "scene_hash", "build",     "step_ms", "phase_ms",    "path"};

/* A figure that is not finite is null. */
static void set(json_t *object, const char *key, double figure) {
    json_object_set_new(object, key, field_from_number(figure));
}

static double ms_per_step(const profile *from, double seconds) {
    return MS_PER_SECOND * seconds / from->steps;
}

static json_t *add_time(const profile *from, json_t *row, double seconds) {
    set(row, "ms", ms_per_step(from, seconds));
    set(row, "share", seconds / from->times.seconds);
    return row;
}

static json_t *phases(const profile *from) {
    json_t *rows = json_array();
    for (int phase = 0; phase < CLAB_PHASE_COUNT; phase++)
        json_array_append_new(rows, add_time(from, json_pack("{ss}", "name", phase_name(phase)),
                                             from->times.phase_seconds[phase]));
    return rows;
}

static double busy_seconds(const profile *from, int rank, int section) {
    return from->times.threads[rank].sections[section] -
           from->times.threads[rank].waited_in[section];
}

static double all_busy_seconds(const profile *from, int section) {
    double seconds = 0;
    for (int rank = 0; rank < from->threads; rank++)
        seconds += busy_seconds(from, rank, section);
    return seconds;
}

static json_t *sections(const profile *from) {
    if (from->engine)
        return json_null();
    json_t *rows = json_array();
    for (int section = 0; section < CLAB_SECTION_COUNT; section++) {
        json_t *row = json_pack("{ss ss}", "name", clab_sections[section].name, "phase",
                                phase_name(clab_sections[section].phase));
        add_time(from, row, from->times.threads[0].sections[section]);
        set(row, "busy_ms", ms_per_step(from, all_busy_seconds(from, section)));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *sweeps(const profile *from) {
    const clab_sweep_tally *swept = &from->swept;
    if (swept->contacts == 0)
        return json_null();
    const double ns = NS_PER_SECOND * from->times.threads[0].sections[CLAB_SECTION_SWEEPS];
    const double busy_ns = NS_PER_SECOND * all_busy_seconds(from, CLAB_SECTION_SWEEPS);
    json_t *row = json_object();
    set(row, "per_step", swept->contacts / from->layout.contacts);
    set(row, "contacts_per_step", swept->contacts / from->steps);
    set(row, "blocks_per_step", swept->blocks / from->steps);
    set(row, "ns_per_contact", ns / swept->contacts);
    set(row, "busy_ns_per_contact", busy_ns / swept->contacts);
    set(row, "busy_ns_per_block", busy_ns / swept->blocks);
    set(row, "bytes_per_contact", swept->bytes / swept->contacts);
    set(row, "bytes_per_step", swept->bytes / from->steps);
    return row;
}

static json_t *bandwidth(const profile *from) {
    if (from->swept.contacts == 0)
        return json_null();
    const double rate = from->swept.bytes / all_busy_seconds(from, CLAB_SECTION_SWEEPS);
    json_t *row = json_pack("{sI sI}", "working_set_bytes", (json_int_t)from->working_set.bytes,
                            "memory_bytes", (json_int_t)from->memory.bytes);
    set(row, "sweeps_gb_s", rate / BYTES_PER_GB);
    set(row, "working_set_gb_s", from->working_set.rate / BYTES_PER_GB);
    set(row, "memory_gb_s", from->memory.rate / BYTES_PER_GB);
    set(row, "share_of_working_set", rate / from->working_set.rate);
    set(row, "share_of_memory", rate / from->memory.rate);
    return row;
}

static json_t *layout(const profile *from) {
    const clab_layout_census *census = &from->layout;
    if (census->lanes == 0)
        return json_null();
    json_t *row = json_pack("{si}", "lanes", census->lanes);
    set(row, "groups", census->groups / from->steps);
    set(row, "shared_groups", census->shared_groups / from->steps);
    set(row, "colors", census->colored ? census->colors / from->steps : NAN);
    set(row, "contacts", census->contacts / from->steps);
    set(row, "overflow", census->colored ? census->serial_contacts / from->steps : NAN);
    set(row, "blocks", census->blocks / from->steps);
    set(row, "lane_occupancy", census->contacts / (census->blocks * census->lanes));
    set(row, "rebuilt_share", (double)from->layouts_made / from->steps);
    return row;
}

static json_t *colors(const profile *from) {
    if (!from->layout.colored)
        return json_null();
    json_t *rows = json_array();
    for (int color = 0; color < CLAB_CENSUS_COLORS; color++) {
        const clab_color_census own = from->layout.by_color[color];
        if (own.blocks > 0)
            json_array_append_new(
                rows, json_pack("{so sI sI sf}", "color",
                                color == CLAB_CENSUS_COLORS - 1 ? json_null() : json_integer(color),
                                "contacts", (json_int_t)own.contacts, "blocks",
                                (json_int_t)own.blocks, "lane_occupancy",
                                (double)own.contacts / (double)(own.blocks * from->layout.lanes)));
    }
    return rows;
}

static double waited_seconds(const thread_times *own) {
    double seconds = 0;
    for (int wait = 0; wait < CLAB_WAIT_COUNT; wait++)
        seconds += own->waits[wait];
    return seconds;
}

static json_t *describe_worker(const profile *from, int rank) {
    const clab_probe *probe = &from->probes[rank];
    const thread_times *own = &from->times.threads[rank];
    double busy = 0;
    for (int section = 0; section < CLAB_SECTION_COUNT; section++)
        busy += busy_seconds(from, rank, section);
    const double idle = from->times.seconds - busy - waited_seconds(own);
    json_t *row = json_pack("{si}", "thread", rank);
    set(row, "busy_ms", ms_per_step(from, busy));
    set(row, "busy_share", busy / from->times.seconds);
    set(row, "barrier_wait_ms", ms_per_step(from, own->waits[CLAB_WAIT_BARRIER]));
    set(row, "start_wait_ms", ms_per_step(from, own->waits[CLAB_WAIT_START]));
    set(row, "end_wait_ms", ms_per_step(from, own->waits[CLAB_WAIT_END]));
    set(row, "idle_ms", ms_per_step(from, idle));
    set(row, "barriers", (double)probe->wait_counts[CLAB_WAIT_BARRIER] / from->steps);
    set(row, "loops", (double)probe->wait_counts[CLAB_WAIT_END] / from->steps);
    return row;
}

static json_t *workers(const profile *from) {
    if (from->engine)
        return json_null();
    json_t *rows = json_array();
    for (int rank = 0; rank < from->threads; rank++)
        json_array_append_new(rows, describe_worker(from, rank));
    return rows;
}

static json_t *events(const profile *from) {
    static const char *const NAMES[COUNTER_COUNT] = {"cycles", "instructions", "cache_misses",
                                                     "branch_misses", "page_faults"};
    json_t *row = json_object();
    for (counter_id id = 0; id < COUNTER_COUNT; id++)
        set(row, NAMES[id], counters_read(&from->counters, id) / from->steps);
    set(row, "instructions_per_cycle",
        field_number(row, "instructions") / field_number(row, "cycles"));
    return row;
}

static json_t *timeline_file(const profile *from) {
    if (!from->request->timeline)
        return json_null();
    return json_pack("{ss sI}", "file", plain_line(from->request->timeline).text, "steps",
                     (json_int_t)from->timeline_steps);
}

static const char *solver_note(const profile *from) {
    if (from->engine)
        return "A whole engine shows only the phases that it reports itself: no sections, sweeps, "
               "bandwidth, layout or threads.";
    if (from->layout.lanes == 0)
        return "This solver runs its own loops, so its sweeps, bandwidth and layout are unknown.";
    if (from->swept.contacts == 0)
        return "No contact was swept in these steps; --skip starts later.";
    return "Bytes are a count of the arrays that the sweeps go through, not a hardware "
           "measurement.";
}

static bool mostly_waiting(const profile *from) {
    if (from->engine)
        return false;
    double seconds = 0;
    for (int rank = 0; rank < from->threads; rank++)
        seconds += waited_seconds(&from->times.threads[rank]);
    return seconds > MOSTLY_WAITING * from->threads * from->times.seconds;
}

static json_t *notes(const profile *from) {
    json_t *lines = json_pack("[s]", solver_note(from));
    if (mostly_waiting(from))
        json_array_append_new(
            lines,
            json_string(
                "These times are mostly waiting. A busy machine or too many threads causes that."));
    if (from->counters.refusal)
        json_array_append_new(lines, json_sprintf("Hardware counters are missing: %s.",
                                                  counters_explain(from->counters.refusal)));
    return lines;
}

static json_t *describe_as_run(const profile *from) {
    run_outcome outcome = {.contacts = clab_world_statistics(from->world)->manifolds,
                           .step_ms = {.mean = ms_per_step(from, from->times.seconds)},
                           .state_hash = clab_world_hash(from->world),
                           .path = clab_world_path(from->world)};
    for (int phase = 0; phase < CLAB_PHASE_COUNT; phase++)
        outcome.phase_ms[phase] = ms_per_step(from, from->times.phase_seconds[phase]);
    return record_create(&from->request->run, &outcome);
}

json_t *profile_record_create(const profile *from) {
    json_t *record = json_pack("{si sI sb sf}", "format", PROFILE_FORMAT, "skip",
                               (json_int_t)from->request->skip, "busy", from->busy, "mean_step_ms",
                               ms_per_step(from, from->all_seconds));
    json_t *run = describe_as_run(from);
    for (size_t i = 0; i < CLAB_COUNT_OF(RUN_KEYS); i++)
        json_object_set(record, RUN_KEYS[i], json_object_get(run, RUN_KEYS[i]));
    json_decref(run);
    json_object_update_new(record, json_pack("{so so so so so so so so so so}", "phases",
                                             phases(from), "sections", sections(from), "sweeps",
                                             sweeps(from), "bandwidth", bandwidth(from), "layout",
                                             layout(from), "colors", colors(from), "workers",
                                             workers(from), "counters", events(from), "timeline",
                                             timeline_file(from), "notes", notes(from)));
    return record;
}
