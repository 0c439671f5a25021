target_sources(clab_bench PRIVATE
  bandwidth.c
  layout_census.c
  median_steps.c
  profile.c
  profile_record.c
  profile_tables.c
  timeline.c
)
clab_add_kernels(clab_bench read_kernel.c)
