#include "base/installation.h"

#include "base/plain_text.h"
#include "common/memory.h"
#include "system/system.h"

#include <stdlib.h>
#include <string.h>

/* From the program's folder. */
static const char *const WAYS[][2] = {[INSTALLED_PEERS] = {"peers", CLAB_WAY_TO_PEERS},
                                      [INSTALLED_STUDIES] = {"studies", CLAB_WAY_TO_STUDIES}};

bool installation_folder(installed_part part, char folder[PATH_MAX]) {
    char program[PATH_MAX] = "";
    if (!system_program_path(program))
        return false;
    const int length = (int)(strrchr(program, '/') - program);
    for (size_t i = 0; i < CLAB_COUNT_OF(WAYS[part]); i++)
        if (realpath(plain_format("%.*s/%s/", length, program, WAYS[part][i]).text, folder))
            return true;
    return false;
}
