include(CMakePackageConfigHelpers)

# Component `library`: lbpw::core, for find_package(lbpw).
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lbpw)
set_target_properties(lbpw_core PROPERTIES EXPORT_NAME core)
set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/lbpw)
install(TARGETS lbpw_core EXPORT lbpwTargets COMPONENT library
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${header_folder})

# The public header, and those that it brings in.
set(pending include/lbpw/lbpw.hpp)
set(public_headers "")
while(pending)
  list(POP_FRONT pending header)
  if(header IN_LIST public_headers)
    continue()
  endif()
  list(APPEND public_headers ${header})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(STRINGS ${header} private REGEX "^#include <(Eigen|hwy|tbb|boost)/")
  if(private)
    message(FATAL_ERROR "${header} is installed, but needs a private library: ${private}")
  endif()
  file(STRINGS ${header} included REGEX "^#include \"")
  list(TRANSFORM included REPLACE "^#include \"(.*)\"$" "\\1")
  list(APPEND pending ${included})
  cmake_path(GET header PARENT_PATH folder)
  string(REPLACE include/lbpw "" folder ${folder})
  install(FILES ${header} DESTINATION ${header_folder}/${folder} COMPONENT library)
endwhile()
install(EXPORT lbpwTargets NAMESPACE lbpw:: DESTINATION ${config_folder} COMPONENT library)
# Any 0.x that a program asks for will do; the changelog has the steps where the library changed.
write_basic_package_version_file(lbpwConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/lbpwConfig.cmake cmake/CoreDependencies.cmake ${PROJECT_BINARY_DIR}/lbpwConfigVersion.cmake
  DESTINATION ${config_folder} COMPONENT library)

if(NOT LBPW_APPS)
  return()
endif()

# Component `programs`, which is also the Debian package.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME programs)
install(TARGETS lbpw lbp-workbench)
install(PROGRAMS app/python/lbpw/get_network.py TYPE BIN RENAME lbpw-get-network)
install(FILES resources/lbp-workbench.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES resources/lbp-workbench.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES resources/icons/lbp-workbench.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(DIRECTORY resources/man/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} programs /)
set(CPACK_PACKAGE_CONTACT "The LBP Workbench project")
set(CPACK_PACKAGE_DESCRIPTION
  "A desktop workbench and a command line that learn, inspect and compare texture\ndescriptors, and train classifiers on them.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libavformat59, libswscale6, qt6-qpa-plugins, fonts-liberation, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-droid-fallback, python3-venv")
include(CPack)
