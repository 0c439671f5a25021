/* The whole public interface, but for the kit of kernels. */
#ifndef CONTACTLAB_CONTACTLAB_H
#define CONTACTLAB_CONTACTLAB_H

#include <contactlab/mass.h>
#include <contactlab/plugin.h>
#include <contactlab/problem.h>
#include <contactlab/registry.h>
#include <contactlab/vector.h>
#include <contactlab/world.h>

#endif
