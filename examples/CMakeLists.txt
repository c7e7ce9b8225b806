foreach(source stream.c pair.cpp encoder.cpp filter.c paint.c photos.c)
    get_filename_component(name ${source} NAME_WE)
    add_executable(example-${name} ${source})
    target_link_libraries(example-${name} PRIVATE blockwarp::blockwarp)
endforeach()

# These three move a pattern by a vector that they then have to find.
add_test(NAME Examples.Stream COMMAND example-stream)
set_tests_properties(Examples.Stream PROPERTIES PASS_REGULAR_EXPRESSION
                     "frame 4: [0-9]+ blocks, the middle one from \\(-3.00, 0.00\\)")
add_test(NAME Examples.Pair COMMAND example-pair)
set_tests_properties(Examples.Pair PROPERTIES PASS_REGULAR_EXPRESSION
                     "64x64 at \\(64, 64\\): \\(5, -2\\), distortion 0")
add_test(NAME Examples.Encoder COMMAND example-encoder)
set_tests_properties(Examples.Encoder PROPERTIES PASS_REGULAR_EXPRESSION
                     "frame 4: [0-9]+ CUs tried, the square from \\(-8.00, 0.00\\)")

# The colour is the mean of what djpeg gives.
add_test(NAME Examples.Photos COMMAND example-photos LICENSE docs/images/hero.jpg
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(Examples.Photos PROPERTIES PASS_REGULAR_EXPRESSION
                     "LICENSE: not a JPEG.*hero.jpg: 1280x720, mean colour 144.0 148.9 137.6")

add_test(NAME Examples.Filter COMMAND example-filter)
set_tests_properties(Examples.Filter PROPERTIES PASS_REGULAR_EXPRESSION "at 0.16 s: gray 160")

add_test(NAME Examples.Paint COMMAND example-paint)
set_tests_properties(Examples.Paint PROPERTIES PASS_REGULAR_EXPRESSION
                     "frame 9: the speck is now \\(90, 90, 90\\)")
