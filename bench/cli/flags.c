#include "cli/flags.h"

#include "run/conditions.h"
#include "run/frozen.h"
#include "tune/tuning.h"

#include <contactlab/execution.h>

#define QUOTED(words) #words
#define AS_TEXT(macro) QUOTED(macro)
#define SWITCH(flag_name, text)                                                                    \
    { .kind = FLAG_SWITCH, .parameter = {.name = (flag_name), .help = (text)}, }
#define TEXT(flag_name, placeholder, fallback, text)                                               \
    { FLAG_TEXT, placeholder, fallback, {.name = (flag_name), .help = (text)}, }
#define NUMBER(type, name, placeholder, fallback, minimum, maximum, text)                          \
    { FLAG_TYPED, placeholder, fallback, {name, type, 0, minimum, maximum, text, NULL}, }
#define WHOLE(...) NUMBER(CLAB_PARAMETER_INTEGER, __VA_ARGS__)
#define REAL(...) NUMBER(CLAB_PARAMETER_REAL, __VA_ARGS__)
#define CHOICE(name, choices, fallback, text)                                                      \
    { FLAG_TYPED, "NAME", fallback, {name, CLAB_PARAMETER_CHOICE, 0, 0, 0, text, choices}, }

const flag FLAGS[FLAG_COUNT] = {
#define FLAG(id, ...) [id] = __VA_ARGS__,
#include "cli/flag_table.inc"
};
