#include "page/page.h"

#include "base/interruption.h"
#include "common/memory.h"
#include "formats/html_files.h"
#include "formats/output_file.h"
#include "formats/whole_file.h"
#include "page/rows.h"
#include "page/sections.h"
#include "plot/plot_html.h"

#include <stdlib.h>

extern const char page_style[], page_script[];

static const struct section {
    const char *id, *title;
    void (*write)(sheet *page);
    const char *guide;
} SECTIONS[] = {
    {"run", "What was run", section_overview,
     "The command, the build and the machine behind every figure on this page."},
    {"overall", "Overall", section_overall,
     "Each solver's places in the rankings below; a lower mean is better. Those without a place "
     "share the last ones. Clearly first counts the wins in which no other solver's interval "
     "overlaps the winner's."},
    {"ranking", "Ranking", section_rankings,
     "Lower is better. The error is the median over the seeds, with its interval under it, which "
     "also holds the errors of a little less and more work. Where intervals overlap, a tie gives "
     "the places that the solver might have. A seed that collapsed or did not finish counts as an "
     "infinite error. Seeds that end in the same state count once, and the undisturbed seed 1 only "
     "if it is alone. A solver gets no place if it fails in half of its seeds, loses a body in "
     "any, fails a case of check, or takes well over the budget."},
    {"fronts", "Error against time", section_fronts,
     "Down and to the left is better. A line joins one solver's settings or budgets; those that "
     "failed in half of their seeds have no point. A bar that runs off the top reaches seeds that "
     "failed."},
    {"replay", "Replay", section_replay,
     "The same scene under each solver, with the contact impulses. Drag the slider through time."},
    {"over-time", "Drift and jitter", section_over_time,
     "Drift is the largest distance of a body from its start, and jitter the root mean square of "
     "the bodies' speeds. In a scene at rest, drift should level off and jitter should die away. A "
     "collapsed heap lies still too, so read the legend."},
    {"convergence", "Convergence", section_convergence,
     "Every solver starts on the same frozen problem; a line that falls sooner is better. "
     "Iterations differ in cost, so judge by time. The table has medians over all runs."},
    {"scaling", "Scaling", section_scaling,
     "The time of a whole step, collision included. Against size, a slope of one on logarithmic "
     "axes is linear cost; against threads, the line should fall."},
    {"sweeps", "Sweeps", section_sweeps,
     "How the error grows as one setting changes. A line has no point where the solver failed in "
     "half of its seeds."},
    {"narrowphases", "Narrowphases", section_narrowphases,
     "Neighbouring rows differ only in the narrowphase. Times are in ms; the ratio is the "
     "narrowphase's time over that of the first one. The error is the figure that the scene is "
     "ranked by."},
    {"figures", "All figures", section_entries,
     "Medians: of times over the runs that finished, and of accuracy over the seeds that stood. "
     "Select a heading of any table to sort by it."},
};

enum { SECTION_COUNT = CLAB_COUNT_OF(SECTIONS) };

static clab_status compose(sheet *page, const struct section *section, char **body,
                           clab_error *error) {
    size_t size = 0;
    page->stream = open_memstream(body, &size);
    if (page->stream)
        section->write(page);
    if (!page->stream || fclose(page->stream) != 0)
        return CLAB_FAIL(error, CLAB_NO_MEMORY, "no memory for the page");
    return CLAB_OK;
}

static void write_warnings(const sheet *page) {
    const size_t machines = json_array_size(page->machines);
    const struct {
        bool applies;
        plain_text text;
    } warnings[] = {
        {page->set->missing > 0,
         plain_format("This study is incomplete. Runs missing: %zu.", page->set->missing)},
        {machines > 1, plain_format("The runs come from %zu unlike machines or instruction sets. "
                                    "Each has its own rankings and plots.",
                                    machines)},
        {page->plots.gnuplot_missing,
         plain_line("gnuplot is not installed, so the plots are not drawn. Their data and scripts "
                    "are in plots/.")},
        {page->failure.status != CLAB_OK,
         plain_format("Some plots are not drawn: %s.", page->failure.message)}};
    for (size_t i = 0; i < CLAB_COUNT_OF(warnings); i++)
        if (warnings[i].applies)
            sheet_element(page, "p class=\"warning\"", warnings[i].text.text);
}

static void write_header(const sheet *page, char *const *bodies) {
    const json_t *study = page->set->study;
    const char *name = field_text(study, "name")[0] ? field_text(study, "name") : "Results";
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<link rel=\"icon\" href=\"data:,\">\n",
          page->stream);
    sheet_element(page, "title", name);
    fprintf(page->stream, "<style>\n%s</style>\n", page_style);
    html_files_write_assets(page->stream);
    plot_write_assets(page->stream);
    fputs("</head>\n<body>\n<header>\n", page->stream);
    sheet_element(page, "h1", name);
    if (field_text(study, "about")[0])
        sheet_element(page, "p class=\"about\"", field_text(study, "about"));
    write_warnings(page);
    fputs("<nav>\n", page->stream);
    for (size_t i = 0; i < SECTION_COUNT; i++)
        if (bodies[i][0])
            fprintf(page->stream, "<a href=\"#%s\">%s</a>\n", SECTIONS[i].id, SECTIONS[i].title);
    fputs("</nav>\n</header>\n", page->stream);
}

static clab_status write_file(sheet *page, const char *path, char *const *bodies,
                              clab_error *error) {
    CLAB_TRY(interruption_check(error));
    if (page->failure.status != CLAB_OK && file_exists(path))
        return CLAB_FAIL(error, page->failure.status, "the older page stays as it was: %s",
                         page->failure.message);
    output_file file;
    CLAB_TRY(output_open(&file, path, error));
    page->stream = file.stream;
    write_header(page, bodies);
    fputs("<main>\n", file.stream);
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        if (!bodies[i][0])
            continue;
        fprintf(file.stream, "<section id=\"%s\">\n", SECTIONS[i].id);
        sheet_element(page, "h2", SECTIONS[i].title);
        sheet_element(page, "p class=\"guide\"", SECTIONS[i].guide);
        fprintf(file.stream, "%s</section>\n", bodies[i]);
    }
    fprintf(file.stream,
            "</main>\n<footer>Written by contactlab %s.</footer>\n"
            "<script>\n%s</script>\n</body>\n</html>\n",
            clab_version(), page_script);
    return output_commit(&file, error);
}

clab_status page_write(const results *set, report_folder *folder, json_t **summary,
                       clab_error *error) {
    const plain_text plots_path = report_path(folder, "plots");
    sheet page;
    sheet_open(&page, set, plots_path.text);
    char *bodies[SECTION_COUNT] = {0};
    clab_status status = CLAB_OK;
    for (size_t i = 0; status == CLAB_OK && i < SECTION_COUNT; i++)
        status = compose(&page, &SECTIONS[i], &bodies[i], error);
    if (status == CLAB_OK)
        status = write_file(&page, report_path(folder, "index.html").text, bodies, error);
    if (status == CLAB_OK && page.failure.status != CLAB_OK)
        status = CLAB_FAIL(error, page.failure.status, "the page lacks some plots: %s",
                           page.failure.message);
    folder->gnuplot_missing |= page.plots.gnuplot_missing;
    *summary = status == CLAB_OK ? json_incref(page.summary) : NULL;
    for (size_t i = 0; i < SECTION_COUNT; i++)
        free(bodies[i]);
    sheet_close(&page);
    return status;
}
