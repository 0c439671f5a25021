#include <contactlab/status.h>

#include "common/c_locale.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 3, 0))) static void
write_message(char *text, size_t capacity, const char *format, va_list arguments) {
    const locale_t previous = clab_enter_c_locale();
    (void)vsnprintf(text, capacity, format, arguments);
    clab_leave_c_locale(previous);
}

void clab_error_set(clab_error *error, clab_status status, const char *format, ...) {
    if (!error)
        return;
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    write_message(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void clab_error_prefix(clab_error *error, const char *format, ...) {
    if (!error)
        return;
    char prefix[CLAB_MESSAGE_SIZE / 2];
    char cause[CLAB_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    write_message(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    memcpy(cause, error->message, sizeof cause);
    clab_error_set(error, error->status, "%s: %s", prefix, cause);
}

const char *clab_version(void) {
    return CLAB_VERSION;
}
