target_sources(clab_bench PRIVATE
  box_tree.c
  collapse.c
  energy.c
  escape.c
  figures.c
  joints.c
  metrics.c
  shape_queries.c
  step_times.c
)
