#include "formats/contacts_file.h"

#include "common/memory.h"
#include "common/vec2.h"
#include "formats/csv_numbers.h"

#include <stdbool.h>

/* Friction this close to its limit, as a share of it, is at the limit: far above the rounding of
 * a float, and far below the reserve of a contact that sticks. */
#define FRICTION_LIMIT_TOLERANCE 1e-5

static const char *point_state(const clab_contacts *contacts, size_t manifold, size_t point) {
    if (!(contacts->normal_impulse[point] > 0))
        return "open";
    const double limit = contacts->friction[manifold] * contacts->normal_impulse[point];
    const double friction = fabs(contacts->tangent_impulse[point]);
    return friction >= limit * (1 - FRICTION_LIMIT_TOLERANCE) ? "slip" : "stick";
}

/* From the nearer centre, since the anchor on a huge ground has lost digits in single precision. */
static clab_vec2 point_position(const clab_bodies *bodies, const clab_contacts *contacts,
                                size_t manifold, size_t point) {
    const clab_vec2 from_a = {contacts->anchor_ax[point], contacts->anchor_ay[point]};
    const clab_vec2 from_b = {contacts->anchor_bx[point], contacts->anchor_by[point]};
    const bool a_is_nearer = vec2_length(from_a) <= vec2_length(from_b);
    const int32_t body = a_is_nearer ? contacts->body_a[manifold] : contacts->body_b[manifold];
    return vec2_add((clab_vec2){bodies->x[body], bodies->y[body]}, a_is_nearer ? from_a : from_b);
}

static void write_point(FILE *stream, const clab_bodies *bodies, const clab_contacts *contacts,
                        size_t manifold, size_t point, double residual) {
    const clab_vec2 position = point_position(bodies, contacts, manifold, point);
    const double numbers[] = {
        position.x,
        position.y,
        contacts->normal_x[manifold],
        contacts->normal_y[manifold],
        contacts->depth[point],
        contacts->normal_impulse[point],
        contacts->tangent_impulse[point],
        contacts->friction[manifold],
    };
    (void)fprintf(stream, "%d,%d,%d,%d,%d", contacts->body_a[manifold], contacts->body_b[manifold],
                  contacts->shape_a[manifold], contacts->shape_b[manifold],
                  contacts->feature[point]);
    csv_append_numbers(stream, numbers, CLAB_COUNT_OF(numbers));
    (void)fprintf(stream, ",%s", point_state(contacts, manifold, point));
    csv_append_numbers(stream, &residual, 1);
    (void)fputc('\n', stream);
}

void contacts_write(FILE *stream, const clab_bodies *bodies, const clab_contacts *contacts,
                    const double *residuals) {
    (void)fputs("body_a,body_b,shape_a,shape_b,feature,x,y,normal_x,normal_y,depth,"
                "normal_impulse,tangent_impulse,friction,state,residual\n",
                stream);
    for (size_t i = 0; i < contacts->count; i++)
        for (int32_t point = contacts->first_point[i]; point < contacts->first_point[i + 1];
             point++)
            write_point(stream, bodies, contacts, i, (size_t)point,
                        residuals ? residuals[point] : NAN);
}
