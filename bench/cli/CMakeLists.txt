add_executable(contactlab_program
  arguments.c check_command.c commands.c converge_command.c diff_command.c flags.c help.c
  inspect_command.c list_command.c lockstep_command.c main.c problem_commands.c problems.c
  profile_command.c progress.c render_command.c report_command.c reporting.c run_commands.c
  settings.c shipped_studies.c suite_command.c tune_command.c)
target_link_libraries(contactlab_program PRIVATE clab_bench)
clab_export_interface(contactlab_program)
set_target_properties(contactlab_program PROPERTIES
  OUTPUT_NAME contactlab RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The program in the build tree finds the shipped studies beside itself.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/experiments ${PROJECT_BINARY_DIR}/studies SYMBOLIC)
