/* The page while it is being written: what its sections read, and where they write. */
#ifndef CLAB_PAGE_SHEET_H
#define CLAB_PAGE_SHEET_H

#include "formats/report_folder.h"
#include "results/results.h"

typedef struct sheet {
    const results *set;
    json_t *machines, *entries, *summary;
    json_t *families; /* the number of each, which chooses its colour */
    json_t *stems;    /* the names of the plots so far */
    report_folder plots;
    clab_error failure; /* the first of a plot; the page is written all the same */
    FILE *stream;
} sheet;

/* Derives all that the sections read. `plots_path` must outlive the sheet. */
void sheet_open(sheet *self, const results *set, const char *plots_path);
void sheet_close(sheet *self);

/* The number of the family of a record or an entry. */
size_t sheet_family(const sheet *self, const json_t *row);

/* Writes <TAG>text</TAG>. The tag may have attributes, and is not escaped; the text is. */
void sheet_element(const sheet *self, const char *tag, const char *text);

/* Says that `count` of `things` are left out, unless that is none. */
void sheet_left_out(const sheet *self, size_t count, const char *things);

/* "machine N" if there are several, else nothing. */
plain_text sheet_machine(const sheet *self, const json_t *row);

#endif
