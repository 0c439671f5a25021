# Writes contactlab.1 from the program's own help, so that the two cannot differ.
# It takes PROGRAM, EMULATOR (which may be empty), VERSION and MANUAL.
cmake_minimum_required(VERSION 3.21)

function(read_help variable)
  execute_process(COMMAND ${EMULATOR} ${PROGRAM} ${ARGN} --help OUTPUT_VARIABLE help
                  COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${help}" PARENT_SCOPE)
endfunction()

function(command_section variable command)
  read_help(text ${command})
  string(REPLACE "\\" "\\e" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  string(REPLACE "'" "\\(aq" text "${text}")
  string(REGEX REPLACE "^([^\n]+)\n\nUsage: ([^\n]+)" ".SS ${command}\n\\\\fB\\2\\\\fR\n.PP\n\\1"
         text "${text}")
  string(REGEX REPLACE "\nExample:\n  ([^\n]+)" "\nExample:\n.RS\n\\\\fB\\1\\\\fR\n.RE"
         text "${text}")
  string(REGEX REPLACE "\n  (\\\\-[^ ]+) ([^ ]+)  +" "\n.TP\n.BI \\1 \" \\2\"\n" text "${text}")
  string(REGEX REPLACE "\n  (\\\\-[^ ]+)  +" "\n.TP\n.B \\1\n" text "${text}")
  string(REPLACE "\n\n" "\n.PP\n" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

read_help(overview)
string(REGEX MATCH "\nCommands:(\n  [^\n]+)+" table "${overview}")
string(REGEX MATCHALL "\n  [a-z-]+" rows "${table}")
set(COMMANDS "")
foreach(row IN LISTS rows)
  string(STRIP "${row}" command)
  command_section(section ${command})
  string(APPEND COMMANDS "${section}")
endforeach()
string(STRIP "${COMMANDS}" COMMANDS)
configure_file(${CMAKE_CURRENT_LIST_DIR}/contactlab.1.in contactlab.1 @ONLY)
