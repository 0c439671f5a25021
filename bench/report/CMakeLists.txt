target_sources(clab_bench PRIVATE
  convergence_report.c gnuplot.c performance_profile.c plot.c plot_axis.c plot_palette.c
  plot_script.c report_folder.c run_conditions.c run_plots.c run_tables.c series_reader.c tuning_report.c)
