#include "plot/plot.h"

#include "base/interruption.h"
#include "formats/output_file.h"
#include "formats/whole_file.h"
#include "plot/gnuplot.h"
#include "plot/plot_parts.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* The data, the script and each picture in turn, then NULL. */
enum { DATA_FILE, SCRIPT_FILE, FIRST_PICTURE };

static const char *extension_at(const plot *self, size_t index) {
    if (index < FIRST_PICTURE)
        return index == DATA_FILE ? "dat" : "gp";
    return plot_picture_extension(self, index - FIRST_PICTURE);
}

static plain_text name_at(const plot *self, size_t index) {
    return plain_format("%s.%s", self->name, extension_at(self, index));
}

static plain_text path_at(const plot *self, const report_folder *folder, size_t index) {
    return report_path(folder, name_at(self, index).text);
}

static void remove_files(const plot *self, const report_folder *folder, size_t first) {
    for (size_t i = first; extension_at(self, i); i++)
        (void)unlink(path_at(self, folder, i).text);
}

/* Without new pictures the old ones go, since they would show older data. */
static clab_status publish(const plot *self, const report_folder *draft,
                           const report_folder *folder, bool drawn, clab_error *error) {
    for (size_t i = FIRST_PICTURE; drawn && extension_at(self, i); i++)
        CLAB_TRY(gnuplot_check_picture(path_at(self, draft, i).text, extension_at(self, i), error));
    if (!drawn)
        remove_files(self, folder, FIRST_PICTURE);
    for (size_t i = 0; drawn ? extension_at(self, i) != NULL : i < FIRST_PICTURE; i++)
        if (rename(path_at(self, draft, i).text, path_at(self, folder, i).text) != 0)
            return CLAB_FAIL(error, CLAB_IO, "cannot write '%s': %s", path_at(self, folder, i).text,
                             strerror(errno));
    return CLAB_OK;
}

/* If gnuplot fails, an older plot stays. If there is none, the script is left to be looked at. */
static clab_status draw_in(const plot *self, const report_folder *draft, report_folder *folder,
                           clab_error *error) {
    const plain_text script = name_at(self, SCRIPT_FILE);
    CLAB_TRY(report_write(draft, name_at(self, DATA_FILE).text, plot_write_data, self, error));
    CLAB_TRY(report_write(draft, script.text, plot_write_script, self, error));
    const clab_status status = gnuplot_run(draft->path, script.text, error);
    folder->gnuplot_missing |= status == CLAB_UNSUPPORTED;
    if (status == CLAB_OK || status == CLAB_UNSUPPORTED)
        return publish(self, draft, folder, status == CLAB_OK, error);
    if (!interruption_signal() && !file_exists(path_at(self, folder, FIRST_PICTURE).text))
        (void)publish(self, draft, folder, false, NULL);
    return status;
}

/* gnuplot writes in place, so it works in a folder apart. The name is always the same, so that
 * drawing again clears what a killed process left. */
clab_status plot_draw(const plot *self, report_folder *folder, clab_error *error) {
    const plain_text path = report_path(folder, plain_format(".%s.part", self->name).text);
    const report_folder draft = {.path = path.text};
    CLAB_TRY(output_make_folder(draft.path, error));
    const clab_status status = draw_in(self, &draft, folder, error);
    remove_files(self, &draft, DATA_FILE);
    output_sweep(draft.path);
    (void)rmdir(draft.path);
    return status;
}
