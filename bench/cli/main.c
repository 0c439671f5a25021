#include "base/interruption.h"
#include "cli/settings.h"
#include "common/memory.h"
#include "plugins/peers.h"
#include "system/system.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_FAULT = 1, EXIT_BAD_INPUT = 2, EXIT_DIVERGED = 3 };

/* Without this, a document would silently lack whatever jansson could not allocate. */
static void *allocate_or_exit(size_t size) {
    void *memory = malloc(size);
    if (!memory)
        out_of_memory();
    return memory;
}

static void set_up_process(void) {
    json_set_alloc_funcs(allocate_or_exit, free);
    /* A closed pipe or a size limit then fails the write, which is reported and cleaned up. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    /* Were this inherited as ignored, gnuplot's exit status could not be read. */
    (void)signal(SIGCHLD, SIG_DFL);
}

static void print_view(invocation *call, clab_status status) {
    fputs(memory_stream_text(&call->view.terminal), stdout);
    if (!call->out.path || call->arguments->command->names_output ||
        (status != CLAB_OK && (status != CLAB_DIVERGED || call->out_withheld)))
        return;
    printf("\nWrote %s'%s'%s%s.\n", call->arguments->command->out_file ? "" : "the results to ",
           plain_line(call->out.path).text, call->page.text[0] ? ", with the page " : "",
           call->page.text);
}

static void release(invocation *call) {
    clab_free(call->impulses);
    clab_problem_destroy(call->problem);
    clab_world_destroy(call->simulation.world);
    scenario_close(&call->scene);
    results_close(&call->results);
    view_close(&call->view);
    json_decref(call->stems);
    json_decref(call->rows);
    json_decref(call->document);
    json_decref(call->plugins);
    clab_registry_destroy(call->registry);
}

static clab_status load_plugins(const invocation *call, clab_error *error) {
    for (size_t i = 0; i < arguments_count(call->arguments, FLAG_PLUGIN); i++) {
        const char *path = arguments_text(call->arguments, FLAG_PLUGIN, i);
        char hash[FILE_HASH_SIZE];
        CLAB_TRY(plugin_load_named(call->registry, path, hash, error));
        json_array_append_new(call->plugins,
                              json_pack("{ss ss}", "file", plain_line(path).text, "hash", hash));
    }
    return CLAB_OK;
}

static clab_status execute(invocation *call, clab_error *error) {
    call->out.path = arguments_text(call->arguments, FLAG_OUT, 0);
    CLAB_TRY(clab_registry_create(&call->registry, error));
    CLAB_TRY(load_plugins(call, error));
    settings_note_unheeded(call);
    const clab_status status = call->arguments->command->execute(call, error);
    progress_clear(&call->progress);
    if (call->out.gnuplot_missing)
        fputs("contactlab: gnuplot was not found, so the plots have their data and scripts but no "
              "pictures. Install it (Debian and Ubuntu: sudo apt install gnuplot-nox), then run "
              "'gnuplot *.gp' in that folder.\n",
              stderr);
    if (call->document && arguments_given(call->arguments, FLAG_JSON))
        report_json(stdout, call->document);
    else if (call->document)
        print_view(call, status);
    return status;
}

/* A reader that has seen enough, as `head` has, needs no message. */
static bool flush_output(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    if (errno != EPIPE)
        fprintf(stderr, "contactlab: cannot write to standard output: %s\n", strerror(errno));
    return false;
}

static int run_command_line(invocation *call, arguments *given, int argc, char **argv) {
    clab_error error = {0};
    if (arguments_parse(given, argc, argv, &error) != CLAB_OK) {
        fprintf(stderr, "contactlab: %s\nSee 'contactlab %s%s--help'.\n",
                plain_line(error.message).text, given->command ? given->command->name : "",
                given->command ? " " : "");
        return EXIT_BAD_INPUT;
    }
    clab_status status = CLAB_OK;
    if (arguments_given(given, FLAG_HELP))
        help_print(stdout, given->command, given->values.memory);
    else if (arguments_given(given, FLAG_VERSION))
        printf("contactlab %s\n", clab_version());
    else
        status = execute(call, &error);
    const bool flushed = flush_output();
    if (status != CLAB_OK)
        fprintf(stderr, "contactlab: %s\n", plain_line(error.message).text);
    if (flushed && status == CLAB_OK)
        return call->found_fault ? EXIT_FAULT : EXIT_SUCCESS;
    return flushed && status == CLAB_DIVERGED ? EXIT_DIVERGED : EXIT_BAD_INPUT;
}

int main(int argc, char **argv) {
    system_start(argv[0]);
    set_up_process();
    arguments given = {0};
    invocation call = {&given, .plugins = json_array(), .rows = json_array(),
                       .stems = json_object()};
    results_start(&call.results);
    view_open(&call.view);
    given.values.memory = &call.view.memory;
    const int code = run_command_line(&call, &given, argc, argv);
    release(&call);
    folder_leave();
    interruption_end();
    return code;
}
