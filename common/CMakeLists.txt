target_sources(clab_core PRIVATE memory.c parameters.c sort.c text.c)
target_include_directories(clab_core PUBLIC ${PROJECT_SOURCE_DIR})
