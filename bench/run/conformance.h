/* `check` as the gate of rankings: a setting that fails a case, unexcused, wins nothing. */
#ifndef CLAB_RUN_CONFORMANCE_H
#define CLAB_RUN_CONFORMANCE_H

#include "base/plain_text.h"
#include "run/isolate.h"

/* Of what scenes demand, that which chooses cases. Equal values choose the same cases. */
uint64_t conformance_scope(uint64_t demands);

/* Takes the cases that demand no more than the ranked scenes do, with the request's solver and
 * options, and reports to its progress. The new array has the names of those that failed. */
clab_status conformance_check(const run_request *request, uint64_t demands, json_t **failed_cases,
                              clab_error *error);

/* The same in a process of its own. If that does not finish, its status stands for the cases. */
clab_status conformance_check_isolated(const isolation *limits, const run_request *request,
                                       uint64_t demands, json_t **failed_cases, clab_error *error);

/* "fails check: a, b and 3 more", or nothing if no case failed. */
plain_text conformance_words(const json_t *failed_cases);

#endif
