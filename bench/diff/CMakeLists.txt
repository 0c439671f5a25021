target_sources(clab_bench PRIVATE
  accuracy.c diff.c evidence.c matching.c notes.c speed.c)
