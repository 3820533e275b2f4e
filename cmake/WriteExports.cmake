# Writes a linker's version script of what the headers mark IPSE_API. Hidden visibility alone leaves
# the standard library's templates exported, and with GCC any function that has target_clones.
# Usage: cmake -DFOLDER=include/ipse -DOUTPUT=FILE -P WriteExports.cmake

# As the Itanium C++ ABI has it: ipse::Error is 4ipse5Error.
function(mangle qualified result)
  string(REPLACE "::" ";" words ${qualified})
  set(mangled "")
  foreach(word IN LISTS words)
    string(LENGTH ${word} length)
    string(APPEND mangled ${length}${word})
  endforeach()
  set(${result} ${mangled} PARENT_SCOPE)
endfunction()

set(script "{\n  global:\n    ipse_*;\n")
file(GLOB headers ${FOLDER}/*.hpp)
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX MATCHALL
    "\nnamespace [a-z:]+|(class|struct) IPSE_API [A-Za-z]+|[\n ]IPSE_API [^(){;]*[ \n][a-z0-9_]+\\("
    marks "${text}")
  foreach(mark IN LISTS marks)
    if(mark MATCHES "^\nnamespace (.+)")
      set(namespace ${CMAKE_MATCH_1})
    elseif(mark MATCHES "([A-Za-z0-9_]+)(\\(?)$")
      mangle(${namespace}::${CMAKE_MATCH_1} name)
      string(APPEND script "    _ZN${name}*; _ZNK${name}*; _ZT[ISV]N${name}E;\n")
    endif()
  endforeach()
endforeach()
file(WRITE ${OUTPUT} "${script}  local:\n    *;\n};\n")
