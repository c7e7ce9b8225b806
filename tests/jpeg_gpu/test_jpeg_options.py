"""The decoder's options and the manual's are the library's."""

from option_tables import JPEG, check_help, check_manual, library_options


def test_ffmpegs_help_gives_the_librarys_options(ffmpeg, library):
    options = library_options(library, JPEG)
    del options["strict"], options["max_pixels"]  # These are generic options of every decoder.
    text = ffmpeg("-h", "decoder=gpu_jpeg").stdout
    check_help(text, options, output='(default "native")', orient="(default true)")


def test_the_manual_lists_every_option_with_its_values(library):
    check_manual("jpeg.md", library_options(library, JPEG))
