#include "replay/picture.h"

#include "base/interruption.h"
#include "base/plain_text.h"
#include "common/memory.h"
#include "formats/html.h"
#include "formats/output_file.h"
#include "formats/whole_file.h"
#include "plot/gnuplot.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define SCRIPT "draw.gp"
#define PICTURE "picture"

/* The options make text and lines the same size in each. A PNG has twice the pixels, for print. */
static const picture_format FORMATS[] = {
    {".png", false, "pngcairo font 'Helvetica,13' fontscale 1.5 linewidth 2", 2, 1.4},
    {".svg", false, "svg font 'Helvetica,13' dynamic", 1, 0.5},
    {".pdf", false, "pdfcairo font 'Helvetica,13' fontscale 0.56 linewidth 1.5", 1.0 / 96, 0.4},
    {".gif", true, "gif font 'sans,10'", 1, 0.9},
    {".html", true, NULL, 0, 0}};

clab_status picture_format_of(const char *path, const picture_format **format, clab_error *error) {
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < CLAB_COUNT_OF(FORMATS); i++) {
        *format = &FORMATS[i];
        if (strcasecmp(extension, FORMATS[i].extension) == 0)
            return CLAB_OK;
    }
    return CLAB_FAIL(error, CLAB_INVALID,
                     "the extension must be .png, .svg or .pdf for a still, or .gif or .html for "
                     "an animation, unlike in '%s'",
                     path);
}

static plain_text inside(const char *folder, const char *name) {
    return plain_format("%s/%s", folder, name);
}

/* Without panels the script only chooses the terminal. */
static clab_status run_script(const char *folder, const picture_format *format,
                              const player_panel *panels, size_t count, clab_error *error) {
    output_file script;
    CLAB_TRY(output_open(&script, inside(folder, SCRIPT).text, error));
    clab_status status = CLAB_OK;
    if (panels)
        status = picture_script_write(script.stream, format, panels, count, PICTURE, error);
    else
        fprintf(script.stream, "set terminal %s\n", format->terminal);
    if (status == CLAB_OK)
        status = output_commit(&script, error);
    output_abandon(&script);
    return status == CLAB_OK ? gnuplot_run(folder, SCRIPT, error) : status;
}

/* gnuplot never sees the user's file name, some of which it would take for a command. */
static clab_status draw(FILE *stream, const picture_format *format, const player_panel *panels,
                        size_t count, clab_error *error) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !parent[0])
        parent = P_tmpdir;
    plain_text folder = inside(parent, "contactlab-XXXXXX");
    if (!mkdtemp(folder.text))
        return CLAB_FAIL(error, CLAB_IO, "cannot make a scratch folder in '%s': %s", parent,
                         strerror(errno));
    interruption_note_temporary(folder.text);
    const plain_text picture = inside(folder.text, PICTURE);
    clab_status status = run_script(folder.text, format, panels, count, error);
    if (status == CLAB_OK && panels)
        status = gnuplot_check_picture(picture.text, format->extension + 1, error);
    if (status == CLAB_OK && panels)
        status = file_append_to(stream, picture.text, error);
    (void)unlink(inside(folder.text, SCRIPT).text);
    (void)unlink(picture.text);
    (void)rmdir(folder.text);
    interruption_forget_temporary(folder.text);
    return status;
}

clab_status picture_check(const picture_format *format, clab_error *error) {
    const clab_status status = format->terminal ? draw(NULL, format, NULL, 0, error) : CLAB_OK;
    if (status == CLAB_UNSUPPORTED)
        return CLAB_FAIL(error, CLAB_UNSUPPORTED,
                         "a %s file needs gnuplot, which was not found. Install it (Debian and "
                         "Ubuntu: sudo apt install gnuplot-nox), or write an .html file",
                         format->extension);
    if (status != CLAB_OK)
        clab_error_prefix(error, "cannot draw a %s file", format->extension);
    return status;
}

static void write_page(FILE *page, const player_panel *panels, size_t count) {
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<link rel=\"icon\" href=\"data:,\">\n<title>",
          page);
    html_write_text(page, panels->title);
    fputs("</title>\n<style>body { max-width: 64em; margin: auto; padding: 1em; "
          "font-family: sans-serif; }</style>\n",
          page);
    html_files_write_assets(page);
    player_write_assets(page);
    player_write(page, panels, count);
    fputs("</html>\n", page);
}

clab_status picture_write(FILE *stream, const picture_format *format, const player_panel *panels,
                          size_t count, clab_error *error) {
    if (format->terminal)
        return draw(stream, format, panels, count, error);
    write_page(stream, panels, count);
    return CLAB_OK;
}
