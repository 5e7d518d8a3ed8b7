# What `cmake --install` lays down, and the .deb that `cpack -G DEB` makes of it.
include(GNUInstallDirs)

# The man page's lists of flags and parameters come from the program's tables.
add_executable(man_page server/generators/man_page.c)
target_link_libraries(man_page PRIVATE radial)
add_custom_command(OUTPUT radiald.1.gz
    COMMAND man_page < ${CMAKE_CURRENT_LIST_DIR}/radiald.1.in > radiald.1
    COMMAND gzip -9 --no-name --force radiald.1
    DEPENDS man_page ${CMAKE_CURRENT_LIST_DIR}/radiald.1.in)
add_custom_target(manual DEPENDS radiald.1.gz)
add_dependencies(radiald manual)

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
