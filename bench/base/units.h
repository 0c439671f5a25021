/* Factors between the units that we compute in and those that records and users see. */
#ifndef CLAB_BASE_UNITS_H
#define CLAB_BASE_UNITS_H

#define MS_PER_SECOND 1e3
#define NS_PER_SECOND 1e9
#define NS_PER_US 1e3
#define BYTES_PER_MB 1e6
#define BYTES_PER_GB 1e9

#endif
