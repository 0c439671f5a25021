/* Four doubles as one vector, whatever the lanes are: a row of a small block, with room to spare.
 */
#ifndef CLAB_FROZEN_FOUR_H
#define CLAB_FROZEN_FOUR_H

typedef double four __attribute__((vector_size(32), aligned(sizeof(double)), may_alias));

#define FOUR_AT(pointer) (*(four *)(pointer))

#endif
