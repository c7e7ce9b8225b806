# libavutil 57.28 is FFmpeg 5.1, the first with AVChannelLayout.
pkg_check_modules(libav IMPORTED_TARGET GLOBAL
    libavformat libavcodec libavfilter libavutil>=57.28)

if(libav_FOUND)
    add_subdirectory(video)
endif()
