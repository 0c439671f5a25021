target_sources(clab_bench PRIVATE convergence_report.c performance_profile.c run_conditions.c
  run_plots.c run_tables.c series_reader.c tuning_report.c)
