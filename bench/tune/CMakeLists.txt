target_sources(clab_bench PRIVATE
  finals.c fit.c fit_search.c hint.c journal.c race.c search.c space.c trials.c tuning.c work.c)
