/* Puts the parts of a page together. It is one file that needs no other, and no network. */
#include "view/view.h"

#include "base/interruption.h"
#include "formats/html.h"
#include "formats/output_file.h"
#include "formats/whole_file.h"

extern const char page_style[], page_script[];

static void write_head(FILE *page, const char *title) {
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<link rel=\"icon\" href=\"data:,\">\n",
          page);
    html_write_element(page, "title", title);
    fprintf(page, "<style>\n%s</style>\n", page_style);
    html_files_write_assets(page);
    plot_write_assets(page);
    fputs("</head>\n", page);
}

static void write_header(view *self, FILE *page, const char *title, const char *about) {
    fputs("<header>\n", page);
    html_write_element(page, "h1", title);
    if (about[0])
        html_write_element(page, "p class=\"about\"", about);
    fprintf(page,
            "<noscript><p class=\"warning\">Without scripts, this page shows only its first plot "
            "and the first rows of long tables.</p></noscript>\n%s",
            memory_stream_text(&self->warnings));
    if (memory_stream_text(&self->findings)[0])
        fprintf(page, "<ul id=\"findings\">\n%s</ul>\n", self->findings.text);
    fprintf(page, "<nav>\n%s</nav>\n</header>\n", memory_stream_text(&self->contents));
}

static void warn_of_plots(view *self) {
    self->page_only = true;
    if (self->plots->gnuplot_missing)
        view_say(self, VIEW_WARNING,
                 "gnuplot is not installed, so the plots have only their data and scripts.");
    if (self->failure.status != CLAB_OK)
        view_say(self, VIEW_WARNING, "Some plots are not drawn: %s.", self->failure.message);
    self->page_only = false;
}

clab_status view_write_page(view *self, const char *path, const char *title, const char *about,
                            clab_error *error) {
    const clab_error *failure = &self->failure;
    CLAB_TRY(interruption_check(error));
    if (failure->status != CLAB_OK && file_exists(path))
        return CLAB_FAIL(error, failure->status, "the older page stays as it was: %s",
                         failure->message);
    warn_of_plots(self);
    view_begin(self, NULL);
    output_file file;
    CLAB_TRY(output_open(&file, path, error));
    write_head(file.stream, title);
    fputs("<body>\n", file.stream);
    write_header(self, file.stream, title, about);
    fprintf(file.stream,
            "<main>\n%s</main>\n<footer>Written by contactlab %s.</footer>\n"
            "<script>\n%s</script>\n</body>\n</html>\n",
            memory_stream_text(&self->body), clab_version(), page_script);
    CLAB_TRY(output_commit(&file, error));
    if (failure->status != CLAB_OK)
        return CLAB_FAIL(error, failure->status, "the page lacks some plots: %s", failure->message);
    return CLAB_OK;
}
