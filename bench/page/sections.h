/* Each writes the body of one section of the page, or nothing if the records do not support it. */
#ifndef CLAB_PAGE_SECTIONS_H
#define CLAB_PAGE_SECTIONS_H

#include "page/sheet.h"

void section_overview(sheet *page);
void section_overall(sheet *page);
void section_rankings(sheet *page);
void section_fronts(sheet *page);
void section_scaling(sheet *page);
void section_sweeps(sheet *page);
void section_over_time(sheet *page);
void section_convergence(sheet *page);
void section_narrowphases(sheet *page);
void section_replay(sheet *page);
void section_entries(sheet *page);

#endif
