target_sources(clab_bench PRIVATE
  accuracy.c diff.c diff_text.c evidence.c matching.c notes.c speed.c)
