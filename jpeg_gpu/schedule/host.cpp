#include "jpeg_gpu/schedule/host.hpp"

#include "jpeg_gpu/libjpeg.hpp"
#include "jpeg_gpu/memory.hpp"
#include "jpeg_gpu/reconstructor.hpp"
#include "jpeg_gpu/schedule/chunk_pipeline.hpp"

#include <utility>

namespace bw::jpeg {
namespace {

// Calls write() with `canvas` or, if that is in CUDA memory, with a staging copy that it uploads.
template <class Write>
auto write_on_host(const Canvas &canvas, const Event *writable, Accelerator *accelerator,
                   const Write &write) {
    if (canvas.image().memory() != BW_MEMORY_CUDA)
        return write(canvas);
    Batch batch = accelerator->open_batch(writable);
    auto *memory = batch.allocate<std::byte>(size_class(canvas.packed_bytes()), Memory::pinned);
    const Canvas staging = canvas.packed_at(memory, BW_MEMORY_PINNED);
    auto result = write(staging);
    canvas.copy_from(staging, batch.queue());
    batch.queue().finish();
    return result;
}

// Decodes from `first_row` on. Unless that is 0, `boundary` holds that row and the one above.
bool reconstruct_on_cpu(const Picture &picture, int first_row, const int16_t *boundary,
                        EntropyDecoder &entropy, Accelerator *accelerator) {
    const Frame &frame = picture.file.frame;
    const int64_t row_size = coefficients_per_mcu_row(&frame);
    const auto write = [&](const Canvas &canvas) {
        Reconstructor reconstructor(frame, canvas);
        if (first_row > 0) {
            reconstructor.feed(boundary);
            reconstructor.feed(boundary + row_size);
        }
        const auto row = std::make_unique_for_overwrite<int16_t[]>(row_size);
        while (reconstructor.wanted_row() < frame.mcus_y) {
            if (!entropy.decode(row.get(), 1))
                return false;
            reconstructor.feed(row.get());
        }
        return true;
    };
    return write_on_host(picture.mcu_rows(first_row, frame.mcus_y), picture.writable, accelerator,
                         write);
}

std::size_t entropy_bytes(const Frame &frame, bool stores_coefficients) {
    constexpr int kRowsOfScratch = 4;
    return coefficient_bytes(frame, kRowsOfScratch + (stores_coefficients ? frame.mcus_y : 0));
}

} // namespace

std::size_t working_bytes_on_cpu(const File &file) {
    return entropy_bytes(file.frame, file.several_scans);
}

int least_max_memory(std::size_t bytes) {
    return static_cast<int>(bytes / Accelerator::usable_bytes(kMegabyte)) + 1;
}

std::size_t working_bytes(const Picture &picture, const Plan &plan) {
    const File &file = picture.file;
    std::size_t bytes = plan.schedule == Schedule::cpu
                            ? working_bytes_on_cpu(file)
                            : entropy_bytes(file.frame, !has_one_huffman_scan(file));
    if (plan.device_rows > 0)
        bytes += ChunkPipeline::working_bytes(picture, plan.chunk_rows);
    if (picture.memory() == BW_MEMORY_CUDA &&
        (plan.device_rows < file.frame.mcus_y || plan.schedule == Schedule::combined))
        bytes += size_class(picture.canvas.packed_bytes());
    return bytes;
}

std::string decode_on_cpu(const Picture &picture, Accelerator *accelerator) {
    return write_on_host(picture.canvas, picture.writable, accelerator, [&](const Canvas &canvas) {
        return libjpeg::decode(picture.file, canvas);
    });
}

// Smooth upsampling reads across the edges of an MCU row. So the device stays one row behind what
// has been decoded, and the last chunk ends with the two rows on either side of the split.
bool decode_split(const Picture &picture, const Plan &plan, const Model &model,
                  Accelerator *accelerator) {
    const File &file = picture.file;
    const int rows = file.frame.mcus_y;
    const std::unique_ptr<EntropyDecoder> entropy =
        has_one_huffman_scan(file) ? decode_huffman(file) : libjpeg::decode_entropy(file);
    if (plan.device_rows == 0)
        return reconstruct_on_cpu(picture, 0, nullptr, *entropy, accelerator);

    ChunkPipeline pipeline(picture, plan.chunk_rows, *accelerator);
    int device_rows = plan.device_rows;
    bool may_repartition = plan.schedule == Schedule::combined;
    for (int decoded = 0; decoded <= device_rows && decoded < rows;) {
        const auto is_last = [&] { return decoded + plan.chunk_rows >= device_rows; };
        if (decoded > 0 && is_last() && std::exchange(may_repartition, false))
            device_rows =
                std::max(Planner(model, picture).repartition(plan, decoded, entropy->bytes_left()),
                         decoded + 1);
        const int count = is_last() ? std::min(device_rows + 1, rows) - decoded : plan.chunk_rows;
        if (!entropy->decode(pipeline.next_chunk(), count))
            return false;
        pipeline.send(count, is_last() ? device_rows : decoded + count - 1);
        decoded += count;
    }
    if (device_rows < rows &&
        !reconstruct_on_cpu(picture, device_rows, pipeline.last_sent(2), *entropy, accelerator))
        return false;
    pipeline.finish();
    return true;
}

} // namespace bw::jpeg
