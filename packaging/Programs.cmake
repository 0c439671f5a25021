# The programs, their studies, the manual and the completion.
foreach(program contactlab_program contactlab-bench)
  if(TARGET ${program})
    add_dependencies(clab_installed ${program})
    install(TARGETS ${program})
  endif()
endforeach()
add_dependencies(clab_installed clab_python)
install(DIRECTORY ../experiments/ DESTINATION ${CLAB_STUDIES_FOLDER}
        FILES_MATCHING PATTERN "*.yaml")
install(FILES completion.bash RENAME contactlab
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# The manual keeps the layout of the repository, so that its links and its examples work.
install(FILES ../README.md TYPE DOC)
install(DIRECTORY ../docs ../examples ../experiments ../results TYPE DOC USE_SOURCE_PERMISSIONS
        PATTERN "build" EXCLUDE)
install(FILES ../solvers/soft.c DESTINATION ${CMAKE_INSTALL_DOCDIR}/solvers) # to start a plug-in from

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "No emulator can run the program for its help: the manual page is left out")
  return()
endif()
clab_way(way_to_manual ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_DOCDIR})
add_custom_command(OUTPUT contactlab.1
  COMMAND ${CMAKE_COMMAND} "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}"
          -DPROGRAM=$<TARGET_FILE:contactlab_program> -DVERSION=${PROJECT_VERSION}
          -DMANUAL=${way_to_manual} -P ${CMAKE_CURRENT_SOURCE_DIR}/manual_page.cmake
  DEPENDS contactlab_program manual_page.cmake contactlab.1.in
  VERBATIM)
add_custom_target(clab_manual_page ALL DEPENDS contactlab.1)
add_dependencies(clab_installed clab_manual_page)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/contactlab.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
