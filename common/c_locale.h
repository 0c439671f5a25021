/* Numbers have a decimal point, whatever locale the host program chose. */
#ifndef CLAB_COMMON_C_LOCALE_H
#define CLAB_COMMON_C_LOCALE_H

#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

/* Puts the calling thread in the C locale, and returns the locale that it had. */
static inline locale_t clab_enter_c_locale(void) {
    const locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return c_locale ? uselocale(c_locale) : (locale_t)0;
}

static inline void clab_leave_c_locale(locale_t previous) {
    if (previous)
        freelocale(uselocale(previous));
}

#endif
