target_sources(clab_bench PRIVATE
  box_tree.c
  collapse.c
  energy.c
  escape.c
  figures.c
  metrics.c
  motion.c
  shape_queries.c
  solid.c
  step_times.c
  touching.c
)
