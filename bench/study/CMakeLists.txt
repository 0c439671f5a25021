target_sources(clab_bench PRIVATE
  plan.c runner.c scene_entries.c scrutiny.c solver_entries.c store.c study.c sweep.c tasks.c
  tuned_fit.c)
