# What `cmake --install` and CPack deliver. It all works from any prefix, and may be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(staging ${PROJECT_BINARY_DIR}/install)
file(MAKE_DIRECTORY ${staging})

# The library

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/blockwarp)
install(TARGETS blockwarp EXPORT blockwarp INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/blockwarp TYPE INCLUDE)
install(EXPORT blockwarp NAMESPACE blockwarp:: FILE blockwarpConfig.cmake
        DESTINATION ${package_dir})
write_basic_package_version_file(${staging}/blockwarpConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${staging}/blockwarpConfigVersion.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(pc_libdir "\${pcfiledir}/..")
set(pc_includedir "\${pcfiledir}/${pc_to_headers}")
configure_file(api/blockwarp.pc.in ${staging}/blockwarp.pc @ONLY)
install(FILES ${staging}/blockwarp.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
# What the manual links to.
install(DIRECTORY examples include TYPE DOC PATTERN CMakeLists.txt EXCLUDE)
install(FILES scripts/install.sh DESTINATION ${CMAKE_INSTALL_DOCDIR}/scripts)
install(FILES tests/api/interface.txt DESTINATION ${CMAKE_INSTALL_DOCDIR}/tests/api)

# The command

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
if(TARGET blockwarp_command)
    set_target_properties(blockwarp_command PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib}
                                                       INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS blockwarp_command)
endif()

if(TARGET blockwarp_command AND NOT CMAKE_CROSSCOMPILING)
    add_custom_command(OUTPUT ${staging}/blockwarp.1 ${staging}/blockwarp.bash
                       COMMAND blockwarp_command generate man > ${staging}/blockwarp.1
                       COMMAND blockwarp_command generate bash > ${staging}/blockwarp.bash
                       DEPENDS blockwarp_command blockwarp)
    add_custom_target(blockwarp_manual ALL DEPENDS ${staging}/blockwarp.1)
    install(FILES ${staging}/blockwarp.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${staging}/blockwarp.bash RENAME blockwarp
            DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

# The FFmpeg and x265 that ./dev has put in the build folder. They go into a folder that neither
# the shell nor the loader searches, and find their libraries through $ORIGIN/../lib as before.

function(install_link name target destination)
    file(CREATE_LINK ${target} ${staging}/${name} SYMBOLIC)
    install(FILES ${staging}/${name} DESTINATION ${destination})
endfunction()

if(EXISTS ${PROJECT_BINARY_DIR}/ffmpeg.stamp)
    set(private_dir ${CMAKE_INSTALL_LIBDIR}/blockwarp)
    foreach(program ffmpeg ffprobe x265)
        install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/${program} DESTINATION ${private_dir}/bin)
        install_link(blockwarp-${program} ${bin_to_lib}/blockwarp/bin/${program}
                     ${CMAKE_INSTALL_BINDIR})
    endforeach()
    install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/ DESTINATION ${private_dir}/lib FILES_MATCHING
            REGEX "/lib(av[a-z]+|sw[a-z]+|postproc|x265)\\.so\\.[0-9.]+$"
            PATTERN pkgconfig EXCLUDE)
    set(soname libblockwarp.so.${PROJECT_VERSION_MAJOR})
    install_link(${soname} ../../${soname} ${private_dir}/lib)
    if(TARGET blockwarp_command)
        # One search path serves both places. To change it on installing, CMake would pad that of
        # build/bin/blockwarp with empty entries, which mean the current folder.
        set_target_properties(blockwarp_command PROPERTIES BUILD_WITH_INSTALL_RPATH ON
            INSTALL_RPATH "$ORIGIN/${bin_to_lib}/blockwarp/lib;$ORIGIN/../lib")
    endif()
endif()

# The Debian package

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB)
    set(CPACK_PACKAGE_CONTACT "The blockwarp authors" CACHE STRING "The package's maintainer")
    set(CPACK_PACKAGE_DESCRIPTION
        "It also denoises, interpolates, stabilises and decodes JPEG, with the same bits on a CPU.")
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION video)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    file(WRITE ${staging}/triggers "activate-noawait ldconfig\n")
    set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${staging}/triggers)
    include(CPack)
endif()
