#include "replay/picture.h"

#include "base/fields.h"
#include "base/plain_text.h"
#include "common/vec2.h"
#include "plot/gnuplot.h"
#include "replay/reader.h"

#include <stdlib.h>
#include <string.h>

/* The page, in pixels. Its graph is as high as the view needs, within limits. */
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

/* Each of a window's sides can add a vertex to a convex polygon, and rounding a few more. */
enum { OUTLINE_MOST_SIDES = 512, OUTLINE_ROOM = OUTLINE_MOST_SIDES + 2 * CLAB_MAX_VERTICES + 16 };

typedef struct window {
    clab_vec2 low, high;
    double pixel; /* m */
} window;

typedef struct outline {
    size_t count; /* 0 if the shape is out of sight */
    clab_vec2 vertices[OUTLINE_ROOM];
} outline;

typedef struct drawing {
    FILE *script;
    const player_panel *panel;
    replay_reader reader;
    window shown;
    double height;             /* pixels */
    double metres_per_impulse; /* NaN without impulses */
    double mark_size;          /* as in picture_format */
} drawing;

static double clamp(double value, double least, double most) {
    return fmax(least, fmin(value, most));
}

/* A typical impulse is drawn as long as a typical body is wide. */
static void lay_out(drawing *self) {
    const json_t *replay = self->panel->replay;
    const clab_vec2 low = self->reader.low, size = vec2_sub(self->reader.high, low);
    const double graph_height =
        round(clamp(GRAPH_WIDTH * size.y / size.x, LOWEST_GRAPH, HIGHEST_GRAPH));
    const double pixel = fmax(size.x / GRAPH_WIDTH, size.y / graph_height);
    const clab_vec2 center = vec2_add(low, vec2_scale(0.5, size));
    const clab_vec2 half = vec2_scale(pixel / 2, (clab_vec2){GRAPH_WIDTH, graph_height});
    self->shown = (window){vec2_sub(center, half), vec2_add(center, half), pixel};
    self->height = TOP + graph_height + BOTTOM;
    self->metres_per_impulse =
        clamp(field_number(replay, "typical_size"), SHORTEST_BAR * pixel, LONGEST_BAR * pixel) /
        field_number(replay, "typical_impulse");
}

static void write_terminal(const drawing *self, const picture_format *format, const char *output) {
    fprintf(self->script, "set encoding utf8\nset terminal %s size %g,%g noenhanced",
            format->terminal, format->units_per_pixel * WIDTH,
            format->units_per_pixel * self->height);
    if (format->animated) {
        const double stride = field_number(json_array_get(self->reader.frames, 1), "step");
        const double ticks =
            GIF_TICKS_PER_SECOND * stride * field_number(self->panel->replay, "dt");
        fprintf(self->script, " animate delay %.0f",
                clamp(ticks, GIF_SHORTEST_DELAY, GIF_LONGEST_DELAY));
    }
    fprintf(self->script, " background '#ffffff'\nset output '%s'\n", output);
}

static void write_axes(const drawing *self) {
    fprintf(self->script,
            "set lmargin at screen %g\nset rmargin at screen %g\n"
            "set bmargin at screen %g\nset tmargin at screen %g\n"
            "set xrange [%.17g:%.17g]\nset yrange [%.17g:%.17g]\n"
            "set format xy '%%.12g'\nset tics out nomirror scale 0.5\nset xlabel 'x (m)'\n"
            "set ylabel 'y (m)'\nset clip two\nunset key\n",
            (double)LEFT / WIDTH, 1 - (double)RIGHT / WIDTH, BOTTOM / self->height,
            1 - TOP / self->height, self->shown.low.x, self->shown.high.x, self->shown.low.y,
            self->shown.high.y);
}

/* A label replaces the one before it with the same tag. */
enum { TAG_TITLE = 1, TAG_CAPTION, TAG_LEGEND };

static void write_label(const drawing *self, int tag, const char *text, double x, double from_top) {
    fprintf(self->script, "set label %d ", tag);
    gnuplot_write_string(self->script, text);
    fprintf(self->script, " at screen %g,%g %s\n", x / WIDTH, 1 - from_top / self->height,
            tag == TAG_LEGEND ? "right" : "left");
}

/* The bar stands for an impulse of one significant digit. */
static void write_legend(const drawing *self) {
    const double most = LONGEST_BAR * self->shown.pixel / self->metres_per_impulse;
    const double power = pow(10, floor(log10(most)));
    const double impulse = power * floor(most / power);
    const double left = WIDTH - RIGHT - LONGEST_BAR * impulse / most;
    fprintf(self->script,
            "set arrow from screen %g,%g rto screen %g,0 nohead linewidth 2 linecolor rgb '%s'\n",
            left / WIDTH, 1 - CAPTION_FROM_TOP / self->height, (WIDTH - RIGHT - left) / WIDTH,
            IMPULSE_COLOR);
    write_label(self, TAG_LEGEND, plain_format("impulse of %g N·s", impulse).text,
                left - LEGEND_GAP, CAPTION_FROM_TOP);
}

static void write_heading(const drawing *self) {
    write_label(self, TAG_TITLE, plain_shorten(self->panel->title, TITLE_COLUMNS).text, LEFT,
                TITLE_FROM_TOP);
    if (!isnan(self->metres_per_impulse))
        write_legend(self);
    else if (json_is_false(json_object_get(self->panel->replay, "has_contacts")))
        write_label(self, TAG_LEGEND, "this engine shows no impulses", WIDTH - RIGHT,
                    CAPTION_FROM_TOP);
}

enum { LEAST_SIDES = 8 };
#define CIRCLE_ERROR 0.1 /* pixels between a circle and the polygon that stands for it */

static double number_at(const json_t *shape, size_t index) {
    return json_number_value(json_array_get(shape, index));
}

static clab_vec2 point_at(const json_t *shape, size_t index, double unit) {
    return (clab_vec2){unit * number_at(shape, 2 * index), unit * number_at(shape, 2 * index + 1)};
}

/* A chord of a regular n-gon lies about r (pi / n)^2 / 2 inside the circle. */
static double sides_of_circle(double radius, double pixel) {
    return clamp(M_PI * sqrt(radius / (2 * CIRCLE_ERROR * pixel)), LEAST_SIDES, OUTLINE_MOST_SIDES);
}

static void trace_circle(outline *self, clab_vec2 center, double radius, double pixel) {
    self->count = (size_t)sides_of_circle(radius, pixel);
    for (size_t i = 0; i < self->count; i++) {
        const double angle = 2 * M_PI * (double)i / (double)self->count;
        self->vertices[i] = vec2_add(center, (clab_vec2){radius * cos(angle), radius * sin(angle)});
    }
}

/* Each vertex gets an arc, from the normal of the edge before it to that of the edge after. */
static void trace_rounded(outline *self, const json_t *shape, double unit, double pixel) {
    const size_t corners = json_array_size(shape) / 2;
    const double radius = unit * number_at(shape, 2 * corners);
    const double stride = 2 * M_PI / sides_of_circle(radius, pixel);
    self->count = 0;
    for (size_t i = 0; i < corners; i++) {
        const clab_vec2 corner = point_at(shape, i, unit);
        const clab_vec2 in = vec2_sub(corner, point_at(shape, (i + corners - 1) % corners, unit));
        const clab_vec2 out = vec2_sub(point_at(shape, (i + 1) % corners, unit), corner);
        const double turn = atan2(fabs(vec2_cross(in, out)), vec2_dot(in, out));
        const int chords = radius > 0 ? (int)ceil(turn / stride) : 0;
        for (int k = 0; k <= chords && self->count < OUTLINE_ROOM; k++) {
            const double angle = atan2(-in.x, in.y) + (k > 0 ? turn * k / chords : 0);
            self->vertices[self->count++] =
                vec2_add(corner, (clab_vec2){radius * cos(angle), radius * sin(angle)});
        }
    }
}

/* Keeps the part behind the line through `corner`, as Sutherland and Hodgman do. */
static void cut(outline *self, clab_vec2 corner, clab_vec2 outward) {
    clab_vec2 kept[OUTLINE_ROOM];
    size_t count = 0;
    for (size_t i = 0; i < self->count && count + 2 <= OUTLINE_ROOM; i++) {
        const clab_vec2 from = self->vertices[i], to = self->vertices[(i + 1) % self->count];
        const double from_beyond = vec2_dot(vec2_sub(from, corner), outward);
        const double to_beyond = vec2_dot(vec2_sub(to, corner), outward);
        if (from_beyond <= 0)
            kept[count++] = from;
        if ((from_beyond <= 0) != (to_beyond <= 0))
            kept[count++] = vec2_add(
                from, vec2_scale(from_beyond / (from_beyond - to_beyond), vec2_sub(to, from)));
    }
    memcpy(self->vertices, kept, count * sizeof *kept);
    self->count = count;
}

/* A replay's shape as a polygon in the world. Its numbers are in `unit` metres. */
static void outline_of(outline *self, const json_t *shape, double unit, const clab_pose *pose,
                       double pixel) {
    if (json_array_size(shape) == CIRCLE_NUMBERS) {
        trace_circle(self, point_at(shape, 0, unit), unit * number_at(shape, 2), pixel);
    } else if (json_array_size(shape) % 2 == 1) {
        trace_rounded(self, shape, unit, pixel);
    } else {
        self->count = json_array_size(shape) / 2;
        for (size_t i = 0; i < self->count; i++)
            self->vertices[i] = point_at(shape, i, unit);
    }
    for (size_t i = 0; i < self->count; i++)
        self->vertices[i] = pose_transform(pose, self->vertices[i]);
}

static void write_point(FILE *script, clab_vec2 point) {
    fprintf(script, "%.14g %.14g\n", point.x, point.y);
}

/* gnuplot warns of a block without points, so each ends with one that draws nothing. */
static void end_block(const drawing *self) {
    write_point(self->script, self->shown.low);
    fputs("END\n", self->script);
}

/* gnuplot's own clipping goes wrong for a polygon with vertices far outside, as a ground has. */
static void write_outline(const drawing *self, outline *polygon) {
    cut(polygon, self->shown.low, (clab_vec2){-1, 0});
    cut(polygon, self->shown.low, (clab_vec2){0, -1});
    cut(polygon, self->shown.high, (clab_vec2){1, 0});
    cut(polygon, self->shown.high, (clab_vec2){0, 1});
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
    /* As in end_block, but out of sight, since a mark or a thick line would show in the corner. */
    write_point(self->script, vec2_sub(vec2_scale(2, self->shown.low), self->shown.high));
    fputs("END\n", self->script);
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

static void write_frame(const drawing *self, bool last) {
    const json_t *replay = self->panel->replay;
    const json_int_t step = self->reader.step;
    const bool diverged = last && json_is_true(json_object_get(replay, "diverged"));
    const double dt = field_number(replay, "dt"), collapse = self->panel->collapse_time;
    plain_text caption = plain_format("%.4g s, step %lld", (double)step * dt, step);
    if (diverged)
        caption = plain_format("%s; the next step diverged", caption.text);
    else if ((double)step >= round(collapse / dt))
        caption = plain_format("%s; collapsed at %.3g s", caption.text, collapse);
    write_label(self, TAG_CAPTION, with_widest_gap(self, caption).text, LEFT, CAPTION_FROM_TOP);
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
    fputc('\n', self->script);
}

static clab_status write_all(drawing *self, const picture_format *format, const char *output,
                             clab_error *error) {
    CLAB_TRY(replay_open(&self->reader, self->panel->replay, error));
    lay_out(self);
    write_terminal(self, format, output);
    write_axes(self);
    write_heading(self);
    for (size_t left = self->reader.frame_count; left > 0; left--) {
        CLAB_TRY(replay_next(&self->reader, error));
        if (format->animated || left == 1)
            write_frame(self, left == 1);
    }
    fputs("unset output\n", self->script);
    return CLAB_OK;
}

clab_status picture_script_write(FILE *script, const picture_format *format,
                                 const player_panel *panel, const char *output, clab_error *error) {
    drawing self = {.script = script, .panel = panel, .mark_size = format->mark_size};
    const clab_status status = write_all(&self, format, output, error);
    replay_close(&self.reader);
    return status;
}
