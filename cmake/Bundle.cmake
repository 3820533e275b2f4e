# Runs while installing, once the libraries of a conda environment have been copied beside Ipse.
cmake_policy(VERSION 3.28)

# The compiler adds the environment to every search path, and libraries have it compiled in: OpenSSL
# reads its configuration there. Whoever owns that path on the machine that runs the package would
# choose the code that it loads. So it becomes a path of the same length that cannot exist.
function(ipse_forget_path path)
  string(LENGTH ${path} length)
  string(REPEAT / ${length} slashes)
  string(SUBSTRING /dev/null${slashes} 0 ${length} nowhere)
  string(REPLACE / \\/ nowhere ${nowhere})
  string(REGEX REPLACE "[][/.*^$\\]" "\\\\\\0" pattern ${path})

  set(ENV{LC_ALL} C)
  execute_process(COMMAND grep --files-with-matches --fixed-strings ${path} ${ARGN}
    OUTPUT_VARIABLE files OUTPUT_STRIP_TRAILING_WHITESPACE)
  string(REPLACE "\n" ";" files "${files}")
  if(files)
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND sed --in-place
      -e "s/:\\(${pattern}\\/lib\\x00\\)/\\x00\\1/g" -e "s/${pattern}/${nowhere}/g" ${files})
  endif()
endfunction()

# Copies a package's licence texts, and gives its row of the list.
function(ipse_copy_licence environment record folder row)
  foreach(key name version build license extracted_package_dir)
    string(JSON ${key} ERROR_VARIABLE absent GET "${record}" ${key})
  endforeach()
  if(NOT IS_DIRECTORY ${extracted_package_dir}/info)
    set(severity WARNING)
    if(DEFINED ENV{IPSE_REQUIRE_LICENCES})
      set(severity FATAL_ERROR)
    endif()
    message(${severity} "The licence of ${name} has gone from conda's cache, with "
      "${extracted_package_dir}. Remove ${environment}, and it is installed again.")
  endif()

  file(GLOB texts ${extracted_package_dir}/info/licenses/*)
  string(REGEX MATCHALL "\"share/licenses/[^\"]+" installed "${record}")
  list(TRANSFORM installed REPLACE "^\"" ${environment}/)
  list(APPEND texts ${installed})
  if(texts)
    file(COPY ${texts} DESTINATION ${folder}/${name} NO_SOURCE_PERMISSIONS)
    set(name "[${name}](${name})")
  endif()
  set(${row} "| ${name} | ${version} | ${build} | ${license} |\n" PARENT_SCOPE)
endfunction()

function(ipse_write_notices environment libraries folder)
  set(compiled_in "cli11|eigen|nlohmann_json")
  list(TRANSFORM libraries REPLACE "^.*/" "")
  list(FILTER libraries EXCLUDE REGEX "^libipse")
  set(unclaimed ${libraries})

  file(GLOB records ${environment}/conda-meta/*.json)
  foreach(file IN LISTS records)
    file(READ ${file} record)
    string(REGEX MATCHALL "\"lib/[^/\"]+\\.so[^/\"]*" owned "${record}")
    list(TRANSFORM owned REPLACE "^\"lib/" "")
    set(before "${unclaimed}")
    list(REMOVE_ITEM unclaimed "" ${owned})
    if(NOT before STREQUAL unclaimed OR file MATCHES "/(${compiled_in})-[0-9][^/]*$")
      ipse_copy_licence(${environment} "${record}" ${folder} row)
      if(row MATCHES "\\| A?GPL[^|]*\\|\n" AND NOT row MATCHES " (OR|WITH) ")
        string(APPEND gpl "${row}")
      else()
        string(APPEND others "${row}")
      endif()
    endif()
  endforeach()
  if(unclaimed)
    message(FATAL_ERROR "No package of ${environment} accounts for ${unclaimed}")
  endif()

  set(heading "| Package | Version | Build | Licence |\n|---|---|---|---|\n")
  if(gpl)
    set(gpl "## Under the GPL\n\n${heading}${gpl}\n## Others\n\n")
  endif()
  file(WRITE ${folder}/README.md "# Third-party software in this installation\n\n"
    "These are conda-forge's builds, changed only in a compiled-in path. Each package holds its\n"
    "recipe, which names its source. A name links to its licence text, if the package has one.\n"
    "See also the [notices](../docs/notices.md).\n\n${gpl}${heading}${others}")
endfunction()

function(ipse_finish_bundle environment bin lib doc)
  if(NOT IS_DIRECTORY ${environment}/conda-meta)
    message(WARNING "The bundled libraries are not conda's, so their licences are not installed")
    return()
  endif()
  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix)
  set(prefix $ENV{DESTDIR}${prefix})
  # Not whatever an earlier installation has left there.
  foreach(file IN LISTS CMAKE_INSTALL_MANIFEST_FILES)
    if(file MATCHES "/(${bin}/ipse|${lib}/(libipse|ipse/lib)[^/]*)$" AND NOT IS_SYMLINK $ENV{DESTDIR}${file})
      list(APPEND binaries $ENV{DESTDIR}${file})
    endif()
  endforeach()
  ipse_forget_path(${environment} ${binaries})
  list(FILTER binaries INCLUDE REGEX "\\.so[^/]*$")
  ipse_write_notices(${environment} "${binaries}" ${prefix}/${doc}/third-party)
endfunction()
