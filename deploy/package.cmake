# What `cmake --install` lays down, and the .deb that `cpack -G DEB` makes of it.
include(GNUInstallDirs)

set(manual ${CMAKE_CURRENT_LIST_DIR}/radiald.1.in)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
execute_process(COMMAND gzip -9 --no-name INPUT_FILE ${manual}
    OUTPUT_FILE ${PROJECT_BINARY_DIR}/radiald.1.gz COMMAND_ERROR_IS_FATAL ANY)

install(TARGETS radiald)
install(FILES ${PROJECT_BINARY_DIR}/radiald.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/radiald.service DESTINATION lib/systemd/system)
# Slim images drop every document of a package but the one with this name.
install(FILES ${CMAKE_CURRENT_LIST_DIR}/NOTICES TYPE DOC RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"An HTTP daemon and a command that turn a formula or a measured profile into
a PNG, or another image or array format. It draws on an NVIDIA GPU where
there is one, and on the CPU otherwise.")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
    ${CMAKE_CURRENT_LIST_DIR}/debian/postinst ${CMAKE_CURRENT_LIST_DIR}/debian/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# dpkg wants the field. Whoever hands the package on fills it, with -DCPACK_PACKAGE_CONTACT=...
set(CPACK_PACKAGE_CONTACT "unspecified" CACHE STRING "The package's maintainer: Name <address>")
include(CPack)
