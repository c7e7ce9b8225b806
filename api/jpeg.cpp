// The C API of the JPEG decoder.
#include "api/boundary.hpp"
#include "api/devices.hpp"
#include "jpeg_gpu/metadata.hpp"
#include "jpeg_gpu/schedule/host.hpp"
#include "jpeg_gpu/stream.hpp"

#include <blockwarp/jpeg.h>
#include <blockwarp/resources.h>

#include <climits>

using namespace bw;
using namespace bw::api;

struct bw_jpeg {
    bw_jpeg(const jpeg::Settings &settings, const bw_host &host)
        : log(host.log, host.log_opaque),
          engine(settings, log,
                 [this, context = host.cuda_context] {
                     device = open_device(engine.settings().device, context, log, Gpus::cuda);
                     tenancy.pin_if_gpu(device.pool->device());
                     return device.pool->shared_device();
                 }),
          stream(engine) {
        if (settings.device.backend || settings.device.index != 0 || host.cuda_context ||
            settings.schedule > jpeg::Schedule::cpu ||
            (settings.schedule == jpeg::Schedule::automatic && gpu_opens_at_once(0)))
            engine.start();
    }

    Tenancy tenancy;
    Log log;
    bw_device device; // Once the engine has started it.
    jpeg::Engine engine;
    jpeg::Stream stream;
};

namespace {

static_assert(BW_JPEG_COLOUR_YCCK == int{jpeg::kYcck} &&
              BW_JPEG_SCHEDULE_COMBINED == static_cast<int>(jpeg::Schedule::combined));

jpeg::Bytes read_file(bw_jpeg_file file) {
    if (!file.data && file.bytes > 0)
        fail(BW_ERROR_ARGUMENT, "file.data is NULL");
    return {static_cast<const uint8_t *>(file.data), file.bytes};
}

jpeg::Bytes after(const bw_jpeg_segment &segment, jpeg::Bytes file) {
    if (!segment.data)
        return file;
    const std::size_t offset =
        reinterpret_cast<uintptr_t>(segment.data) - reinterpret_cast<uintptr_t>(file.data());
    if (offset > file.size() || segment.bytes > file.size() - offset)
        fail(BW_ERROR_ARGUMENT, "the segment is not one of this file's; zero it to begin");
    return file.subspan(offset + segment.bytes);
}

// An invalid file or image fails only its own picture.
jpeg::Request read_request(bw_jpeg_file file, const bw_image *image, std::size_t shared_size = 0) {
    try {
        if (shared_size && image->size != shared_size)
            fail(BW_ERROR_ARGUMENT, "image->size={}: all of a batch must have one size",
                 image->size);
        return {.bytes = read_file(file), .image = read_struct(image, "image")};
    } catch (...) {
        return {.failure = std::current_exception()};
    }
}

bw_jpeg_result result_of(const jpeg::Request &request) {
    bw_jpeg_result result{.damaged = !request.failure && !request.damage.empty(),
                          .schedule = static_cast<bw_jpeg_schedule>(request.schedule)};
    if (request.failure)
        result.status = guarded([&] { std::rethrow_exception(request.failure); });
    std::string_view(request.failure ? bw_error_message() : request.damage.c_str())
        .copy(result.message, sizeof result.message - 1);
    return result;
}

// Indexes a caller's array, whose stride is the first struct's `size`.
template <class Struct>
Struct *element(Struct *array, std::size_t index) {
    using Byte = std::conditional_t<std::is_const_v<Struct>, const std::byte, std::byte>;
    return reinterpret_cast<Struct *>(reinterpret_cast<Byte *>(array) + index * array->size);
}

bw_format format_for(const jpeg::Frame &frame, int orientation, jpeg::OutputChoice output) {
    if (output == jpeg::OutputChoice::gray)
        return BW_FORMAT_GRAY;
    if (output == jpeg::OutputChoice::native && (orientation == 1 || frame.colour == jpeg::kGray))
        return jpeg::native_format(frame).value_or(BW_FORMAT_RGB);
    return BW_FORMAT_RGB;
}

bw_jpeg_info describe(const jpeg::File &file, const jpeg::Settings &settings) {
    const jpeg::Frame &frame = file.frame;
    const int orientation = settings.orient ? file.orientation : 1;
    bw_jpeg_info info{.width = frame.width,
                      .height = frame.height,
                      .format = format_for(frame, orientation, settings.output),
                      .colour = static_cast<bw_jpeg_colour>(frame.colour),
                      .components = frame.component_count,
                      .orientation = file.orientation,
                      .progressive = file.progressive,
                      .arithmetic = file.arithmetic};
    if (jpeg::transposes(orientation))
        std::swap(info.width, info.height);
    for (int index = 0; index < frame.component_count; ++index) {
        info.sampling_x[index] = frame.components[index].blocks_x;
        info.sampling_y[index] = frame.components[index].blocks_y;
    }
    return info;
}

} // namespace

bw_status bw_jpeg_create(const char *options, const bw_host *host, bw_jpeg **jpeg) {
    return guarded([&] {
        bw_jpeg *&created = result(jpeg, "jpeg");
        created = new bw_jpeg(jpeg::read_settings(options ? options : ""), read_host(host));
    });
}

void bw_jpeg_destroy(bw_jpeg *jpeg) {
    destroy_at_home(jpeg, &bw_jpeg::tenancy);
}

bw_status bw_jpeg_device(bw_jpeg *jpeg, const bw_device **device) {
    return guarded([&] {
        const bw_device *&started = result(device, "device");
        const Tenancy::Call call(required(jpeg, "jpeg").tenancy);
        jpeg->engine.start();
        started = &jpeg->device;
    });
}

bw_status bw_jpeg_probe(const bw_jpeg *jpeg, bw_jpeg_file file, bw_jpeg_info *info) {
    return guarded([&] {
        static const jpeg::Settings defaults = jpeg::read_settings("");
        const jpeg::Settings &settings = jpeg ? jpeg->engine.settings() : defaults;
        const jpeg::File header = jpeg::parse_header(read_file(file), settings.max_pixels);
        write_struct(info, describe(header, settings), "info");
    });
}

bw_status bw_jpeg_least_memory(bw_jpeg_file file, int32_t *megabytes) {
    return guarded([&] {
        required(megabytes, "megabytes") = 0;
        *megabytes = jpeg::least_max_memory(
            jpeg::working_bytes_on_cpu(jpeg::parse_header(read_file(file), INT64_MAX)));
    });
}

bw_status bw_jpeg_picture_bytes(bw_jpeg_file file, size_t *bytes) {
    return guarded([&] {
        required(bytes, "bytes") = 0;
        *bytes = jpeg::parse(read_file(file), INT64_MAX).end;
    });
}

const char *bw_jpeg_schedule_name(int schedule) {
    if (schedule < BW_JPEG_SCHEDULE_AUTO || schedule > BW_JPEG_SCHEDULE_COMBINED)
        return nullptr;
    return jpeg::schedule_name(static_cast<jpeg::Schedule>(schedule));
}

bw_status bw_jpeg_decode(bw_jpeg *jpeg, bw_jpeg_file file, const bw_image *image,
                         bw_jpeg_result *result) {
    return guarded([&] {
        const Tenancy::Call call(required(jpeg, "jpeg").tenancy);
        jpeg::Engine &engine = jpeg->engine;
        if (result)
            check_size(*result, "result");
        jpeg::Request request = read_request(file, image);
        engine.record_streams({&request, 1});
        engine.decode({&request, 1});
        const bw_jpeg_result outcome = result_of(request);
        if (result)
            write_struct(result, outcome, "result");
        else if (outcome.damaged)
            jpeg->log.warning("the file is damaged: " + request.damage);
        return outcome.status;
    });
}

bw_status bw_jpeg_decode_batch(bw_jpeg *jpeg, size_t count, const bw_jpeg_file *files,
                               const bw_image *images, bw_jpeg_result *results) {
    return guarded([&] {
        const Tenancy::Call call(required(jpeg, "jpeg").tenancy);
        jpeg::Engine &engine = jpeg->engine;
        if (count == 0)
            return;
        if (count > INT_MAX)
            fail(BW_ERROR_LIMIT, "count={}: a batch takes at most {} files", count, INT_MAX);
        required(files, "files");
        check_size(required(images, "images"), "images");
        check_size(required(results, "results"), "results");

        std::vector<jpeg::Request> requests;
        requests.reserve(count);
        for (size_t index = 0; index < count; ++index)
            requests.push_back(read_request(files[index], element(images, index), images->size));
        engine.record_streams(requests);
        engine.decode(requests);
        // Backwards, since the first holds the size of all.
        for (size_t index = count; index-- > 0;) {
            element(results, index)->size = results->size;
            write_struct(element(results, index), result_of(requests[index]), "results");
        }
    });
}

bw_status bw_jpeg_send(bw_jpeg *jpeg, bw_jpeg_file file, const bw_image *image) {
    return guarded([&] {
        const Tenancy::Call call(required(jpeg, "jpeg").tenancy);
        jpeg->tenancy.pin(); // A stream has threads.
        jpeg::Stream &stream = jpeg->stream;
        if (image)
            return stream.send(read_request(file, image)) ? BW_OK : BW_AGAIN;
        if (file.data || file.bytes > 0)
            fail(BW_ERROR_ARGUMENT, "image is NULL; to end the stream, the file must be empty too");
        stream.end();
        return BW_OK;
    });
}

bw_status bw_jpeg_receive(bw_jpeg *jpeg, bw_jpeg_result *result) {
    return guarded([&] {
        check_size(required(result, "result"), "result");
        jpeg::Request request;
        const Tenancy::Call call(required(jpeg, "jpeg").tenancy);
        const bw_status status = jpeg->stream.receive(request);
        if (status == BW_OK)
            write_struct(result, result_of(request), "result");
        return status;
    });
}

bw_status bw_jpeg_next_segment(bw_jpeg_file file, bw_jpeg_segment *segment) {
    return guarded([&] {
        const auto next =
            jpeg::first_metadata(after(read_struct(segment, "segment"), read_file(file)));
        if (!next)
            return BW_END;
        const jpeg::Bytes payload = next->payload;
        write_struct(segment,
                     {.marker = next->marker, .data = payload.data(), .bytes = payload.size()},
                     "segment");
        return BW_OK;
    });
}

bw_status bw_jpeg_icc_profile(bw_jpeg_file file, void *profile, size_t capacity, size_t *bytes) {
    return guarded([&] {
        required(bytes, "bytes") = 0;
        const std::vector<uint8_t> found = jpeg::icc_profile(read_file(file));
        *bytes = found.size();
        if (profile && capacity >= found.size())
            std::ranges::copy(found, static_cast<uint8_t *>(profile));
    });
}
