/* Whether more threads pay. On a busy machine a thread is often without a processor, and all the
 * others wait for it. The ledger sets that loss against what the threads gain, and once it is in
 * debt the calling thread works alone for a while. No result depends on the number of threads. */
#ifndef CLAB_SUPPORT_LEDGER_H
#define CLAB_SUPPORT_LEDGER_H

/* Start as zeros. Times are in s. */
typedef struct clab_ledger {
    double balance;
    double alone_until;
    int defaults; /* in a row */
} clab_ledger;

/* A parallel region, in which the unluckiest thread was `lost` without a processor. */
typedef struct clab_region {
    double begin, end, lost;
    int threads;
} clab_region;

void clab_ledger_enter(clab_ledger *ledger, clab_region region);

#endif
