/* gnuplot's SVG as the address of an image. There no script runs, and no id clashes with another
 * plot's, whatever the file holds. */
#ifndef CLAB_PAGE_SVG_ADDRESS_H
#define CLAB_PAGE_SVG_ADDRESS_H

#include <stdio.h>

/* Writes a data address for an attribute in double quotes. It leaves out what does not show, which
 * is about half of the file. */
void svg_write_address(FILE *stream, const char *svg);

#endif
