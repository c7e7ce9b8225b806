"""JPEG decoding, held against libjpeg-turbo's djpeg."""

import blockwarp as bw
import numpy as np
import pytest
from jpegs import cjpeg, djpeg
from package_inputs import texture

FILES = [cjpeg(texture(32 + 8 * n, 48, (3,), seed=n)) for n in range(4)]


def test_like_must_be_an_array():
    with pytest.raises(TypeError, match="like is a str"):
        bw.decode_jpeg(FILES[0], like="cuda")


def test_bytes_paths_and_batches_give_libjpegs_pixels(tmp_path):
    path = tmp_path / "a.jpg"
    path.write_bytes(FILES[0])
    for file in FILES[0], bytearray(FILES[0]), np.fromfile(path, np.uint8), path, str(path):
        np.testing.assert_array_equal(bw.decode_jpeg(file), djpeg(FILES[0]), strict=True)
    for picture, file in zip(bw.decode_jpegs(iter(FILES)), FILES, strict=True):
        np.testing.assert_array_equal(picture, djpeg(file))
    gray = bw.JpegDecoder(output="gray", strict=True)(FILES[1])
    np.testing.assert_array_equal(gray, djpeg(FILES[1], "-grayscale"))
    assert bw.decode_jpegs([]) == []


def test_a_batch_goes_into_one_array_with_channels_first():
    out = np.zeros((2, 3, 32, 48), np.uint8)
    bw.JpegDecoder().batch([FILES[0]] * 2, out=out)
    np.testing.assert_array_equal(out.transpose(0, 2, 3, 1), [djpeg(FILES[0])] * 2)
    with pytest.raises(bw.ArgumentError, match="file 1: "):
        bw.decode_jpegs(FILES[:2], out=out)
    with pytest.raises(bw.ArgumentError, match="2 pictures for 4 files"):
        bw.decode_jpegs(FILES, out=out)


def test_a_file_and_its_target_may_have_any_strides():
    file = np.frombuffer(FILES[0], np.uint8).repeat(2)[::2]
    bgr = np.zeros((32, 48, 3), np.uint8)
    bw.decode_jpeg(file, out=bgr[..., ::-1])
    np.testing.assert_array_equal(bgr[..., ::-1], djpeg(FILES[0]))


def test_a_bad_file_raises_or_takes_its_place_in_the_batch(tmp_path):
    files = [FILES[0], b"not a picture", b"", tmp_path / "missing.jpg", FILES[1]]
    with pytest.raises(bw.Error, match=r"file 1: .*JPEG"):
        bw.decode_jpegs(files)
    results = bw.decode_jpegs(files, errors="return")
    assert isinstance(results[1], bw.Error)
    assert isinstance(results[2], bw.Error)
    assert isinstance(results[3], FileNotFoundError)
    np.testing.assert_array_equal(results[4], djpeg(FILES[1]))
    with pytest.raises(bw.LimitError):
        bw.decode_jpeg(FILES[0], max_pixels=100)
    with pytest.raises(TypeError, match="list of files"):
        bw.decode_jpegs("a.jpg")


def test_damage_is_a_warning_unless_strict():
    cut = FILES[3][:-300]
    with pytest.warns(bw.DamageWarning) as caught:
        picture = bw.decode_jpeg(cut)
    assert caught[0].filename == __file__
    np.testing.assert_array_equal(picture, djpeg(cut))
    for yes in (True, np.True_):
        with pytest.raises(bw.DataError):
            bw.JpegDecoder(strict=yes)(cut)
