# The Python package: for pip, or in the build folder's python/ for the interpreter BLOCKWARP_PYTHON.
if(SKBUILD AND PROJECT_IS_TOP_LEVEL) # Otherwise pip may be building a project that fetched this one.
    set(wheel ON)
else()
    set(wheel OFF)
    if(NOT EXISTS "${BLOCKWARP_PYTHON}")
        add_feature_info("The Python package" OFF "set BLOCKWARP_PYTHON, or install it with pip")
        return()
    endif()
    set(Python_EXECUTABLE ${BLOCKWARP_PYTHON})
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module
             ${SKBUILD_SABI_COMPONENT})
if(NOT nanobind_DIR)
    execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(nanobind CONFIG REQUIRED)
add_feature_info("The Python package" ON "for Python ${Python_VERSION}")

# pip asks for the stable ABI from Python 3.12 on, the first for which nanobind has it.
if(SKBUILD_SABI_COMPONENT)
    set(abi STABLE_ABI)
endif()
nanobind_add_module(blockwarp_python ${abi} NB_SUPPRESS_WARNINGS
    native/gil.cpp native/image.cpp native/messages.cpp native/module.cpp native/outputs.cpp)
target_link_libraries(blockwarp_python PRIVATE blockwarp)
set(package ${PROJECT_BINARY_DIR}/python/blockwarp)
set_target_properties(blockwarp_python PROPERTIES
    OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN)

if(wheel)
    # A wheel holds no links, so its copy of the library goes by the name that the module asks for.
    install(TARGETS blockwarp_python LIBRARY DESTINATION blockwarp COMPONENT python)
    install(FILES $<TARGET_FILE:blockwarp> DESTINATION blockwarp COMPONENT python
            RENAME $<TARGET_SONAME_FILE_NAME:blockwarp>)
else()
    file(MAKE_DIRECTORY ${package})
    file(GLOB sources CONFIGURE_DEPENDS blockwarp/*.py blockwarp/*.pyi blockwarp/py.typed)
    foreach(source IN LISTS sources)
        cmake_path(GET source FILENAME name)
        file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
    endforeach()
endif()
