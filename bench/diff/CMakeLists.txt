target_sources(clab_bench PRIVATE
  accuracy.c diff.c diff_view.c evidence.c matching.c notes.c speed.c)
