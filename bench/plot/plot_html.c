#include "plot/plot_html.h"

#include "formats/html_files.h"
#include "formats/html_text.h"
#include "formats/whole_file.h"
#include "plot/plot_data.h"
#include "plot/plot_layout.h"
#include "plot/plot_palette.h"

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

static void write_thinning(FILE *page, const plot *shown) {
    size_t kept = 0, all = 0;
    for (size_t i = 0; i < shown->series_count; i++) {
        kept += shown->series[i].count;
        all += shown->series[i].count_before_thinning;
    }
    if (kept < all)
        fprintf(page, "<p>The lines are %s.</p>\n", plot_thinning(kept, all).text);
}

static json_t *describe_axis(plot_range range, double from, double to) {
    return json_pack("{s:f, s:f, s:f, s:b, s:f, s:f}", "low", range.low, "high", range.high,
                     "floor", range.floor, "log", range.log, "from", from, "to", to);
}

/* What plot.js needs to find the data in the picture. */
static void write_layout(FILE *page, const plot *shown, const plot_layout *layout) {
    json_t *series = json_array();
    for (size_t i = 0; i < shown->series_count; i++) {
        const plot_series *one = &shown->series[i];
        const plot_point key = plot_key_corner(layout, i);
        json_array_append_new(
            series, json_pack("{s:s, s:s, s:b, s:[ffff]}", "label", one->label.text, "color",
                              plot_color(one->style.color), "drawn", one->count > 0, "key", key.x,
                              key.y, layout->key_column, (double)PLOT_KEY_ROW));
    }
    json_t *all =
        json_pack("{s:b, s:o, s:o, s:o}", "boxes", shown->kind == PLOT_BOXES, "x",
                  describe_axis(layout->x, layout->left, layout->right), "y",
                  describe_axis(layout->y, layout->bottom, layout->top), "series", series);
    char *text = json_dumps(all, JSON_COMPACT | JSON_REAL_PRECISION(7));
    if (!text)
        out_of_memory();
    html_write_packed(page, text, strlen(text));
    free(text);
    json_decref(all);
}

void plot_write_html(FILE *page, const plot *self, const report_folder *folder, bool still) {
    arena memory = {0};
    const plot shown = plot_thinned(self, &memory);
    const plot_layout layout = plot_lay_out(&shown);
    char *svg = read_file(self, folder, "svg");
    fprintf(page, "<figure class=\"plot\" style=\"--width:%.0fpx\" data-layout=\"", layout.width);
    write_layout(page, &shown, &layout);
    fputs("\">\n", page);
    write_picture(page, self, svg, still);
    fputs("<figcaption>\n", page);
    write_thinning(page, &shown);
    write_download(page, self, "svg", "SVG", svg);
    write_download(page, self, "gp", "gnuplot script", read_file(self, folder, "gp"));
    write_download(page, self, "dat", "data", read_file(self, folder, "dat"));
    fputs("</figcaption>\n</figure>\n", page);
    arena_release(&memory);
}
