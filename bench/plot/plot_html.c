#include "plot/plot_parts.h"

#include "base/memory_stream.h"
#include "common/memory.h"
#include "formats/html.h"
#include "formats/whole_file.h"

#include <string.h>

extern const char plot_page_style[], plot_page_script[];

void plot_write_assets(FILE *page) {
    fprintf(page, "<style>\n%s</style>\n<script>\n%s</script>\n", plot_page_style,
            plot_page_script);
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

/* Ends inside the caption. */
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
    fputs("</div>\n<figcaption>\n", page);
}

static void write_thinning(FILE *page, const plot *self) {
    size_t kept = 0, left_out = 0;
    FOR_EACH(const plot_series, series, self->series) {
        kept += series->count;
        left_out += series->left_out;
    }
    if (left_out > 0)
        fprintf(page, "<p>The lines are %s.</p>\n", plot_thinning(kept, left_out).text);
}

static json_t *describe_axis(plot_range range, double from, double to) {
    return json_pack("{s:f, s:f, s:f, s:b, s:f, s:f}", "low", range.low, "high", range.high,
                     "floor", range.floor, "log", range.log, "from", from, "to", to);
}

/* What plot.js needs to find the data in the picture. */
static void write_layout(FILE *page, const plot *self, const plot_layout *layout) {
    json_t *series = json_array();
    FOR_EACH(const plot_series, one, self->series) {
        const plot_point key = plot_key_corner(layout, one->index);
        json_array_append_new(series, json_pack("{s:s, s:s, s:b, s:[ffff]}", "label", one->label,
                                                "color", plot_color(one->style.color), "drawn",
                                                one->count > 0, "key", key.x, key.y,
                                                layout->key_column, (double)PLOT_KEY_ROW));
    }
    json_t *all =
        json_pack("{s:b, s:o, s:o, s:o}", "boxes", self->kind == PLOT_BOXES, "x",
                  describe_axis(layout->x, layout->left, layout->right), "y",
                  describe_axis(layout->y, layout->bottom, layout->top), "series", series);
    char *text = json_dumps(all, JSON_COMPACT | JSON_REAL_PRECISION(7));
    html_write_packed(page, text, strlen(text));
    free(text);
    json_decref(all);
}

void plot_write_html(FILE *page, const plot *self, const report_folder *folder, bool still) {
    static const char *const FILES[][2] = {
        {"svg", "SVG"}, {"gp", "gnuplot script"}, {"dat", "data"}};
    const plot_layout layout = plot_lay_out(self);
    fprintf(page, "<figure class=\"plot\" style=\"--width:%.0fpx\" data-layout=\"", layout.width);
    write_layout(page, self, &layout);
    fputs("\">\n", page);
    for (size_t i = 0; i < CLAB_COUNT_OF(FILES); i++) {
        const plain_text name = plain_format("%s.%s", self->name, FILES[i][0]);
        memory_stream file;
        memory_stream_open(&file);
        (void)file_append_to(file.stream, report_path(folder, name.text).text, NULL);
        const char *text = memory_stream_text(&file);
        if (i == 0) {
            write_picture(page, self, text, still);
            write_thinning(page, self);
        }
        if (text[0])
            html_write_download(page, name.text, FILES[i][1], text, file.size);
        memory_stream_close(&file);
    }
    fputs("</figcaption>\n</figure>\n", page);
}
