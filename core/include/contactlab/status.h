/* How functions report failure. The library never exits, aborts or prints. */
#ifndef CONTACTLAB_STATUS_H
#define CONTACTLAB_STATUS_H

#ifdef __cplusplus
#define CLAB_API extern "C" __attribute__((visibility("default")))
#else
#define CLAB_API extern __attribute__((visibility("default")))
#endif

/* Later versions may add values; any but CLAB_OK is a failure. */
typedef enum clab_status {
    CLAB_OK = 0,
    CLAB_INVALID,     /* the input is wrong */
    CLAB_LIMIT,       /* the input is past a stated limit */
    CLAB_UNSUPPORTED, /* this machine, build or solver cannot do what was asked */
    CLAB_NO_MEMORY,
    CLAB_IO,          /* a file or another program failed */
    CLAB_DIVERGED,    /* the simulation reached a non-finite or absurd state */
    CLAB_INCONSISTENT /* a build with CLAB_VALIDATE found a fault in the library's own data */
} clab_status;

enum { CLAB_MESSAGE_SIZE = 512 };

/* Filled by a function that fails, and left alone otherwise. It may always be NULL. */
typedef struct clab_error {
    clab_status status;
    char message[CLAB_MESSAGE_SIZE];
} clab_error;

/* Sets the error's status and message. */
CLAB_API void clab_error_set(clab_error *error, clab_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts "PREFIX: " before the message, to say where the failure happened. */
CLAB_API void clab_error_prefix(clab_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Sets the error and yields its status: `return CLAB_FAIL(error, CLAB_INVALID, "...");` */
#define CLAB_FAIL(error, status, ...) (clab_error_set(error, status, __VA_ARGS__), status)

/* Returns from the calling function if the call fails. */
#define CLAB_TRY(call)                                                                             \
    do {                                                                                           \
        const clab_status clab_try_status = (call);                                                \
        if (clab_try_status != CLAB_OK)                                                            \
            return clab_try_status;                                                                \
    } while (0)

/* The library's version, as "MAJOR.MINOR.PATCH". */
CLAB_API const char *clab_version(void);

#endif
