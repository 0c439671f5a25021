target_sources(clab_bench PRIVATE
  cells.c chart.c convergence_view.c curves_view.c entries_view.c origin_view.c
  over_time_view.c performance_profile.c problem_set_view.c
  profile_view.c rankings_view.c repeat_command.c replay_view.c report.c
  run_view.c runs_view.c terms_view.c tuning_view.c verdicts.c)
