#include "view/view.h"

#include "common/memory.h"
#include "formats/html.h"

#include <stdarg.h>

enum {
    MOST_PAGE_ROWS = 20000, /* a browser takes some seconds over these */
    STILLS = 1              /* plots that a reader without scripts sees; each adds some 50 kB */
};

static const char *const TAGS[] = {[VIEW_HEADING] = "h3",
                                   [VIEW_TEXT] = "p",
                                   [VIEW_LINE] = "p class=\"aside\"",
                                   [VIEW_VERDICT] = "p class=\"verdict\"",
                                   [VIEW_ASIDE] = "p class=\"aside\"",
                                   [VIEW_WARNING] = "p class=\"warning\"",
                                   [VIEW_LITERAL] = "p class=\"literal\""};

static void for_each_stream(view *self, void (*act)(memory_stream *)) {
    memory_stream *const streams[] = {&self->terminal, &self->warnings, &self->findings,
                                      &self->contents, &self->body};
    for (size_t i = 0; i < CLAB_COUNT_OF(streams); i++)
        act(streams[i]);
}

void view_open(view *self) {
    *self = (view){.stems = json_object()};
    for_each_stream(self, memory_stream_open);
}

void view_close(view *self) {
    for_each_stream(self, memory_stream_close);
    json_decref(self->stems);
    arena_release(&self->memory);
}

void view_begin(view *self, const view_section *section) {
    if (self->section_begun)
        fputs("</section>\n", self->body.stream);
    self->section = section;
    self->section_begun = false;
}

FILE *view_page(view *self) {
    const view_section *section = self->section;
    if (section && !self->section_begun) {
        fprintf(self->contents.stream, "<a href=\"#%s\">%s</a>\n", section->id, section->title);
        fprintf(self->body.stream, "<section id=\"%s\">\n<h2>%s</h2>\n", section->id,
                section->title);
        html_write_element(self->body.stream, "p class=\"guide\"", section->guide);
        self->section_begun = true;
    }
    return self->body.stream;
}

void view_gap(view *self) {
    fputs(self->wants_gap ? "\n" : "", self->terminal.stream);
    self->wants_gap = false;
}

static void say_on_terminal(view *self, view_tone tone, const char *text) {
    if (tone != VIEW_LINE && tone != VIEW_LITERAL && tone != VIEW_VERDICT)
        view_gap(self);
    fprintf(self->terminal.stream, "%s%s\n", tone == VIEW_LITERAL ? "  " : "", text);
    self->wants_gap = tone != VIEW_HEADING;
}

static void say_on_page(view *self, view_tone tone, const char *text) {
    if (tone != VIEW_FINDING) {
        FILE *page = tone == VIEW_WARNING ? self->warnings.stream : view_page(self);
        html_write_element(page, TAGS[tone], text);
        fputc('\n', page);
        return;
    }
    fprintf(view_page(self), "<div id=\"finding-%zu\"></div>", ++self->finding_count);
    fputs("<li>", self->findings.stream);
    html_write_text(self->findings.stream, text);
    fprintf(self->findings.stream, " <a href=\"#finding-%zu\">%s</a></li>\n", self->finding_count,
            self->section->title);
}

void view_say(view *self, view_tone tone, const char *format, ...) {
    plain_text text;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text.text, sizeof text.text, format, arguments);
    va_end(arguments);
    text = plain_line(text.text);
    if (text.text[0] && !self->page_only && tone != VIEW_ASIDE && tone != VIEW_FINDING)
        say_on_terminal(self, tone, text.text);
    if (text.text[0] && self->plots && tone != VIEW_TERMINAL)
        say_on_page(self, tone, text.text);
}

void view_tell(view *self, const char *subject, const char *verdict) {
    view_say(self, VIEW_HEADING, "%s", subject);
    view_say(self, VIEW_VERDICT, "%s", verdict);
    if (verdict[0])
        view_say(self, VIEW_FINDING, "%s \u2014 %s", subject, verdict);
}

void view_table(view *self, const text_table *table, size_t terminal_rows) {
    const size_t count = table->rows.count;
    text_table head = *table;
    if (count > 0 && terminal_rows > 0 && !self->page_only) {
        head.rows = list_head(table->rows, terminal_rows);
        view_gap(self);
        table_print(self->terminal.stream, &head);
        if (count > head.rows.count)
            fprintf(self->terminal.stream, "%*sand %zu more\n", head.indent, "",
                    count - head.rows.count);
        self->wants_gap = true;
    }
    if (count > 0 && self->plots) {
        head.rows = list_head(table->rows, MOST_PAGE_ROWS);
        table_write_html(view_page(self), &head);
        view_left_out(self, count - head.rows.count, "more rows");
    }
}

void view_plot(view *self, const plot *figure) {
    clab_error error = {CLAB_OK, ""};
    if (report_folder_prepare(self->plots, &error) == CLAB_OK &&
        plot_draw(figure, self->plots, &error) == CLAB_OK) {
        plot_write_html(view_page(self), figure, self->plots,
                        json_object_size(self->stems) <= STILLS);
        return;
    }
    view_say(self, VIEW_ASIDE, "Not drawn: %s", figure->title);
    if (self->failure.status == CLAB_OK)
        self->failure = error;
}

void view_store_table(view *self, const char *name, const text_table *table) {
    if (!self->plots || self->failure.status != CLAB_OK)
        return;
    const plain_text stem = report_unique_stem(self->stems, name);
    if (report_folder_prepare(self->plots, &self->failure) == CLAB_OK &&
        report_write(self->plots, plain_format("%s.csv", stem.text).text, table_write_csv, table,
                     &self->failure) == CLAB_OK)
        (void)report_write(self->plots, plain_format("%s.tex", stem.text).text, table_write_latex,
                           table, &self->failure);
}

void view_left_out(view *self, size_t count, const char *things) {
    if (count > 0)
        view_say(self, VIEW_ASIDE, "Left out to keep the page small: %zu %s.", count, things);
}
