#include "micro/shim.h"

#include <algorithm>
#include <benchmark/benchmark.h>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

struct shim_state {
    benchmark::State &state;
};

namespace {

/* The first failure. It is global because the library's list of benchmarks is. */
clab_error failure;

/* A failed row has no counters, and counters after such a first row would abort the CSV reporter.
 * So the benchmarks after a failure are skipped. */
void enter(benchmark::State &state, const std::string &name, shim_function *function,
           const void *context) {
    shim_state wrapped = {state};
    if (failure.status != CLAB_OK) {
        state.SkipWithError("skipped after a failure");
    } else if (function(&wrapped, context, &failure) != CLAB_OK) {
        state.SkipWithError(failure.message);
        clab_error_prefix(&failure, "%s", name.c_str());
    }
}

void print_help() {
    benchmark::PrintDefaultHelp();
    std::puts("          [--plugin=<file.so>]...");
}

/* After a bad value the library would print its help, and exit with 0. */
void refuse_value() {
    (void)std::fputs("contactlab-bench: a format or time unit is unknown; --help lists them\n",
                     stderr);
    std::exit(SHIM_EXIT_BAD_INPUT);
}

} // namespace

void shim_register(const char *name, bool manual_time, shim_function *function, const void *context,
                   size_t context_size) {
    const char *bytes = static_cast<const char *>(context);
    auto *entry = benchmark::RegisterBenchmark(
        name, [name = std::string(name), copy = std::vector<char>(bytes, bytes + context_size),
               function](benchmark::State &state) { enter(state, name, function, copy.data()); });
    if (manual_time)
        entry->UseManualTime();
    else
        entry->UseRealTime();
}

void shim_describe(const char *key, const char *value) {
    benchmark::AddCustomContext(key, value);
}

clab_status shim_run(int argc, char **argv, clab_error *error) {
    const bool wants_help = std::find(argv, argv + argc, std::string("--help")) != argv + argc;
    benchmark::Initialize(&argc, argv, wants_help ? print_help : refuse_value);
    if (argc > 1)
        return CLAB_FAIL(error, CLAB_INVALID, "unknown argument '%s'; --help lists the flags",
                         argv[1]);
    const size_t selected = benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    if (selected == 0)
        return CLAB_FAIL(error, CLAB_INVALID,
                         "the filter selects nothing; --benchmark_list_tests lists the names");
    if (failure.status != CLAB_OK)
        return CLAB_FAIL(error, failure.status, "%s", failure.message);
    return CLAB_OK;
}

bool shim_keep_running(shim_state *state, int iterations) {
    return state->state.KeepRunningBatch(iterations);
}

void shim_pause(shim_state *state) {
    state->state.PauseTiming();
}

void shim_resume(shim_state *state) {
    state->state.ResumeTiming();
}

void shim_add_time(shim_state *state, double seconds) {
    state->state.SetIterationTime(seconds);
}

void shim_count(shim_state *state, double items, const char *item_name) {
    using benchmark::Counter;
    state->state.counters["items"] = Counter(items, Counter::kAvgIterations);
    state->state.counters["per_item"] = Counter(items, Counter::kIsRate | Counter::kInvert);
    state->state.SetLabel(item_name);
}

void shim_do_not_optimize(const void *pointer) {
    benchmark::DoNotOptimize(pointer);
}

void shim_clobber_memory(void) {
    benchmark::ClobberMemory();
}
