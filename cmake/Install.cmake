include(CMakePackageConfigHelpers)

set(private_folder ${CMAKE_INSTALL_LIBDIR}/ipse)
file(RELATIVE_PATH bin_to_lib /${CMAKE_INSTALL_BINDIR} /${CMAKE_INSTALL_LIBDIR})
set_target_properties(ipse_command PROPERTIES
  INSTALL_RPATH "$ORIGIN/${bin_to_lib};$ORIGIN/${bin_to_lib}/ipse")
set_target_properties(ipse PROPERTIES INSTALL_RPATH "$ORIGIN/ipse")

install(TARGETS ipse EXPORT ipse RUNTIME_DEPENDENCY_SET ipse_needs)
install(TARGETS ipse_command)
get_property(modules GLOBAL PROPERTY ipse_modules)
set_target_properties(${modules} PROPERTIES INSTALL_RPATH "$ORIGIN")
install(TARGETS ${modules} RUNTIME_DEPENDENCY_SET ipse_needs LIBRARY DESTINATION ${private_folder})
if(IPSE_WITH_TRAINING)
  # Only when asked for, as it goes on using the LibTorch that it was built with.
  set_target_properties(ipse-train PROPERTIES
    INSTALL_RPATH_USE_LINK_PATH ON
    INSTALL_RPATH "$ORIGIN/${bin_to_lib}/ipse")
  install(TARGETS ipse-train COMPONENT training EXCLUDE_FROM_ALL)
endif()
install(DIRECTORY include/ipse TYPE INCLUDE)

# Not CMAKE_INSTALL_DOCDIR, which may be a parent project's.
set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/ipse)
if(PROJECT_IS_TOP_LEVEL)
  set(doc_folder ${CMAKE_INSTALL_DOCDIR})
endif()
install(FILES LICENSE README.md CHANGELOG.md DESTINATION ${doc_folder})
install(DIRECTORY data docs examples DESTINATION ${doc_folder} USE_SOURCE_PERMISSIONS)
install(FILES models/networks/README.md DESTINATION ${doc_folder}/models/networks)

function(ipse_install_completion shell folder name)
  set(script ${PROJECT_BINARY_DIR}/completion.${shell})
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:ipse_command>]] completion ${shell}
    OUTPUT_FILE [[${script}]] COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${script} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} RENAME ${name})
endfunction()
if(NOT CMAKE_CROSSCOMPILING)
  ipse_install_completion(bash bash-completion/completions ipse)
  ipse_install_completion(zsh zsh/site-functions _ipse)
  ipse_install_completion(fish fish/vendor_completions.d ipse.fish)
endif()

if(IPSE_BUNDLE_DEPENDENCIES)
  # Then the installed package outlives this checkout. Only the system's own libraries stay out.
  install(CODE "if(POLICY CMP0207)\n  cmake_policy(SET CMP0207 NEW)\nendif()")
  install(RUNTIME_DEPENDENCY_SET ipse_needs
    DESTINATION ${private_folder}
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|util)\\.so")
  install(CODE "
    include([[${CMAKE_CURRENT_LIST_DIR}/Bundle.cmake]])
    ipse_finish_bundle([[${environment}]]
      [[${CMAKE_INSTALL_BINDIR}]] [[${CMAKE_INSTALL_LIBDIR}]] [[${doc_folder}]])")

  # A program that links Ipse must load this C++ runtime, as the system's may be older.
  target_link_libraries(ipse INTERFACE
    "$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${private_folder}/libstdc++.so.6>")
  set(runtime [[ -Wl,-rpath,${libdir}/ipse ${libdir}/ipse/libstdc++.so.6]])
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ipse)
install(EXPORT ipse NAMESPACE ipse:: FILE ipseConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(ipseConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/ipseConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH pkgconfig_to_prefix /prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig /prefix)
configure_file(cmake/ipse.pc.in ipse.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ipse.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR "")
  set(CPACK_PACKAGE_FILE_NAME ipse-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_CHECKSUM SHA256)
  set(CPACK_ARCHIVE_UID 0)
  set(CPACK_ARCHIVE_GID 0)
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
