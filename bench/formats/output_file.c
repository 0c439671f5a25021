#include "formats/output_file.h"

#include "base/interruption.h"
#include "base/plain_text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40,             /* as many as the kernel follows */
    MAX_TEMPORARY_NAMES = 1000, /* far more than one process has open in one folder */
    FILE_MODE = 0666,           /* before the umask */
    FOLDER_MODE = 0777,
    PERMISSIONS = S_IRWXU | S_IRWXG | S_IRWXO
};

/* The helpers below fail as the C library does, with errno set. */

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* The path of `name` in the folder that holds `sibling`. */
static plain_text beside(const char *sibling, const char *name) {
    return plain_format("%.*s%s", name[0] == '/' ? 0 : folder_length(sibling), sibling, name);
}

/* Empty on failure. Unlike realpath, this also follows a link to a file that does not exist yet. */
static plain_text resolve(const char *path) {
    plain_text followed = plain_format("%s", path);
    for (int links = 0; links < MAX_LINKS; links++) {
        char destination[PATH_MAX] = "";
        if (readlink(followed.text, destination, sizeof destination - 1) < 0)
            break;
        followed = beside(followed.text, destination);
    }
    char folder[PATH_MAX];
    if (!realpath(beside(followed.text, ".").text, folder))
        return (plain_text){""};
    return plain_format("%s/%s", folder, followed.text + folder_length(followed.text));
}

static bool is_open_as(const struct stat *found, int descriptor) {
    struct stat opened;
    return fstat(descriptor, &opened) == 0 && opened.st_dev == found->st_dev &&
           opened.st_ino == found->st_ino;
}

/* A temporary file is locked while it is open, which tells a sweep that it is somebody's. */
static bool lock_temporary(int descriptor, short type) {
    struct flock whole = {.l_type = type, .l_whence = SEEK_SET};
    return fcntl(descriptor, F_SETLK, &whole) == 0;
}

/* The temporary name is short, since the target's may be as long as a name can be. */
static int create_temporary(output_file *file) {
    for (int attempt = 0; attempt < MAX_TEMPORARY_NAMES; attempt++) {
        const char *path =
            arena_format(&file->memory, "%.*s.contactlab-%ld-%d.part", folder_length(file->target),
                         file->target, (long)getpid(), attempt);
        const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
        if (descriptor >= 0) {
            (void)lock_temporary(descriptor, F_WRLCK);
            interruption_note_temporary(path);
            file->temporary = path;
            return descriptor;
        }
        if (errno != EEXIST)
            break;
    }
    return -1;
}

/* `old` is the file to be replaced, if there is one. Its permissions are respected and kept. */
static int open_replacement(output_file *file, const struct stat *old) {
    const plain_text target = resolve(file->path);
    if (!target.text[0] || (old && access(target.text, W_OK) != 0))
        return -1;
    file->target = arena_format(&file->memory, "%s", target.text);
    const int descriptor = create_temporary(file);
    if (descriptor >= 0 && old)
        (void)fchmod(descriptor, old->st_mode & PERMISSIONS);
    return descriptor;
}

static int open_descriptor(output_file *file) {
    struct stat found;
    if (stat(file->path, &found) != 0)
        return errno == ENOENT && file->path[0] ? open_replacement(file, NULL) : -1;
    /* A redirected standard stream is a regular file that the shell still writes to. */
    for (int standard = STDOUT_FILENO; standard <= STDERR_FILENO; standard++)
        if (is_open_as(&found, standard))
            return fcntl(standard, F_DUPFD_CLOEXEC, 0);
    if (S_ISREG(found.st_mode))
        return open_replacement(file, &found);
    return open(file->path, O_WRONLY | O_CLOEXEC);
}

static clab_status cannot_write(const char *path, clab_error *error) {
    return CLAB_FAIL(error, CLAB_IO, "cannot write '%s': %s", path, strerror(errno ? errno : EIO));
}

clab_status output_open(output_file *file, const char *path, clab_error *error) {
    *file = (output_file){0};
    file->path = arena_format(&file->memory, "%s", path);
    const int descriptor = open_descriptor(file);
    file->stream = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (file->stream)
        return CLAB_OK;
    const clab_status status = cannot_write(path, error);
    if (descriptor >= 0)
        (void)close(descriptor);
    output_abandon(file);
    return status;
}

clab_status output_check(const output_file *file, clab_error *error) {
    return file->stream && ferror(file->stream) ? cannot_write(file->path, error) : CLAB_OK;
}

static bool close_stream(output_file *file) {
    bool written = !ferror(file->stream);
    if (written && file->durable && file->temporary)
        written = fflush(file->stream) == 0 && fsync(fileno(file->stream)) == 0;
    const bool closed = fclose(file->stream) == 0;
    file->stream = NULL;
    return written && closed;
}

static void release(output_file *file) {
    interruption_forget_temporary(file->temporary);
    arena_release(&file->memory);
    *file = (output_file){0};
}

clab_status output_commit(output_file *file, clab_error *error) {
    if (close_stream(file) && (!file->temporary || rename(file->temporary, file->target) == 0)) {
        release(file);
        return CLAB_OK;
    }
    const clab_status status = cannot_write(file->path, error);
    output_abandon(file);
    return status;
}

void output_abandon(output_file *file) {
    if (file->stream)
        (void)fclose(file->stream);
    if (file->temporary)
        (void)unlink(file->temporary);
    release(file);
}

bool output_overwrites(const output_file *file, const char *path) {
    if (file->target)
        return strcmp(resolve(path).text, file->target) == 0;
    struct stat found;
    return stat(path, &found) == 0 && !S_ISCHR(found.st_mode) &&
           is_open_as(&found, fileno(file->stream));
}

static void remove_if_unlocked(int folder, const char *name) {
    const int descriptor = openat(folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return;
    if (lock_temporary(descriptor, F_RDLCK))
        (void)unlinkat(folder, name, 0);
    (void)close(descriptor);
}

void output_sweep(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (fnmatch(".contactlab-*-*.part", entry->d_name, 0) == 0)
            remove_if_unlocked(dirfd(listing), entry->d_name);
    (void)closedir(listing);
}

static bool make_one_folder(const char *path) {
    struct stat found;
    if (stat(path, &found) != 0)
        return mkdir(path, FOLDER_MODE) == 0 || errno == EEXIST;
    errno = ENOTDIR;
    return S_ISDIR(found.st_mode);
}

clab_status output_make_folder(const char *path, clab_error *error) {
    bool made = true;
    for (int end = 1; made && path[end - 1]; end++)
        if (path[end] == '/')
            made = make_one_folder(plain_format("%.*s", end, path).text);
    if (made && make_one_folder(path))
        return CLAB_OK;
    return CLAB_FAIL(error, CLAB_IO, "cannot make the folder '%s': %s", path, strerror(errno));
}
