target_sources(clab_bench PRIVATE
  describing.c entries.c overall.c ranking.c sets.c statistics.c timing.c)
