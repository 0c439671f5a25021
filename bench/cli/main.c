#include "base/arena.h"
#include "base/interruption.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/progress.h"
#include "cli/settings.h"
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

static clab_status execute(const arguments *given, bool *found_fault, clab_error *error) {
    clab_registry *registry = NULL;
    CLAB_TRY(clab_registry_create(&registry, error));
    invocation call = {.arguments = given,
                       .registry = registry,
                       .out.path = arguments_text(given, FLAG_OUT, 0),
                       .plugins = json_array()};
    json_t *document = NULL;
    view_open(&call.view);
    clab_status status = settings_load_plugins(&call, error);
    if (status == CLAB_OK) {
        settings_note_unheeded(&call);
        status = given->command->execute(&call, &document, error);
    }
    *found_fault = call.found_fault;
    if (call.out.gnuplot_missing)
        fputs("contactlab: gnuplot was not found, so the plots have their data and scripts but no "
              "pictures. Install it (Debian and Ubuntu: sudo apt install gnuplot-nox), then run "
              "'gnuplot *.gp' in that folder.\n",
              stderr);
    if (document && arguments_given(given, FLAG_JSON))
        report_json(stdout, document);
    else if (document)
        print_view(&call, status);
    view_close(&call.view);
    json_decref(document);
    json_decref(call.plugins);
    clab_registry_destroy(registry);
    return status;
}

static clab_status dispatch(const arguments *given, bool *found_fault, clab_error *error) {
    if (arguments_given(given, FLAG_HELP))
        return help_print(stdout, given->command, error);
    if (!arguments_given(given, FLAG_VERSION))
        return execute(given, found_fault, error);
    printf("contactlab %s\n", clab_version());
    return CLAB_OK;
}

/* A reader that has seen enough, as `head` has, needs no message. */
static bool flush_output(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    if (errno != EPIPE)
        fprintf(stderr, "contactlab: cannot write to standard output: %s\n", strerror(errno));
    return false;
}

static void report_failure(const clab_error *error) {
    fprintf(stderr, "contactlab: %s\n", plain_line(error->message).text);
}

static int run_command_line(arguments *given, int argc, char **argv) {
    clab_error error = {0};
    if (arguments_parse(given, argc, argv, &error) != CLAB_OK) {
        report_failure(&error);
        fprintf(stderr, "See 'contactlab %s%s--help'.\n",
                given->command ? given->command->name : "", given->command ? " " : "");
        return EXIT_BAD_INPUT;
    }
    bool found_fault = false;
    const clab_status status = dispatch(given, &found_fault, &error);
    const bool flushed = flush_output();
    if (status != CLAB_OK)
        report_failure(&error);
    if (flushed && status == CLAB_OK)
        return found_fault ? EXIT_FAULT : EXIT_SUCCESS;
    return flushed && status == CLAB_DIVERGED ? EXIT_DIVERGED : EXIT_BAD_INPUT;
}

int main(int argc, char **argv) {
    arguments given = {0};
    system_start(argv[0]);
    set_up_process();
    const int code = run_command_line(&given, argc, argv);
    arguments_release(&given);
    folder_leave();
    interruption_end();
    return code;
}
