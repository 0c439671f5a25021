target_sources(clab_bench PRIVATE
  fclib_global.c
  fclib_matrix.c
  folder_lock.c
  hdf5_input.c
  hdf5_output.c
  html.c
  output_file.c
  problem_file.c
  problem_folder.c
  report_folder.c
  run_files.c
  whole_file.c
  yaml_file.c
  yaml_value.c
)
clab_embed(clab_bench html_files_script html_files.js)
