#include "plot/gnuplot.h"

#include "base/interruption.h"
#include "base/plain_text.h"
#include "common/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void gnuplot_write_string(FILE *script, const char *text) {
    const plain_text line = plain_line(text);
    fputc('"', script);
    for (const char *byte = line.text; *byte; byte++) {
        /* Backticks run a command and @ expands a macro. Their escapes have all three octal
         * digits, and so never take in a digit that follows. */
        if (*byte == '"')
            fputs("\\\"", script);
        else if (strchr("`@\\", *byte))
            fprintf(script, "\\%o", (unsigned)*byte);
        else
            fputc(*byte, script);
        /* The SVG terminal leaves "&#x" unescaped; a space of no width breaks it up. */
        if (strncmp(byte, "&#x", strlen("&#x")) == 0)
            fputs("\u200b", script);
    }
    fputc('"', script);
}

/* Returns only on failure. Whatever gnuplot prints goes to standard error, since standard output
 * may be holding JSON. */
static void become_gnuplot(const char *folder, const char *path) {
    if (chdir(folder) == 0 && dup2(open("/dev/null", O_RDONLY), STDIN_FILENO) >= 0 &&
        dup2(STDERR_FILENO, STDOUT_FILENO) >= 0)
        execlp("gnuplot", "gnuplot", "--default-settings", path, (char *)NULL);
}

/* Returns 0, or an error number, which the child sends through a pipe that gnuplot's start closes.
 * posix_spawn has no portable way to change the folder. */
static int spawn(const char *folder, const char *script, pid_t *child) {
    const plain_text path = plain_format("./%s", script);
    int ends[2];
    if (pipe(ends) != 0)
        return errno;
    (void)fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    *child = fork();
    int failure = *child < 0 ? errno : 0;
    if (*child == 0) {
        become_gnuplot(folder, path.text);
        failure = errno;
        _exit(write(ends[1], &failure, sizeof failure) < 0);
    }
    (void)close(ends[1]);
    if (read(ends[0], &failure, sizeof failure) > 0)
        (void)waitpid(*child, NULL, 0);
    (void)close(ends[0]);
    return failure;
}

clab_status gnuplot_run(const char *folder, const char *script, clab_error *error) {
    CLAB_TRY(interruption_check(error));
    pid_t child = 0;
    const int failure = spawn(folder, script, &child);
    /* A search that finds nothing ends in EACCES if some folder of PATH cannot be read. */
    if (failure)
        return CLAB_FAIL(error, failure == ENOENT || failure == EACCES ? CLAB_UNSUPPORTED : CLAB_IO,
                         "cannot start gnuplot: %s", strerror(failure));
    int outcome = 0;
    while (waitpid(child, &outcome, 0) < 0 && errno == EINTR)
        if (interruption_signal())
            (void)kill(child, SIGKILL);
    CLAB_TRY(interruption_check(error));
    if (!WIFEXITED(outcome) || WEXITSTATUS(outcome) != 0)
        return CLAB_FAIL(error, CLAB_IO, "gnuplot failed on '%s'", script);
    return CLAB_OK;
}

static bool ends_with(FILE *picture, const char *ending) {
    enum { ENDING_BYTES = 16 };
    char tail[ENDING_BYTES];
    if (fseek(picture, -ENDING_BYTES, SEEK_END) != 0 || fread(tail, sizeof tail, 1, picture) != 1)
        return false;
    for (size_t at = 0; at + strlen(ending) <= sizeof tail; at++)
        if (strncmp(tail + at, ending, strlen(ending)) == 0)
            return true;
    return false;
}

clab_status gnuplot_check_picture(const char *path, const char *extension, clab_error *error) {
    static const struct {
        const char *extension, *ending;
    } KINDS[] = {{"png", "IEND"}, {"svg", "</svg>"}, {"pdf", "%%EOF"}, {"gif", ";"}};
    FILE *picture = fopen(path, "r");
    bool whole = false;
    for (size_t i = 0; picture && i < CLAB_COUNT_OF(KINDS); i++)
        whole |= strcmp(extension, KINDS[i].extension) == 0 && ends_with(picture, KINDS[i].ending);
    if (picture)
        (void)fclose(picture);
    if (whole)
        return CLAB_OK;
    return CLAB_FAIL(error, CLAB_IO, "gnuplot left no whole picture in '%s': is that disk full?",
                     path);
}
