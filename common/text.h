/* Numbers and names as users type them. The locale changes nothing. */
#ifndef CLAB_COMMON_TEXT_H
#define CLAB_COMMON_TEXT_H

#include <contactlab/status.h>
#include <stdbool.h>
#include <stddef.h>

enum { CLAB_NUMBER_SIZE = 32 };

/* Reads a whole string as a finite decimal number or a fraction such as 1/60. */
clab_status clab_parse_number(const char *text, double *value, clab_error *error);

/* Reads true, false, yes, no, on, off, 1 or 0, in any letter case. */
clab_status clab_parse_boolean(const char *text, bool *value, clab_error *error);

/* Writes a short text that reads back as the same double, and returns `text`. */
const char *clab_format_number(double value, char text[CLAB_NUMBER_SIZE]);

/* Gives the name of entry `index` of some list, or NULL past its end. */
typedef const char *clab_name_at(const void *list, size_t index);

/* Finds a name in any letter case, with - and _ alike. Failing that, the error reads
 * "unknown WHAT 'NAME'" and offers the whole list if it is short. It suggests a name that NAME
 * starts or is part of, else the nearest one, unless that is far-fetched and the list is shown. */
clab_status clab_find_name(const char *what, const char *name, clab_name_at *name_at,
                           const void *list, size_t *index, clab_error *error);

#endif
