# libavutil 57.28 is FFmpeg 5.1, the first with AVChannelLayout.
pkg_check_modules(libav IMPORTED_TARGET GLOBAL
    libavformat libavcodec libavfilter libavutil>=57.28)
find_package(CLI11 QUIET)
find_package(nlohmann_json QUIET)
find_package(PNG QUIET)

if(libav_FOUND)
    add_subdirectory(video)
endif()

if(libav_FOUND AND CLI11_FOUND AND nlohmann_json_FOUND AND PNG_FOUND)
    add_executable(blockwarp_command
        clip_run.cpp
        console.cpp
        devices_command.cpp
        engine_options.cpp
        filter_command.cpp
        interrupt.cpp
        jpeg_command.cpp
        jpeg_converter.cpp
        jpeg_memory.cpp
        jpeg_plan.cpp
        main.cpp
        manual.cpp
        me_command.cpp
        progress.cpp
        shots_command.cpp
        tune_command.cpp
        output/audio_track.cpp
        output/encoder_choice.cpp
        output/frame_clock.cpp
        output/metadata.cpp
        output/muxer.cpp
        output/other_streams.cpp
        output/overwrite_guard.cpp
        output/picture_format.cpp
        output/still.cpp
        output/subtitle_track.cpp
        output/video_track.cpp
        output/video_writer.cpp)
    set_target_properties(blockwarp_command PROPERTIES OUTPUT_NAME blockwarp)
    target_link_libraries(blockwarp_command PRIVATE
        blockwarp blockwarp_video CLI11::CLI11 nlohmann_json::nlohmann_json PNG::PNG
        Threads::Threads)
    set(have_command ON)

    if(SKBUILD AND PROJECT_IS_TOP_LEVEL)
        # Inside the Python package, beside its copy of the library. pip puts the launcher on the PATH.
        set_target_properties(blockwarp_command PROPERTIES INSTALL_RPATH $ORIGIN/..)
        install(TARGETS blockwarp_command RUNTIME DESTINATION blockwarp/bin COMPONENT python)
        install(PROGRAMS ${PROJECT_SOURCE_DIR}/python/launcher.py RENAME blockwarp
                DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
        add_dependencies(blockwarp_python blockwarp_command)
    endif()
endif()

add_feature_info("The blockwarp command" have_command
    "needs the libraries of FFmpeg 5.1 or later, CLI11, nlohmann-json and libpng")
