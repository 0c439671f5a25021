target_sources(clab_bench PRIVATE gnuplot.c plot.c plot_axis.c plot_palette.c plot_script.c)
