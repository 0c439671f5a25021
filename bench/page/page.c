#include "page/page.h"

clab_status page_write(const results *set, report_folder *folder, json_t **summary,
                       clab_error *error) {
    (void)set, (void)folder, (void)error;
    *summary = json_object();
    return CLAB_OK;
}

void page_print_summary(FILE *stream, const json_t *summary) {
    (void)stream, (void)summary;
}
