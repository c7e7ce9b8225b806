// blockwarp for C++17 and later: the C API with owners for its handles and exceptions for its
// errors. The C headers document each call.
#ifndef BLOCKWARP_BLOCKWARP_HPP
#define BLOCKWARP_BLOCKWARP_HPP

#include <blockwarp/blockwarp.h>

#include <exception>
#include <limits>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace blockwarp {

class Error : public std::runtime_error {
public:
    explicit Error(bw_status status) : std::runtime_error(bw_error_message()), status_(status) {}
    [[nodiscard]] bw_status status() const noexcept { return status_; }

private:
    bw_status status_;
};

// Throws for an error, and passes any other status on.
inline bw_status check(bw_status status) {
    if (status < 0)
        throw Error(status);
    return status;
}

namespace detail {

template <auto Destroy>
struct Deleter {
    template <class T>
    void operator()(T *handle) const noexcept {
        Destroy(handle);
    }
};

template <class T, auto Destroy>
using Owner = std::unique_ptr<T, Deleter<Destroy>>;

// Calls a function whose last parameter receives a handle.
template <class T, class Function, class... Arguments>
T *create(Function function, Arguments... arguments) {
    T *handle = nullptr;
    check(function(arguments..., &handle));
    return handle;
}

template <class Struct>
Struct sized() {
    Struct empty{};
    empty.size = sizeof empty;
    return empty;
}

inline bw_device_info describe(const bw_device *device) {
    auto info = sized<bw_device_info>();
    check(bw_device_describe(device, &info));
    return info;
}

} // namespace detail

// A value as it is written in an option string, such as a path with a colon in it.
inline std::string escape(std::string_view value) {
    std::string escaped;
    for (const char character : value) {
        if (character == ':' || character == '\\')
            escaped += '\\';
        escaped += character;
    }
    return escaped;
}

inline std::vector<const bw_option *> options(bw_engine engine) {
    std::vector<const bw_option *> all;
    while (const bw_option *option = bw_option_at(engine, all.size()))
        all.push_back(option);
    return all;
}

inline std::vector<bw_device_info> devices() {
    std::vector<bw_device_info> all;
    bw_device_info info{};
    info.size = sizeof info;
    while (check(bw_device_query(all.size(), &info)) == BW_OK)
        all.push_back(info);
    return all;
}

// A view of 8-bit gray pixels, for reading.
inline bw_image gray_image(const uint8_t *pixels, int width, int height, ptrdiff_t stride) {
    bw_image image{};
    image.size = sizeof image;
    image.width = width;
    image.height = height;
    image.planes[0] = const_cast<uint8_t *>(pixels);
    image.strides[0] = stride;
    image.full_range = 1;
    return image;
}

class PinnedBuffer {
public:
    PinnedBuffer(const bw_device *device, size_t bytes)
        : handle_(detail::create<bw_buffer>(bw_buffer_create, device, bytes)) {}
    [[nodiscard]] uint8_t *data() const {
        return static_cast<uint8_t *>(bw_buffer_data(handle_.get()));
    }

private:
    detail::Owner<bw_buffer, bw_buffer_destroy> handle_;
};

// A range of bw_block, to be read where `memory` says; `->` reaches the rest of the bw_field.
class Field {
public:
    explicit Field(const bw_field *owned) : handle_(owned) {}

    [[nodiscard]] const bw_field *get() const { return handle_.get(); }
    const bw_field *operator->() const { return get(); }
    [[nodiscard]] const bw_block *begin() const { return handle_->blocks; }
    [[nodiscard]] const bw_block *end() const { return begin() + size(); }
    [[nodiscard]] size_t size() const { return handle_->block_count; }

    [[nodiscard]] std::vector<float> flow(int step = 1,
                                          bw_direction direction = BW_DIRECTION_AUTO) const {
        const auto cells = [step](int side) { return step > 0 ? (side - 1) / step + 1 : 1; };
        std::vector<float> flow(size_t{2} * cells(handle_->width) * cells(handle_->height));
        check(bw_field_flow(get(), step, direction, flow.data()));
        return flow;
    }

private:
    detail::Owner<const bw_field, bw_field_release> handle_;
};

using Picture = detail::Owner<bw_picture, bw_picture_destroy>;
using Source = detail::Owner<bw_source, bw_source_destroy>;

class Hints {
public:
    explicit Hints(bw_hints *owned) : handle_(owned) {}

    [[nodiscard]] bw_hints *get() const { return handle_.get(); }
    void wait() const { check(bw_hints_wait(get())); }
    [[nodiscard]] bool ready() const { return check(bw_hints_poll(get())) == BW_OK; }
    [[nodiscard]] const bw_cu_hint *cu(int x, int y, int side) const {
        return bw_hints_cu(get(), x, y, side);
    }
    [[nodiscard]] const bw_pu_hint *pus(const bw_cu_hint *cu, int list, int reference) const {
        return bw_hints_pus(get(), cu, list, reference);
    }

private:
    detail::Owner<bw_hints, bw_hints_destroy> handle_;
};

class MotionEstimator {
public:
    explicit MotionEstimator(const std::string &options = "", const bw_host *host = nullptr)
        : handle_(detail::create<bw_me>(bw_me_create, options.c_str(), host)) {}

    [[nodiscard]] bw_me *get() const { return handle_.get(); }
    [[nodiscard]] const bw_device *device() const { return bw_me_device(get()); }
    [[nodiscard]] bw_device_info device_info() const { return detail::describe(device()); }

    [[nodiscard]] Field estimate(const bw_image &current, const bw_image &reference) const {
        return Field(detail::create<const bw_field>(bw_me_estimate, get(), &current, &reference));
    }
    void draw(const Field &field, const bw_image &canvas) const {
        check(bw_me_draw(get(), field.get(), &canvas));
    }

    // Receive until there is nothing before you send again; otherwise this may throw.
    void send(const bw_image &image, double time = std::numeric_limits<double>::quiet_NaN()) const {
        if (check(bw_me_send(get(), &image, time)) == BW_AGAIN)
            throw std::logic_error("blockwarp: receive the waiting fields before sending more");
    }
    void end_stream() const { check(bw_me_send(get(), nullptr, 0)); }
    // Nothing if the stream wants another frame, or has ended and is empty.
    [[nodiscard]] std::optional<Field> receive() const {
        const auto *field = detail::create<const bw_field>(bw_me_receive, get());
        return field ? std::optional<Field>(field) : std::nullopt;
    }
    void wait() const { check(bw_me_wait(get())); }
    void expect_dump(const std::string &path) const {
        check(bw_me_expect_dump(get(), path.c_str()));
    }
    void resume(int64_t first_frame) const { check(bw_me_resume(get(), first_frame)); }

    [[nodiscard]] Picture prepare(const bw_image &image) const {
        return Picture(detail::create<bw_picture>(bw_me_prepare, get(), &image));
    }
    [[nodiscard]] Field search(const bw_search &search) const {
        return Field(detail::create<const bw_field>(bw_me_search, get(), &search));
    }
    void flow(const bw_flow &pairs) const { check(bw_me_flow(get(), &pairs)); }
    void flow(const bw_image &current, const bw_image &reference, float *vectors,
              float *confidence = nullptr) const {
        const bw_image *const images[] = {&current, &reference};
        flow({sizeof(bw_flow), 1, &images[0], &images[1], vectors, confidence});
    }
    [[nodiscard]] Hints request_hints(const bw_hint_request &request) const {
        return Hints(detail::create<bw_hints>(bw_me_request_hints, get(), &request));
    }
    [[nodiscard]] Source keep_source(const bw_image &image) const {
        return Source(detail::create<bw_source>(bw_me_keep_source, get(), &image));
    }
    void prefilter(const bw_prefilter &task, const bw_image &target) const {
        check(bw_me_prefilter(get(), &task, &target));
    }

private:
    detail::Owner<bw_me, bw_me_destroy> handle_;
};

class Costs {
public:
    explicit Costs(bw_costs *owned) : handle_(owned) {}

    [[nodiscard]] bw_costs *get() const { return handle_.get(); }
    void wait() const { check(bw_costs_wait(get())); }
    [[nodiscard]] bool ready() const { return check(bw_costs_poll(get())) == BW_OK; }
    [[nodiscard]] const bw_block_cost *backward(int distance) const {
        return bw_costs_backward(get(), distance);
    }
    [[nodiscard]] const bw_block_cost *forward(int distance) const {
        return bw_costs_forward(get(), distance);
    }
    [[nodiscard]] const uint32_t *between(int first, int middle) const {
        return bw_costs_between(get(), first, middle);
    }

private:
    detail::Owner<bw_costs, bw_costs_destroy> handle_;
};

class Lookahead {
public:
    Lookahead(const MotionEstimator &estimator, int reach, bool weighted)
        : handle_(detail::create<bw_lookahead>(bw_lookahead_create, estimator.get(), reach,
                                               weighted ? 1 : 0)) {}

    [[nodiscard]] bw_lookahead *get() const { return handle_.get(); }
    [[nodiscard]] Costs add(const Picture &picture) const {
        return Costs(detail::create<bw_costs>(bw_lookahead_add, get(), picture.get()));
    }

private:
    detail::Owner<bw_lookahead, bw_lookahead_destroy> handle_;
};

class JpegDecoder {
public:
    explicit JpegDecoder(const std::string &options = "", const bw_host *host = nullptr)
        : handle_(detail::create<bw_jpeg>(bw_jpeg_create, options.c_str(), host)) {}

    [[nodiscard]] bw_jpeg *get() const { return handle_.get(); }
    [[nodiscard]] const bw_device *device() const {
        return detail::create<const bw_device>(bw_jpeg_device, get());
    }
    [[nodiscard]] bw_device_info device_info() const { return detail::describe(device()); }

    [[nodiscard]] bw_jpeg_info probe(bw_jpeg_file file) const {
        auto info = detail::sized<bw_jpeg_info>();
        check(bw_jpeg_probe(get(), file, &info));
        return info;
    }
    bw_jpeg_result decode(bw_jpeg_file file, const bw_image &image) const {
        auto result = detail::sized<bw_jpeg_result>();
        check(bw_jpeg_decode(get(), file, &image, &result));
        return result;
    }
    // A picture that fails says so in its result, here and in a stream.
    [[nodiscard]] std::vector<bw_jpeg_result> decode(const std::vector<bw_jpeg_file> &files,
                                                     const std::vector<bw_image> &images) const {
        if (files.size() != images.size())
            throw std::logic_error("blockwarp: a batch needs as many images as files");
        std::vector<bw_jpeg_result> results(files.size(), detail::sized<bw_jpeg_result>());
        check(
            bw_jpeg_decode_batch(get(), files.size(), files.data(), images.data(), results.data()));
        return results;
    }

    // Receive until there is nothing before you send again; otherwise this may throw.
    void send(bw_jpeg_file file, const bw_image &image) const {
        if (check(bw_jpeg_send(get(), file, &image)) == BW_AGAIN)
            throw std::logic_error("blockwarp: receive the waiting results before sending more");
    }
    void end_stream() const { check(bw_jpeg_send(get(), {}, nullptr)); }
    // Nothing if the stream wants another file, or has ended and is empty.
    [[nodiscard]] std::optional<bw_jpeg_result> receive() const {
        auto result = detail::sized<bw_jpeg_result>();
        return check(bw_jpeg_receive(get(), &result)) == BW_OK ? std::optional(result)
                                                               : std::nullopt;
    }

private:
    detail::Owner<bw_jpeg, bw_jpeg_destroy> handle_;
};

inline bw_jpeg_tuning tune_jpeg(const std::string &options = "", const bw_host *host = nullptr) {
    auto tuning = detail::sized<bw_jpeg_tuning>();
    check(bw_jpeg_tune(options.c_str(), host, &tuning));
    return tuning;
}

// `text` as it may be shown on a terminal.
inline std::string printable(const std::string &text) {
    std::string safe(bw_printable(text.c_str(), nullptr, 0), '\0');
    bw_printable(text.c_str(), safe.data(), safe.size() + 1);
    return safe;
}

using Pattern = detail::Owner<const bw_pattern, bw_pattern_release>;

inline Pattern read_pattern(const std::string &name, bw_pattern_use use) {
    return Pattern(detail::create<const bw_pattern>(bw_pattern_read, name.c_str(), use));
}

class Guard {
public:
    // `inputs` takes the place of those in `rules`.
    Guard(bw_guard_rules rules, const std::vector<std::string> &inputs) {
        std::vector<const char *> names;
        names.reserve(inputs.size());
        for (const std::string &input : inputs)
            names.push_back(input.c_str());
        rules.inputs = names.data();
        rules.input_count = names.size();
        handle_.reset(detail::create<bw_guard>(bw_guard_create, &rules));
    }

    [[nodiscard]] const bw_guard *get() const { return handle_.get(); }
    void check(const std::string &name, bool numbered = false) const {
        blockwarp::check(bw_guard_check(get(), name.c_str(), numbered ? 1 : 0));
    }

private:
    detail::Owner<bw_guard, bw_guard_destroy> handle_;
};

class Output {
public:
    explicit Output(bw_output *owned) : handle_(owned) {}
    Output(const Guard &guard, const std::string &name)
        : handle_(detail::create<bw_output>(bw_output_open, guard.get(), name.c_str())) {}

    [[nodiscard]] std::string path() const { return bw_output_path(handle_.get()); }
    void publish() { check(bw_output_publish(handle_.get())); }
    void keep() { bw_output_keep(handle_.get()); }

private:
    detail::Owner<bw_output, bw_output_destroy> handle_;
};

class Sequence {
public:
    Sequence(const Guard &guard, const std::string &pattern)
        : handle_(detail::create<bw_sequence>(bw_sequence_open, guard.get(), pattern.c_str())) {}

    [[nodiscard]] Output add(int64_t number) {
        return Output(detail::create<bw_output>(bw_sequence_add, handle_.get(), number));
    }
    void publish() { check(bw_sequence_publish(handle_.get())); }

private:
    detail::Owner<bw_sequence, bw_sequence_destroy> handle_;
};

// Call close() to learn whether all was written; the destructor cannot say. The destructor closes
// the dump too, but abandons it if an exception is on its way.
class Dump {
public:
    explicit Dump(const std::string &path)
        : handle_(detail::create<bw_dump>(bw_dump_open, path.c_str()), Ender()) {}
    Dump(const Guard &guard, const std::string &path)
        : handle_(detail::create<bw_dump>(bw_dump_open_guarded, guard.get(), path.c_str()),
                  Ender()) {}

    void write(const Field &field, int64_t frame, double time) {
        check(bw_dump_write(handle_.get(), field.get(), frame, time));
    }
    void flush() { check(bw_dump_flush(handle_.get())); }
    void close() { check(bw_dump_close(handle_.release())); }
    void abandon() { bw_dump_abandon(handle_.release()); }

private:
    struct Ender {
        int exceptions = std::uncaught_exceptions();

        void operator()(bw_dump *dump) const noexcept {
            if (std::uncaught_exceptions() > exceptions)
                bw_dump_abandon(dump);
            else
                bw_dump_close(dump);
        }
    };

    std::unique_ptr<bw_dump, Ender> handle_;
};

inline std::vector<const bw_filter_info *> filters() {
    std::vector<const bw_filter_info *> all;
    while (const bw_filter_info *info = bw_filter_at(all.size()))
        all.push_back(info);
    return all;
}

// A filter's result.
using Frame = detail::Owner<const bw_frame, bw_frame_release>;

class Filter {
public:
    explicit Filter(const std::string &name, const std::string &options = "",
                    const bw_host *host = nullptr)
        : handle_(
              detail::create<bw_filter>(bw_filter_create, name.c_str(), options.c_str(), host)) {}

    [[nodiscard]] bw_filter *get() const { return handle_.get(); }
    [[nodiscard]] const bw_device *device() const { return bw_filter_device(get()); }
    [[nodiscard]] bw_device_info device_info() const { return detail::describe(device()); }

    void adjust(const std::string &options) const {
        check(bw_filter_adjust(get(), options.c_str()));
    }

    // Receive until there is nothing before you send again; otherwise this may throw.
    void send(const bw_frame &frame) const {
        if (check(bw_filter_send(get(), &frame)) == BW_AGAIN)
            throw std::logic_error("blockwarp: receive the waiting frames before sending more");
    }
    void end_stream() const { check(bw_filter_send(get(), nullptr)); }
    // Null if the stream wants another frame, or has ended and is empty.
    [[nodiscard]] Frame receive() const {
        return Frame(detail::create<const bw_frame>(bw_filter_receive, get()));
    }
    void wait() const { check(bw_filter_wait(get())); }

    [[nodiscard]] Frame render(int64_t number, const std::vector<const bw_frame *> &frames) const {
        return Frame(detail::create<const bw_frame>(bw_filter_render, get(), number, frames.data(),
                                                    frames.size()));
    }

private:
    detail::Owner<bw_filter, bw_filter_destroy> handle_;
};

class OilPainter {
public:
    explicit OilPainter(const std::string &options = "", const bw_host *host = nullptr)
        : handle_(detail::create<bw_oilpaint>(bw_oilpaint_create, options.c_str(), host)) {}

    [[nodiscard]] bw_oilpaint *get() const { return handle_.get(); }
    [[nodiscard]] const bw_device *device() const { return bw_oilpaint_device(get()); }
    [[nodiscard]] bw_device_info device_info() const { return detail::describe(device()); }

    void adjust(const std::string &options) const {
        check(bw_oilpaint_adjust(get(), options.c_str()));
    }
    void paint(const bw_image &source, const bw_image &target) const {
        check(bw_oilpaint_paint(get(), &source, &target));
    }

    // Receive until there is nothing before you send again; otherwise this may throw.
    void send(const bw_image &source, const bw_image &target) const {
        if (check(bw_oilpaint_send(get(), &source, &target)) == BW_AGAIN)
            throw std::logic_error("blockwarp: receive the waiting frames before sending more");
    }
    void end_stream() const { check(bw_oilpaint_send(get(), nullptr, nullptr)); }
    // Whether the oldest frame's target is finished. False if the stream wants another frame, or
    // has ended and is empty.
    [[nodiscard]] bool receive() const { return check(bw_oilpaint_receive(get())) == BW_OK; }

private:
    detail::Owner<bw_oilpaint, bw_oilpaint_destroy> handle_;
};

} // namespace blockwarp

#endif
