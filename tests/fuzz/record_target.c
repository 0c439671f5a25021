/* The input is a folder of results. Each file follows a line such as "--- runs/1.json". A name that
 * comes twice has its first text in the folder `old` and its last in `new`, which gives `diff`
 * something to find and `report` something to merge. The page reads the series and the replays. */
#include "common/memory.h"
#include "diff/diff.h"
#include "formats/output_file.h"
#include "formats/whole_file.h"
#include "ranking/ranking.h"
#include "report/report.h"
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

static clab_status report(results *set, view *out, clab_error *error) {
    report_folder plots = {.path = "new/plots"};
    out->plots = &plots;
    records_csv_write(out->terminal.stream, &set->records);
    results_drop_damaged_series(set);
    const report_source source = report_prepare(REPORT_STUDY, set, NULL);
    report_show(out, &source);
    json_t *summary = ranking_describe(set, source.rankings, source.overall);
    REQUIRE(summary);
    json_decref(summary);
    const clab_status status = view_write_page(out, "new/index.html", "Results", "", error);
    out->plots = NULL;
    return status;
}

static clab_status use(results *set, view *out, clab_error *error) {
    const char *const folders[] = {"new", "old"};
    CLAB_TRY(results_read(set, folders, CLAB_COUNT_OF(folders), error));
    if (set->records.count == 0)
        return CLAB_FAIL(error, CLAB_INVALID, "`report` stops here: there is no run");
    CLAB_TRY(report(set, out, error));
    CLAB_TRY(results_gather(set, folders, CLAB_COUNT_OF(folders), "gathered", error));
    json_t *document = NULL;
    CLAB_TRY(diff_folders("old", "new", DIFF_THRESHOLD_PERCENT, out, &document, error));
    REQUIRE(document);
    json_decref(document);
    return CLAB_OK;
}

clab_status fuzz_record(char *text, size_t size, clab_error *error) {
    (void)size;
    unpack(text);
    results set;
    view out;
    results_start(&set);
    view_open(&out);
    const clab_status status = use(&set, &out, error);
    view_close(&out);
    results_close(&set);
    return status;
}
