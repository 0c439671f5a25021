/* The flags of all commands. Parsing, validation and help follow from one table. */
#ifndef CLAB_CLI_FLAGS_H
#define CLAB_CLI_FLAGS_H

#include <contactlab/parameter.h>
#include <stdint.h>

typedef enum flag_id {
#define FLAG(id, definition) id,
#include "cli/flag_table.inc"
#undef FLAG
    FLAG_COUNT
} flag_id;

typedef uint64_t flag_set;
#define FLAG_BIT(id) ((flag_set)1 << (id))

typedef enum flag_kind {
    FLAG_SWITCH, /* takes no value */
    FLAG_TEXT,
    FLAG_TYPED /* checked against its parameter's type and range */
} flag_kind;

typedef struct flag {
    flag_kind kind;
    const char *placeholder;  /* stands for the value in help */
    const char *fallback;     /* the default, as it would be typed; may be NULL */
    clab_parameter parameter; /* the name, with its dashes, and the help */
} flag;

extern const flag FLAGS[FLAG_COUNT];

#endif
