target_sources(clab_bench PRIVATE replay.c)
