/* The input is a folder of results. Each file follows a line such as "--- runs/1.json". A name that
 * comes twice has its first text in the folder `old` and its last in `new`, which gives `diff`
 * something to find and `report` something to merge. The page reads the series and the replays. */
#include "common/memory.h"
#include "diff/diff.h"
#include "formats/output_file.h"
#include "formats/whole_file.h"
#include "page/page.h"
#include "results/gathering.h"
#include "results/records_csv.h"
#include "targets.h"

#include <fnmatch.h>
#include <string.h>

static const char MARK[] = "\n--- ";
static const char *const NAMES[] = {"study.json", "runs.json", "runs/[0-9].json",
                                    "series/[0-9].csv", "replays/[0-9].json"};
static const char *const FOLDERS[] = {"old/runs", "old/series", "old/replays",
                                      "new/runs", "new/series", "new/replays"};
enum { DIFF_THRESHOLD_PERCENT = 10 };

static void unpack_file(char *text) {
    const char *name = strsep(&text, "\n");
    for (size_t i = 0; text && i < CLAB_COUNT_OF(NAMES); i++) {
        if (fnmatch(NAMES[i], name, 0) != 0)
            continue;
        if (!file_exists(plain_format("old/%s", name).text))
            fuzz_write(plain_format("old/%s", name).text, text, strlen(text));
        fuzz_write(plain_format("new/%s", name).text, text, strlen(text));
    }
}

static void unpack(char *text) {
    for (size_t i = 0; i < CLAB_COUNT_OF(FOLDERS); i++)
        REQUIRE(output_make_folder(FOLDERS[i], NULL) == CLAB_OK);
    for (char *mark = strstr(text, MARK); mark;) {
        char *file = mark + strlen(MARK);
        mark = strstr(file, MARK);
        if (mark)
            *mark = '\0';
        unpack_file(file);
    }
}

static clab_status report(const results *set, FILE *sink, clab_error *error) {
    report_folder out = {.path = "new"};
    json_t *summary = NULL;
    records_csv_write(sink, set->runs);
    records_csv_write(sink, set->solves);
    CLAB_TRY(page_write(set, &out, &summary, error));
    page_print_summary(sink, summary);
    json_decref(summary);
    return CLAB_OK;
}

static clab_status compare(FILE *sink, clab_error *error) {
    json_t *document = NULL;
    CLAB_TRY(diff_folders("old", "new", DIFF_THRESHOLD_PERCENT, &document, error));
    REQUIRE(document);
    diff_write_text(sink, document);
    json_decref(document);
    return CLAB_OK;
}

static clab_status use(results *set, FILE *sink, clab_error *error) {
    const char *const folders[] = {"new", "old"};
    CLAB_TRY(results_open(set, folders, CLAB_COUNT_OF(folders), error));
    if (json_array_size(set->runs) + json_array_size(set->solves) == 0)
        return CLAB_FAIL(error, CLAB_INVALID, "`report` stops here: there is no run");
    CLAB_TRY(report(set, sink, error));
    CLAB_TRY(results_gather(set, folders, CLAB_COUNT_OF(folders), "gathered", error));
    return compare(sink, error);
}

clab_status fuzz_record(char *text, size_t size, clab_error *error) {
    (void)size;
    unpack(text);
    FILE *sink = fopen("/dev/null", "w");
    REQUIRE(sink);
    results set = {0};
    const clab_status status = use(&set, sink, error);
    results_close(&set);
    (void)fclose(sink);
    return status;
}
