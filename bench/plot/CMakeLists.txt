target_sources(clab_bench PRIVATE
  gnuplot.c plot.c plot_axis.c plot_data.c plot_html.c plot_layout.c plot_names.c plot_script.c)
clab_embed(clab_bench plot_page_style plot.css)
clab_embed(clab_bench plot_page_script plot.js)
