#include "plot/plot_html.h"

#include "base/arena.h"
#include "formats/html_files.h"
#include "formats/html_text.h"
#include "formats/whole_file.h"

#include <stdlib.h>
#include <string.h>

extern const char plot_page_style[], plot_page_script[];

void plot_write_assets(FILE *page) {
    fprintf(page, "<style>\n%s</style>\n<script>\n%s</script>\n", plot_page_style,
            plot_page_script);
}

/* For free; empty if there is no such file. */
static char *read_file(const plot *self, const report_folder *folder, const char *extension) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        out_of_memory();
    const plain_text name = plain_format("%s.%s", self->name, extension);
    (void)file_append_to(stream, report_path(folder, name.text).text, NULL);
    if (fclose(stream) != 0)
        out_of_memory();
    return text;
}

static void write_still(FILE *page, const char *description, const char *svg) {
    fputs("<img alt=\"", page);
    html_write_text(page, description);
    fputs("\" src=\"data:image/svg+xml,", page);
    for (const unsigned char *byte = (const unsigned char *)svg; *byte; byte++)
        if (*byte != '\t')
            fprintf(page, *byte < ' ' || strchr("\"#%&", *byte) ? "%%%02X" : "%c", *byte);
    fputs("\">", page);
}

static void write_picture(FILE *page, const plot *self, const char *svg, bool still) {
    const plain_text description = plain_format("%s. %s", self->title, self->subtitle);
    fputs("<div class=\"plot-picture\">", page);
    if (svg[0] && still) {
        write_still(page, description.text, svg);
    } else {
        fprintf(page, "<p class=\"note\">%s: ", svg[0] ? "Shown where scripts run" : "Not drawn");
        html_write_text(page, description.text);
        fputs("</p>", page);
    }
    fputs("</div>\n", page);
}

static void write_download(FILE *page, const plot *self, const char *extension, const char *label,
                           char *text) {
    if (text[0])
        html_write_download(page, plain_format("%s.%s", self->name, extension).text, label, text,
                            strlen(text));
    free(text);
}

void plot_write_html(FILE *page, const plot *self, const report_folder *folder, bool still) {
    char *svg = read_file(self, folder, "svg");
    fputs("<figure class=\"plot\">\n", page);
    write_picture(page, self, svg, still);
    fputs("<figcaption>\n", page);
    write_download(page, self, "svg", "SVG", svg);
    write_download(page, self, "dat", "data", read_file(self, folder, "dat"));
    write_download(page, self, "gp", "gnuplot script", read_file(self, folder, "gp"));
    fputs("</figcaption>\n</figure>\n", page);
}
