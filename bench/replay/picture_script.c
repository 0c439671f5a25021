#include "replay/picture.h"

#include "base/fields.h"
#include "base/plain_text.h"
#include "metrics/contact_points.h"
#include "plot/gnuplot.h"
#include "replay/outline.h"
#include "replay/reader.h"
#include "replay/replay.h"

#include <stdlib.h>
#include <string.h>

/* A panel, in pixels. Its graph is as high as the view needs, within limits. */
enum {
    WIDTH = 800,
    LEFT = 80,
    RIGHT = 30,
    TOP = 62,
    BOTTOM = 66,
    GRAPH_WIDTH = WIDTH - LEFT - RIGHT,
    LOWEST_GRAPH = 240,
    HIGHEST_GRAPH = 600,
    TITLE_FROM_TOP = 20,
    CAPTION_FROM_TOP = 44,
    LEGEND_GAP = 8,
    SHORTEST_BAR = 6,
    LONGEST_BAR = 80,
    TITLE_COLUMNS = 80
};

/* A GIF counts hundredths of a second, and browsers slow down a frame that has fewer than two. */
enum { GIF_TICKS_PER_SECOND = 100, GIF_SHORTEST_DELAY = 2, GIF_LONGEST_DELAY = 100 };

#define STATIC_COLOR "#888888"
#define IMPULSE_COLOR "#b2182b"
#define JOINT_COLOR "#222222"
#define GAP_COLOR "#e000c0"
#define FILL_OPACITY 0.3

/* Pixels. A narrower gap is left out, since a line's caps alone would show it. */
#define NARROWEST_GAP 0.5
enum { HATCH_SPACING = 6, HATCH_DEPTH = 5, HATCH_REACH = WIDTH };

/* An anchor's mark has its full size on a body this many pixels wide, and shrinks with it. */
enum { FULL_MARK_BODY = 50 };
#define SMALLEST_MARK 0.1

typedef struct window {
    clab_vec2 low, high;
    double pixel; /* m */
} window;

typedef struct drawing {
    FILE *script;
    const player_panel *panel;
    replay_reader reader;
    window shown;
    double height;             /* pixels */
    double metres_per_impulse; /* NaN without impulses */
    double mark_size;          /* as in picture_format */
    clab_vec2 corner, page;    /* pixels from the page's top left; and its size */
} drawing;

/* All panels show the same part of the world. A typical impulse is drawn as long as a typical body
 * is wide. */
static void lay_out(drawing *all, size_t count) {
    clab_vec2 low = all->reader.low, high = all->reader.high;
    double impulse = NAN;
    for (const drawing *each = all; each < all + count; each++) {
        low = (clab_vec2){fmin(low.x, each->reader.low.x), fmin(low.y, each->reader.low.y)};
        high = (clab_vec2){fmax(high.x, each->reader.high.x), fmax(high.y, each->reader.high.y)};
        impulse = isnan(impulse) ? field_number(each->panel->replay, "typical_impulse") : impulse;
    }
    const clab_vec2 size = vec2_sub(high, low), center = vec2_add(low, vec2_scale(0.5, size));
    const double graph_height =
        round(clamp(GRAPH_WIDTH * size.y / size.x, LOWEST_GRAPH, HIGHEST_GRAPH));
    const double pixel = fmax(size.x / GRAPH_WIDTH, size.y / graph_height);
    const clab_vec2 half = vec2_scale(pixel / 2, (clab_vec2){GRAPH_WIDTH, graph_height});
    const double bar = clamp(field_number(all->panel->replay, "typical_size"), SHORTEST_BAR * pixel,
                             LONGEST_BAR * pixel);
    const double height = TOP + graph_height + BOTTOM;
    const size_t columns = count > 1 ? 2 : 1, rows = (count + columns - 1) / columns;
    for (size_t i = 0; i < count; i++) {
        const size_t row = i / columns;
        all[i].shown = (window){vec2_sub(center, half), vec2_add(center, half), pixel};
        all[i].height = height;
        all[i].metres_per_impulse = bar / impulse;
        all[i].corner = (clab_vec2){(double)(WIDTH * (i % columns)), height * (double)row};
        all[i].page = (clab_vec2){(double)(WIDTH * columns), height * (double)rows};
    }
}

/* From a panel's pixels to gnuplot's shares of the page. */
static clab_vec2 on_screen(const drawing *self, double x, double from_top) {
    return (clab_vec2){(self->corner.x + x) / self->page.x,
                       1 - (self->corner.y + from_top) / self->page.y};
}

static double step_of_frame(const drawing *self, size_t frame) {
    return field_number(json_array_get(self->reader.frames, frame), "step");
}

static void write_terminal(const drawing *self, const picture_format *format, const char *output) {
    fprintf(self->script, "set encoding utf8\nset terminal %s size %g,%g noenhanced",
            format->terminal, format->units_per_pixel * self->page.x,
            format->units_per_pixel * self->page.y);
    if (format->animated) {
        const double ticks = GIF_TICKS_PER_SECOND * field_number(self->panel->replay, "dt") *
                             (step_of_frame(self, 1) - step_of_frame(self, 0));
        fprintf(self->script, " animate delay %.0f",
                clamp(ticks, GIF_SHORTEST_DELAY, GIF_LONGEST_DELAY));
    }
    fprintf(self->script,
            " background '#ffffff'\nset output '%s'\n"
            "set xrange [%.17g:%.17g]\nset yrange [%.17g:%.17g]\n"
            "set format xy '%%.12g'\nset tics out nomirror scale 0.5\nset xlabel 'x (m)'\n"
            "set ylabel 'y (m)'\nset clip two\n",
            output, self->shown.low.x, self->shown.high.x, self->shown.low.y, self->shown.high.y);
}

static void write_margins(const drawing *self) {
    const clab_vec2 low = on_screen(self, LEFT, self->height - BOTTOM);
    const clab_vec2 high = on_screen(self, WIDTH - RIGHT, TOP);
    fprintf(self->script,
            "set lmargin at screen %g\nset rmargin at screen %g\n"
            "set bmargin at screen %g\nset tmargin at screen %g\nunset label\nunset arrow\n"
            "set key top right noautotitle samplen 1\n",
            low.x, high.x, low.y, high.y);
}

static void write_label(const drawing *self, const char *text, double x, double from_top,
                        const char *alignment) {
    const clab_vec2 at = on_screen(self, x, from_top);
    fputs("set label ", self->script);
    gnuplot_write_string(self->script, text);
    fprintf(self->script, " at screen %g,%g %s\n", at.x, at.y, alignment);
}

/* The bar stands for an impulse of one significant digit. */
static void write_legend(const drawing *self) {
    const double most = LONGEST_BAR * self->shown.pixel / self->metres_per_impulse;
    const double power = pow(10, floor(log10(most)));
    const double impulse = power * floor(most / power);
    const double left = WIDTH - RIGHT - LONGEST_BAR * impulse / most;
    const clab_vec2 start = on_screen(self, left, CAPTION_FROM_TOP);
    fprintf(self->script,
            "set arrow from screen %g,%g rto screen %g,0 nohead linewidth 2 linecolor rgb '%s'\n",
            start.x, start.y, (WIDTH - RIGHT - left) / self->page.x, IMPULSE_COLOR);
    write_label(self, plain_format("impulse of %g N·s", impulse).text, left - LEGEND_GAP,
                CAPTION_FROM_TOP, "right");
}

static void write_heading(const drawing *self) {
    write_label(self, plain_shorten(self->panel->title, TITLE_COLUMNS).text, LEFT, TITLE_FROM_TOP,
                "left");
    if (json_is_false(json_object_get(self->panel->replay, "has_contacts")))
        write_label(self, "this engine shows no impulses", WIDTH - RIGHT, CAPTION_FROM_TOP,
                    "right");
    else if (!isnan(self->metres_per_impulse))
        write_legend(self);
}

static void write_point(FILE *script, clab_vec2 point) {
    fprintf(script, "%.14g %.14g\n", point.x, point.y);
}

/* gnuplot warns of a block without points, so each ends with one that draws nothing. */
static void end_block(const drawing *self) {
    write_point(self->script, self->shown.low);
    fputs("END\n", self->script);
}

/* The same out of sight, since a mark or a thick line would show in the corner. */
static void end_marks(const drawing *self) {
    const clab_vec2 far = vec2_sub(vec2_scale(2, self->shown.low), self->shown.high);
    fprintf(self->script, "%.14g %.14g 0 0 0\nEND\n", far.x, far.y);
}

/* gnuplot's own clipping goes wrong for a polygon with vertices far outside, as a ground has. */
static void write_outline(const drawing *self, outline *polygon) {
    outline_cut(polygon, self->shown.low, (clab_vec2){-1, 0});
    outline_cut(polygon, self->shown.low, (clab_vec2){0, -1});
    outline_cut(polygon, self->shown.high, (clab_vec2){1, 0});
    outline_cut(polygon, self->shown.high, (clab_vec2){0, 1});
    if (polygon->count == 0)
        return;
    for (size_t vertex = 0; vertex <= polygon->count; vertex++)
        write_point(self->script, polygon->vertices[vertex % polygon->count]);
    fputc('\n', self->script);
}

static void write_line(const drawing *self, clab_vec2 from, clab_vec2 to) {
    outline line;
    line.count = 2;
    line.vertices[0] = from;
    line.vertices[1] = to;
    write_outline(self, &line);
}

/* Strokes on the left of a link mark the solid side. Only those near the window are made. */
static void write_hatching(const drawing *self, clab_vec2 from, clab_vec2 to) {
    const double pixel = self->shown.pixel, length = vec2_length(vec2_sub(to, from)) / pixel;
    if (!(length > 0))
        return;
    const clab_vec2 step = vec2_scale(1 / length, vec2_sub(to, from));
    const clab_vec2 stroke = vec2_scale(HATCH_DEPTH, (clab_vec2){step.x - step.y, step.y + step.x});
    const clab_vec2 center = vec2_scale(0.5, vec2_add(self->shown.low, self->shown.high));
    const double nearest = vec2_dot(vec2_sub(center, from), step) / (pixel * pixel);
    const double first = fmax(nearest - HATCH_REACH, 0);
    const double covered = clamp(length - first, 0, 2 * HATCH_REACH);
    const int count = (int)ceil(covered / HATCH_SPACING);
    for (int i = 0; i < count; i++) {
        const clab_vec2 root = vec2_add(from, vec2_scale(first + covered * i / count, step));
        write_line(self, root, vec2_add(root, stroke));
    }
}

static void write_shapes(const drawing *self, const json_t *shapes, const clab_pose *pose) {
    for (size_t i = 0; i < json_array_size(shapes); i++) {
        const json_t *shape = json_array_get(shapes, i);
        outline polygon;
        outline_of(&polygon, shape, self->reader.length_unit, pose, self->shown.pixel);
        if (json_array_size(shape) == LINK_NUMBERS && polygon.count == 2)
            write_hatching(self, polygon.vertices[0], polygon.vertices[1]);
        write_outline(self, &polygon);
    }
}

static void write_body(const drawing *self, const json_t *group, size_t body) {
    const clab_pose pose = replay_pose(&self->reader, body);
    write_shapes(self, json_object_get(group, "shapes"), &pose);
    write_shapes(self, json_object_get(group, "rounded"), &pose);
    write_shapes(self, json_object_get(group, "links"), &pose);
}

static void write_bodies(const drawing *self, const char *block, bool dynamic) {
    fprintf(self->script, "%s << END\n", block);
    const json_t *groups = json_object_get(self->panel->replay, "bodies");
    for (size_t i = 0, body = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        for (const size_t end = body + (size_t)field_number(group, "count"); body < end; body++)
            if (json_is_true(json_object_get(group, "dynamic")) == dynamic)
                write_body(self, group, body);
    }
    end_block(self);
}

/* A bar is centred on its point, since the impulse acts on both bodies. */
static void write_impulses(const drawing *self) {
    fputs("$impulses << END\n", self->script);
    for (size_t layer = 0; layer < self->reader.layer_count; layer++) {
        for (size_t body = 0; body < self->reader.body_count; body++) {
            replay_point point;
            if (!replay_point_at(&self->reader, layer, body, &point))
                continue;
            const clab_vec2 half = vec2_scale(self->metres_per_impulse / 2, point.impulse);
            write_point(self->script, vec2_sub(point.position, half));
            write_point(self->script, vec2_add(point.position, half));
            fputc('\n', self->script);
        }
    }
    end_block(self);
}

static replay_joint joint_at(const drawing *self, size_t index) {
    return replay_joint_at(&self->reader, index,
                           field_number(self->panel->replay, "typical_size") / 2);
}

static void write_track(const drawing *self, const replay_joint *joint) {
    if (vec2_length(vec2_sub(joint->line[1], joint->line[0])) > 0)
        write_line(self, joint->line[0], joint->line[1]);
}

static void write_gap(const drawing *self, const replay_joint *joint) {
    if (joint->gap >= NARROWEST_GAP * self->shown.pixel)
        write_line(self, joint->allowed, joint->anchors[1]);
}

static void write_anchors(const drawing *self, const replay_joint *joint) {
    write_point(self->script, joint->anchors[0]);
    write_point(self->script, joint->anchors[1]);
}

static void write_joints(const drawing *self, const char *block,
                         void (*write_part)(const drawing *self, const replay_joint *joint)) {
    fprintf(self->script, "%s << END\n", block);
    for (size_t i = 0; i < json_array_size(self->reader.joints); i++) {
        const replay_joint joint = joint_at(self, i);
        write_part(self, &joint);
    }
    end_marks(self);
}

static void write_joint_style(const drawing *self) {
    const double body = field_number(self->panel->replay, "typical_size") / self->shown.pixel;
    fprintf(self->script,
            ", $tracks with lines linecolor rgb '" JOINT_COLOR "', "
            "$anchors with points pointtype 7 pointsize %g linecolor rgb "
            "'" JOINT_COLOR "', $gaps with lines linewidth 3 linecolor rgb '" GAP_COLOR "'",
            self->mark_size * clamp(body / FULL_MARK_BODY, SMALLEST_MARK, 1));
}

/* The caption tells of a gap that is too narrow to be seen, too. */
static plain_text with_widest_gap(const drawing *self, plain_text caption) {
    double widest = 0;
    for (size_t i = 0; i < json_array_size(self->reader.joints); i++)
        widest = fmax(widest, joint_at(self, i).gap);
    return widest > 0 ? plain_format("%s; joints open by %.2g m", caption.text, widest) : caption;
}

/* The fill is the colour mixed with white here, since a GIF has no transparency. */
static void write_body_style(FILE *script, const char *block, const char *color) {
    enum { CHANNEL_BITS = 8, WHITE = 255, CHANNELS = 3 };
    const long full = strtol(color + 1, NULL, 16);
    long pale = 0;
    for (int shift = 0; shift < CHANNELS * CHANNEL_BITS; shift += CHANNEL_BITS)
        pale |= lround(WHITE - FILL_OPACITY * (double)(WHITE - (full >> shift & WHITE))) << shift;
    fprintf(script,
            "%s with filledcurves closed fillstyle solid noborder fillcolor rgb '#%06lx', "
            "%s with lines linecolor rgb '#%06lx', ",
            block, pale, block, full);
}

/* Whether a deeper point's label would lie on this one's. Beyond some number none is legible. */
static bool is_covered(const drawing *self, size_t index) {
    enum { MOST_LEGIBLE = 2000, LABEL_WIDTH = 20, LABEL_HEIGHT = 10 };
    const json_t *marks = self->reader.marks, *own = json_array_get(marks, index);
    const double pixel = self->shown.pixel / self->reader.length_unit;
    for (size_t i = 0; i < json_array_size(marks) && json_array_size(marks) <= MOST_LEGIBLE; i++) {
        const json_t *other = json_array_get(marks, i);
        const double deeper = number_at(other, MARK_DEPTH) - number_at(own, MARK_DEPTH);
        if ((deeper > 0 || (deeper == 0 && i < index)) &&
            fabs(number_at(other, MARK_X) - number_at(own, MARK_X)) < LABEL_WIDTH * pixel &&
            fabs(number_at(other, MARK_Y) - number_at(own, MARK_Y)) < LABEL_HEIGHT * pixel)
            return true;
    }
    return false;
}

static void write_marks(const drawing *self) {
    fprintf(self->script, "y_beyond = %.14g\n$numbers << END\n",
            2 * self->shown.low.y - self->shown.high.y);
    for (size_t body = 0; body < self->reader.body_count; body++) {
        const clab_vec2 at = replay_pose(&self->reader, body).position;
        fprintf(self->script, "%.14g %.14g %zu\n", at.x, at.y, body);
    }
    end_marks(self);
    fputs("$marks << END\n", self->script);
    for (size_t i = 0; i < json_array_size(self->reader.marks); i++) {
        const json_t *mark = json_array_get(self->reader.marks, i);
        const double unit = self->reader.length_unit, mm = 1e3 * number_at(mark, MARK_DEPTH);
        fprintf(self->script, "%.14g %.14g %.*f %.0f %d\n", unit * number_at(mark, MARK_X),
                unit * number_at(mark, MARK_Y), fabs(mm) < 10 ? 1 : 0, mm,
                number_at(mark, MARK_STATE), is_covered(self, i));
    }
    end_marks(self);
}

static void write_mark_styles(const drawing *self, unsigned marks) {
    static const char *const STYLES[POINT_STATES] = {"6 linecolor rgb '#555555' title 'open'",
                                                     "5 linecolor rgb '#007a3d' title 'sticks'",
                                                     "9 linecolor rgb '#d55e00' title 'slips'"};
    if (marks & MARK_NUMBERS)
        fputs(", $numbers using 1:2:3 with labels", self->script);
    for (int state = 0; (marks & MARK_SLIP) && state < POINT_STATES; state++)
        fprintf(self->script,
                ", $marks using 1:($4 == %d ? $2 : y_beyond) with points pointsize %g pointtype %s",
                state, 1.6 * self->mark_size, STYLES[state]);
    if (marks & MARK_DEPTHS)
        fputs(", $marks using 1:($5 == 1 ? y_beyond : $2):3 with labels offset 0,-0.7 font ',9'",
              self->script);
}

static void write_frame(const drawing *self) {
    const bool last = self->reader.frames_read == self->reader.frame_count;
    const unsigned marks =
        (unsigned)json_integer_value(json_object_get(self->panel->replay, "marks"));
    const json_t *replay = self->panel->replay;
    const json_int_t step = self->reader.step;
    const bool diverged = last && json_is_true(json_object_get(replay, "diverged"));
    const double dt = field_number(replay, "dt"), collapse = self->panel->collapse_time;
    plain_text caption = plain_format("%.4g s, step %lld", (double)step * dt, step);
    if (diverged)
        caption = plain_format("%s; the next step diverged", caption.text);
    else if ((double)step >= round(collapse / dt))
        caption = plain_format("%s; collapsed at %.3g s", caption.text, collapse);
    if (marks & MARK_DEPTHS)
        caption = plain_format("%s; depths in mm", caption.text);
    write_margins(self);
    write_heading(self);
    write_label(self, with_widest_gap(self, caption).text, LEFT, CAPTION_FROM_TOP, "left");
    if (marks)
        write_marks(self);
    write_bodies(self, "$fixed", false);
    write_bodies(self, "$dynamic", true);
    write_impulses(self);
    const bool joined = json_array_size(self->reader.joints) > 0;
    if (joined) {
        write_joints(self, "$tracks", write_track);
        write_joints(self, "$anchors", write_anchors);
        write_joints(self, "$gaps", write_gap);
    }
    fputs("plot ", self->script);
    write_body_style(self->script, "$fixed", STATIC_COLOR);
    write_body_style(self->script, "$dynamic", self->panel->color);
    fputs("$impulses with lines linewidth 2 linecolor rgb '" IMPULSE_COLOR "'", self->script);
    if (joined)
        write_joint_style(self);
    write_mark_styles(self, marks);
    fputc('\n', self->script);
}

/* A run that diverged stays at its last frame while the others go on. */
static clab_status write_all(drawing *all, size_t count, const picture_format *format,
                             const char *output, clab_error *error) {
    size_t frames = 0;
    for (drawing *each = all; each < all + count; each++) {
        CLAB_TRY(replay_open(&each->reader, each->panel->replay, error));
        frames = each->reader.frame_count > frames ? each->reader.frame_count : frames;
    }
    lay_out(all, count);
    write_terminal(all, format, output);
    for (; frames > 0; frames--) {
        for (drawing *each = all; each < all + count; each++)
            if (each->reader.frames_read < each->reader.frame_count)
                CLAB_TRY(replay_next(&each->reader, error));
        if (!format->animated && frames > 1)
            continue;
        fputs(count > 1 ? "set multiplot\n" : "", all->script);
        for (const drawing *each = all; each < all + count; each++)
            write_frame(each);
        fputs(count > 1 ? "unset multiplot\n" : "", all->script);
    }
    fputs("unset output\n", all->script);
    return CLAB_OK;
}

clab_status picture_script_write(FILE *script, const picture_format *format,
                                 const player_panel *panels, size_t count, const char *output,
                                 clab_error *error) {
    drawing all[PICTURE_MOST_PANELS];
    for (size_t i = 0; i < PICTURE_MOST_PANELS; i++)
        all[i] = (drawing){script, &panels[i < count ? i : 0], .mark_size = format->mark_size};
    const clab_status status = write_all(all, count, format, output, error);
    for (size_t i = 0; i < count; i++)
        replay_close(&all[i].reader);
    return status;
}
