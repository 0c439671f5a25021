target_sources(clab_bench PRIVATE
  convergence_report.c gnuplot.c plain_text.c plot.c plot_axis.c plot_script.c report_folder.c
  run_conditions.c run_plots.c run_tables.c series_reader.c table.c)
target_sources(clab_bench PRIVATE performance_profile.c plot_palette.c)
