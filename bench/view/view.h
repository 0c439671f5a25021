/* What a command shows. Sentences, tables and plots are given to it once, and it writes them both
 * for the terminal and, if there is one, for a page. */
#ifndef CLAB_VIEW_VIEW_H
#define CLAB_VIEW_VIEW_H

#include "base/memory_stream.h"
#include "plot/plot.h"
#include "view/table.h"

typedef enum view_tone {
    VIEW_HEADING,
    VIEW_TEXT,
    VIEW_LINE,     /* on a terminal it follows the line before without a gap */
    VIEW_VERDICT,  /* who won */
    VIEW_FINDING,  /* only in the list at the top of the page */
    VIEW_ASIDE,    /* only on the page */
    VIEW_TERMINAL, /* only on the terminal */
    VIEW_WARNING,  /* at the top of the page */
    VIEW_LITERAL
} view_tone;

typedef struct view_section {
    const char *id, *title, *guide;
} view_section;

/* It stays where it was opened. */
typedef struct view {
    arena memory;
    memory_stream terminal;
    bool page_only; /* while it is set, the terminal gets nothing */
    bool wants_gap; /* the terminal's next block follows an empty line */

    /* There is a page, and plots are drawn, only if there is a folder for them. */
    report_folder *plots;
    bool is_summary; /* of a study, so there are few plots of a kind, thinned and fit for print */
    memory_stream warnings, findings, contents, body;
    const view_section *section;
    bool section_begun;
    size_t finding_count;
    json_t *stems;      /* the names of the plots so far */
    clab_error failure; /* the first of a plot; the page is written all the same */
} view;

void view_open(view *self);
void view_close(view *self);

/* It is on the page only if something follows it. */
void view_begin(view *self, const view_section *section);

void view_say(view *self, view_tone tone, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* A heading, a verdict, and both as a finding. */
void view_tell(view *self, const char *subject, const char *verdict);

/* Parts the lines that follow from what is on the terminal. */
void view_gap(view *self);

/* An empty table shows nothing. A terminal gets at most `terminal_rows`. */
void view_table(view *self, const text_table *table, size_t terminal_rows);

/* Writes NAME.csv and NAME.tex beside the plots, if there is a folder for those. */
void view_store_table(view *self, const char *name, const text_table *table);

/* Draws it, and puts it on the page. */
void view_plot(view *self, const plot *figure);

/* Says on the page that `count` of `things` are left out, unless that is none. */
void view_left_out(view *self, size_t count, const char *things);

/* The page's stream, within the present section. */
FILE *view_page(view *self);

/* Writes the page. It fails if a plot could not be drawn; an older page then stays as it was. */
clab_status view_write_page(view *self, const char *path, const char *title, const char *about,
                            clab_error *error);

#endif
