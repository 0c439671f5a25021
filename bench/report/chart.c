#include "report/chart.h"

#include "common/memory.h"

/* A line of a summary's plots is some 600 pixels long, and its spikes survive thinning. The lines
 * of a crowded plot share what five would have. */
enum { LINE_POINTS = 160, LEAST_LINE_POINTS = 60, PLOT_POINTS = 5 * LINE_POINTS, MOST_LINES = 36 };

static const key_set NAMES = KEY_LABEL | KEY_FAMILY;

/* Solvers that were not fitted have plots of their own, beside those of the budgets. */
static bool is_beside_budgets(const chart *self, const run_keys *first, list all) {
    return (self->shared & KEY_BUDGET) && !first->budget[0] && list_find(all, keys_have_budget);
}

static plain_text name_of(view *out, const chart *self, const run_keys *first, list all) {
    if (self->plot.name)
        return report_unique_stem(out->stems, self->plot.name);
    plain_text name = plain_format("%s-%s", self->kind, report_scene_stem(self->subject).text);
    const plain_text conditions = keys_words(first, keys_varied(all, self->shared));
    if (conditions.text[0])
        name = plain_format("%s-%s", name.text, plain_file_stem(conditions.text).text);
    if (is_beside_budgets(self, first, all))
        name = plain_format("%s-no-budget", name.text);
    return report_unique_stem(out->stems, name.text);
}

static plain_text subtitle_of(const chart *self, const run_keys *first, key_set varied, list all) {
    const key_set alone = KEY_MACHINE & ~keys_varied(all, KEY_MACHINE);
    const key_set told = (self->shared | self->apart) & ~(NAMES | varied | alone);
    const plain_text words = wording_join(is_beside_budgets(self, first, all) ? "no budget" : "",
                                          keys_words(first, told).text);
    return plain_format("%s%s%s", self->note, words.text[0] ? "; " : "", words.text);
}

typedef struct line {
    double color;
    list rows;
} line;

/* The lines of one family stand together, and differ in their dashes. */
static clab_status add_lines(chart *self, list groups, key_set varied, clab_error *error) {
    list lines = {.memory = groups.memory};
    FOR_EACH(list, rows, groups)
        *LIST_NEW(&lines, line) = (line){(double)((run_keys *)rows->items[0])->color, *rows};
    list_sort(lines, offsetof(line, color));
    plot_style style = {SIZE_MAX, 0};
    FOR_EACH(const line, each, lines) {
        const run_keys *first = each->rows.items[0];
        style = (plot_style){first->color, first->color == style.color ? style.dash + 1 : 0};
        const plain_text legend = keys_words(first, (self->apart & NAMES) | varied);
        CLAB_TRY(self->add(&self->plot, each->rows, legend.text, style, self->context, error));
    }
    return CLAB_OK;
}

void chart_show(view *out, chart shown, list rows, list all) {
    if (!out->plots)
        return;
    /* What an engine has of its own is no condition. */
    const list ours = list_without(rows, keys_of_engine);
    const list leading = ours.count > 0 ? ours : rows;
    const key_set always = out->is_summary ? 0 : shown.apart & KEY_NARROWPHASE;
    const key_set varied = keys_varied(leading, shown.apart & ~NAMES) | always;
    const list groups = keys_group(rows, shown.apart);
    const list drawn = list_head(groups, out->is_summary ? MOST_LINES : SIZE_MAX);
    const plain_text name = name_of(out, &shown, leading.items[0], all);
    const plain_text title = plain_format("%s: %s", shown.title, shown.subject);
    plain_text subtitle = subtitle_of(&shown, leading.items[0], varied, all);
    if (drawn.count < groups.count)
        subtitle = plain_format("%s; %zu of %zu lines", subtitle.text, drawn.count, groups.count);
    shown.plot.name = name.text;
    shown.plot.title = title.text;
    shown.plot.subtitle = subtitle.text;
    shown.plot.for_print |= out->is_summary;
    if (out->is_summary)
        shown.plot.most_points =
            clab_max_size(LEAST_LINE_POINTS, clab_min_size(LINE_POINTS, PLOT_POINTS / drawn.count));
    if (add_lines(&shown, drawn, varied, &out->failure) == CLAB_OK)
        view_plot(out, &shown.plot);
    plot_release(&shown.plot);
}
