#include "formats/report_folder.h"

#include "base/interruption.h"
#include "base/plain_text.h"
#include "common/memory.h"
#include "formats/output_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PRESENCE = 0 /* the lock that all in the folder share */, FILE_MODE = 0666 };

static const char LOCK_NAME[] = ".contactlab-lock";

/* The folders within it that commands write to. */
static const char *const PARTS[] = {"runs",   "series", "replays", "fits",
                                    "checks", "inputs", "plots",   "trials"};

static plain_text entered;
static int lock_file = -1;

static plain_text inside(const char *folder, const char *name) {
    return plain_format("%s/%s", folder, name);
}

static bool set_lock(int command, short type, size_t number) {
    struct flock range = {
        .l_type = type, .l_whence = SEEK_SET, .l_start = (off_t)number, .l_len = 1};
    return fcntl(lock_file, command, &range) == 0;
}

/* The last to leave removes the file, so one that was opened just before locks nobody out. */
static bool lock_file_is_there(void) {
    struct stat found;
    struct stat opened;
    return stat(inside(entered.text, LOCK_NAME).text, &found) == 0 &&
           fstat(lock_file, &opened) == 0 && opened.st_ino == found.st_ino;
}

/* The draft of a plot is a folder .NAME.part with files NAME.*; anything else in it stays. */
static void remove_draft(const char *folder, const char *name) {
    const plain_text path = inside(folder, name);
    DIR *listing = opendir(path.text);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strncmp(entry->d_name, name + 1, strlen(name) - strlen(".part")) == 0)
            (void)unlinkat(dirfd(listing), entry->d_name, 0);
    (void)closedir(listing);
    output_sweep(path.text);
    (void)rmdir(path.text);
}

static void sweep(const char *folder) {
    output_sweep(folder);
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (fnmatch(".?*.part", entry->d_name, 0) == 0)
            remove_draft(folder, entry->d_name);
    (void)closedir(listing);
}

/* Only a process that is alone can tell that a draft is nobody's. A part with a lock file of its
 * own is another command's folder. */
static bool sweep_if_alone(void) {
    if (!set_lock(F_SETLK, F_WRLCK, PRESENCE) || !lock_file_is_there())
        return false;
    sweep(entered.text);
    for (size_t i = 0; i < CLAB_COUNT_OF(PARTS); i++) {
        const plain_text part = inside(entered.text, PARTS[i]);
        if (access(inside(part.text, LOCK_NAME).text, F_OK) != 0)
            sweep(part.text);
    }
    return true;
}

clab_status folder_enter(const char *path, clab_error *error) {
    CLAB_TRY(output_make_folder(path, error));
    entered = plain_format("%s", path);
    do {
        if (folder_is_entered())
            (void)close(lock_file);
        lock_file = access(path, W_OK | X_OK) == 0 ? open(inside(path, LOCK_NAME).text,
                                                          O_RDWR | O_CREAT | O_CLOEXEC, FILE_MODE)
                                                   : -1;
        if (lock_file < 0)
            return CLAB_FAIL(error, CLAB_IO, "cannot write in the folder '%s': %s", path,
                             strerror(errno));
        (void)sweep_if_alone();
        (void)set_lock(F_SETLKW, F_RDLCK, PRESENCE);
    } while (!lock_file_is_there());
    return interruption_check(error);
}

/* Of two that leave together, each would otherwise find the other still there. */
void folder_leave(void) {
    if (!folder_is_entered())
        return;
    folder_unlock(PRESENCE);
    if (sweep_if_alone())
        (void)unlink(inside(entered.text, LOCK_NAME).text);
    (void)close(lock_file);
    lock_file = -1;
}

bool folder_is_entered(void) {
    return lock_file >= 0;
}

bool folder_try_lock(size_t number) {
    return set_lock(F_SETLK, F_WRLCK, number) || (errno != EACCES && errno != EAGAIN);
}

clab_status folder_lock(size_t number, clab_error *error) {
    if (folder_try_lock(number))
        return CLAB_OK;
    if (number == FOLDER_REPORT_LOCK)
        fprintf(stderr, "contactlab: the folder '%s' is in use by another command; waiting.\n",
                plain_line(entered.text).text);
    (void)set_lock(F_SETLKW, F_WRLCK, number);
    return interruption_check(error);
}

void folder_unlock(size_t number) {
    (void)set_lock(F_SETLK, F_UNLCK, number);
}
