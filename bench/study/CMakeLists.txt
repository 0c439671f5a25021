target_sources(clab_bench PRIVATE
  fit.c fit_search.c plan.c run_keys.c runner.c scene_entries.c settings.c
  solver_entries.c store.c study.c sweep.c tasks.c)
