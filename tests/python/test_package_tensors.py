"""PyTorch's and CuPy's arrays, on the GPU and in a stream of the caller's."""

import blockwarp as bw
import numpy as np
import pytest
from jpegs import cjpeg, djpeg
from package_inputs import examples_of, pair, same_blocks, texture

pytestmark = pytest.mark.gpu
PICTURES = pair(channels=(3,))
FILE = cjpeg(texture(channels=(3,)))


class Torch:
    def __init__(self):
        self.module = pytest.importorskip("torch")

    def upload(self, array):
        return self.module.from_numpy(array).cuda()

    def download(self, tensor):
        assert tensor.is_cuda
        return tensor.cpu().numpy()

    def stream(self):
        self.module.cuda.synchronize()
        return self.module.cuda.stream(self.module.cuda.Stream())

    def dawdle(self):
        self.module.cuda._sleep(100_000_000)

    def is_busy(self):
        return not self.module.cuda.current_stream().query()


class Cupy:
    def __init__(self):
        self.module = pytest.importorskip("cupy")
        source = """extern "C" __global__ void dawdle() {
            for (long long start = clock64(); clock64() - start < 100000000;) {}
        }"""
        self.kernel = self.module.RawKernel(source, "dawdle")

    def upload(self, array):
        return self.module.asarray(array)

    def download(self, array):
        return array.get()

    def stream(self):
        self.module.cuda.Device().synchronize()
        return self.module.cuda.Stream(non_blocking=True)

    def dawdle(self):
        self.kernel((1,), (1,), ())

    def is_busy(self):
        return not self.module.cuda.get_current_stream().done


@pytest.fixture(params=[Torch, Cupy])
def gpu(request):
    return request.param()


def test_results_are_the_cpus_and_stay_on_the_gpu(gpu):
    tensors = [gpu.upload(picture) for picture in PICTURES]
    expected = bw.motion(*PICTURES, backend="cpu")
    assert same_blocks(bw.motion(*tensors), expected)
    np.testing.assert_array_equal(list(bw.stream_motion(tensors[::-1]))[1].flow(), expected.flow())
    painting = bw.oilpaint(PICTURES[0][3:, 5:], backend="cpu")
    np.testing.assert_array_equal(gpu.download(bw.oilpaint(tensors[0][3:, 5:])), painting)
    for picture in bw.decode_jpegs([FILE] * 3, like=tensors[0]):
        np.testing.assert_array_equal(gpu.download(picture), djpeg(FILE))
    planar = gpu.upload(np.zeros((2, 3, 96, 128), np.uint8))
    bw.decode_jpegs([FILE] * 2, out=planar)
    np.testing.assert_array_equal(gpu.download(planar).transpose(0, 2, 3, 1), [djpeg(FILE)] * 2)


def test_work_is_in_order_with_the_callers_stream(gpu):
    current, reference = (gpu.upload(picture) for picture in PICTURES)
    late = gpu.upload(np.zeros_like(PICTURES[0]))
    # Twice, since a first call may wait for the whole device as it loads kernels or allocates.
    for _ in range(2):
        with gpu.stream():
            gpu.dawdle()
            late[...] = current
            painting = bw.oilpaint(late)
            late[...] = 0
            painted = gpu.download(painting)
            gpu.dawdle()
            late[...] = current
            field = bw.motion(late, reference)
            gpu.dawdle()
            late[...] = 0
            decoded = gpu.download(bw.decode_jpeg(FILE, out=late))
        np.testing.assert_array_equal(painted, bw.oilpaint(PICTURES[0], backend="cpu"))
        assert same_blocks(field, bw.motion(*PICTURES, backend="cpu"))
        np.testing.assert_array_equal(decoded, djpeg(FILE))


@pytest.mark.parametrize("layout", ["packed", "planar", "cropped", "gray"])
def test_a_filter_gives_the_cpus_results_on_the_gpu(gpu, layout):
    pictures = np.stack([texture(channels=(3,), seed=seed) for seed in range(9)])
    if layout == "planar":
        pictures = pictures.transpose(0, 3, 1, 2).copy()
    elif layout == "gray":
        pictures = pictures[..., 0].copy()
    part = np.s_[:, 3:, 5:] if layout == "cropped" else np.s_[:]
    batch = gpu.upload(pictures)[part]
    results = list(bw.run_filter("oilpaint", batch, radius=3))
    assert {type(result) for result in results} == {type(batch)}
    expected = [bw.oilpaint(picture, radius=3, backend="cpu") for picture in pictures[part]]
    np.testing.assert_array_equal([gpu.download(result) for result in results], expected)


def test_a_filter_reads_and_writes_in_order_with_the_callers_stream(gpu):
    pictures = [texture(channels=(3,), seed=seed) for seed in range(9)]
    tensors = [gpu.upload(picture) for picture in pictures]
    late = gpu.upload(np.zeros_like(pictures[0]))

    def through_one_buffer():
        for tensor in tensors:
            gpu.dawdle()
            late[...] = tensor
            yield late
            late[...] = 0

    with gpu.stream():
        results = [gpu.download(one) for one in bw.run_filter("oilpaint", through_one_buffer())]
    np.testing.assert_array_equal(results, [bw.oilpaint(one, backend="cpu") for one in pictures])


def test_a_tensor_is_never_copied_behind_the_callers_back(gpu):
    tensor = gpu.upload(PICTURES[0])
    with pytest.raises(ValueError, match="contiguous"):
        bw.oilpaint(tensor[:, ::2])
    with pytest.raises(bw.ArgumentError, match="on CUDA device 0, but the engine has backend=cpu"):
        bw.OilPainter(backend="cpu")(tensor)
    with pytest.raises(bw.ArgumentError, match="on CUDA device 0, but the engine has backend=cpu"):
        list(bw.run_filter("oilpaint", [tensor], backend="cpu"))


def test_a_host_tensor_gives_a_host_tensor():
    torch = pytest.importorskip("torch")
    painting = bw.oilpaint(torch.from_numpy(PICTURES[0])[:, ::2])
    np.testing.assert_array_equal(painting.numpy(), bw.oilpaint(PICTURES[0][:, ::2]))
    (result,) = bw.run_filter("oilpaint", [torch.from_numpy(PICTURES[0])[:, ::2]])
    assert torch.equal(result, painting)


def moving(count):
    picture = np.moveaxis(texture(channels=(3,)), 2, 0)
    return np.stack([np.roll(picture, n, 2) for n in range(count)])


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float16, np.float32])
@pytest.mark.parametrize("part", [np.s_[:], np.s_[..., 3:, 5:], np.s_[..., ::2], np.s_[:, 1:2]])
def test_dense_flow_is_the_cpus_and_stays_on_the_gpu(gpu, dtype, part):
    frames = (moving(4) / (255 if np.dtype(dtype).kind == "f" else 1)).astype(dtype)
    batch = gpu.upload(frames)[part]
    expected = bw.flow(frames[part][1:], frames[part][:-1], True, backend="cpu")
    for result, planes in zip(bw.flow(batch[1:], batch[:-1], True), expected, strict=True):
        assert type(result) is type(batch)
        np.testing.assert_array_equal(gpu.download(result), planes)
    np.testing.assert_array_equal(gpu.download(bw.flow(batch[1], batch[0])), expected[0][0])


def test_dense_flow_only_queues_work_and_keeps_streams_apart(gpu):
    frames = moving(140)
    expected = bw.flow(frames[1:], frames[:-1], backend="cpu")
    batch, late = gpu.upload(frames), gpu.upload(np.zeros_like(frames))
    slow, other = gpu.stream(), gpu.stream()
    for warm in False, True:
        with slow:
            for _ in range(5):
                gpu.dawdle()
            late[...] = batch
            first = bw.flow(late[1:], late[:-1])
            late[...] = 0
            assert gpu.is_busy() or not warm
        with other:
            second = gpu.download(bw.flow(batch[:-1][:128], batch[:-1][:128]))
        with slow:
            np.testing.assert_array_equal(gpu.download(first), expected)
        assert np.abs(second).max() < 0.01


def test_the_manuals_warp_gives_the_current_pictures():
    torch = pytest.importorskip("torch")
    names = {"frames": torch.from_numpy(moving(3) / np.float32(255)).cuda().requires_grad_()}
    exec("\n".join(examples_of("docs/flow.md")), names)
    assert (names["warped"] - names["frames"][1:])[..., 8:-8, 8:-8].abs().mean() < 0.005


@pytest.mark.parametrize("name", ["denoise", "interpolate", "stabilize"])
def test_filters_along_motion_give_the_cpus_bits(gpu, name):
    frames = moving(6)
    results = bw.run_filter(name, gpu.upload(frames), source_fps=25)
    expected = list(bw.run_filter(name, frames, source_fps=25, backend="cpu"))
    np.testing.assert_array_equal([gpu.download(result) for result in results], expected)
