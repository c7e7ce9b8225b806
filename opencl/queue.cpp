#include "opencl/queue.hpp"

#include "base/fail.hpp"

namespace bw::opencl {
namespace {

struct Marker final : Event {
    [[nodiscard]] bool reached() const override {
        if (!handle)
            return true;
        const auto state =
            query<cl_int>(cl().GetEventInfo, handle.get(), CL_EVENT_COMMAND_EXECUTION_STATUS);
        if (state < 0)
            check(state, "run its work");
        return state == CL_COMPLETE;
    }

    void wait() const override {
        if (cl_event event = handle.get())
            check(cl().WaitForEvents(1, &event), "run its work");
    }

    std::shared_ptr<Context> context;
    Owned<cl_event> handle;
};

class CommandQueue final : public KernelQueue {
public:
    explicit CommandQueue(std::shared_ptr<Context> context)
        : context_(std::move(context)),
          handle_(create("create a queue", cl().CreateCommandQueue, context_->handle.get(),
                         context_->hardware.device, 0)) {}

    [[nodiscard]] const Limits &limits() const override { return context_->hardware.limits; }

    void copy(const Rows &rows) override {
        const auto packed = static_cast<std::ptrdiff_t>(rows.row_bytes);
        if (rows.count == 0 || packed == 0)
            return;
        if (rows.count == 1 || (rows.to_stride == packed && rows.from_stride == packed)) {
            copy_run(rows.to, rows.from, rows.row_bytes * rows.count);
        } else if (!copy_rectangle(rows)) {
            for (int row = 0; row < rows.count; ++row)
                copy_run(static_cast<std::byte *>(rows.to) + row * rows.to_stride,
                         static_cast<const std::byte *>(rows.from) + row * rows.from_stride,
                         rows.row_bytes);
        }
    }

    void fill(void *to, uint8_t value, std::size_t bytes) override {
        const Place place = context_->memory.find(to);
        if (bytes > 0)
            check(cl().EnqueueFillBuffer(handle_.get(), place.buffer, &value, 1, place.offset,
                                         bytes, 0, nullptr, nullptr),
                  "fill memory");
    }

    // Nothing is sure to start before a flush, and other queues may wait for this.
    void record(Event &event) override {
        cl_event handle = nullptr;
        check(cl().EnqueueMarkerWithWaitList(handle_.get(), 0, nullptr, &handle),
              "record an event");
        auto &marker = dynamic_cast<Marker &>(event);
        marker.handle.reset(handle);
        marker.context = context_;
        check(cl().Flush(handle_.get()), "start its work");
    }

    void follow(const Event &event) override {
        if (cl_event handle = dynamic_cast<const Marker &>(event).handle.get())
            check(cl().EnqueueBarrierWithWaitList(handle_.get(), 1, &handle, nullptr),
                  "order two queues");
    }

    void finish() override { check(cl().Finish(handle_.get()), "run its work"); }

private:
    void copy_run(void *to, const void *from, std::size_t bytes) {
        const Place target = context_->memory.find(to);
        const Place source = context_->memory.find(from);
        cl_int status = CL_SUCCESS;
        if (target.buffer && source.buffer) {
            status =
                cl().EnqueueCopyBuffer(handle_.get(), source.buffer, target.buffer, source.offset,
                                       target.offset, bytes, 0, nullptr, nullptr);
        } else if (target.buffer) {
            status = cl().EnqueueWriteBuffer(handle_.get(), target.buffer, CL_FALSE, target.offset,
                                             bytes, from, 0, nullptr, nullptr);
        } else if (source.buffer) {
            status = cl().EnqueueReadBuffer(handle_.get(), source.buffer, CL_FALSE, source.offset,
                                            bytes, to, 0, nullptr, nullptr);
        } else {
            finish();
            std::memcpy(to, from, bytes);
        }
        check(status, "copy memory");
    }

    // The common case in one command: between the host and the start of a buffer, top down.
    bool copy_rectangle(const Rows &rows) {
        const Place target = context_->memory.find(rows.to);
        const Place source = context_->memory.find(rows.from);
        if (!target.buffer == !source.buffer || target.offset > 0 || source.offset > 0 ||
            rows.to_stride <= 0 || rows.from_stride <= 0)
            return false;
        const std::array<std::size_t, 3> origin{};
        const std::array<std::size_t, 3> region{rows.row_bytes,
                                                static_cast<std::size_t>(rows.count), 1};
        check(
            target.buffer
                ? cl().EnqueueWriteBufferRect(handle_.get(), target.buffer, CL_FALSE, origin.data(),
                                              origin.data(), region.data(), rows.to_stride, 0,
                                              rows.from_stride, 0, rows.from, 0, nullptr, nullptr)
                : cl().EnqueueReadBufferRect(handle_.get(), source.buffer, CL_FALSE, origin.data(),
                                             origin.data(), region.data(), rows.from_stride, 0,
                                             rows.to_stride, 0, rows.to, 0, nullptr, nullptr),
            "copy a picture");
        return true;
    }

    // The arguments are the plain words with the pointers' offsets, and then the pointers' buffers.
    cl_uint set_arguments(cl_kernel kernel, const PassWords &pass) const {
        std::vector<uint32_t> packed;
        std::vector<uint32_t> offsets;
        const auto *word = static_cast<const std::byte *>(pass.data);
        cl_uint count = 1;
        for (const bool is_pointer : pass.is_pointer) {
            if (is_pointer) {
                const void *address = nullptr;
                std::memcpy(static_cast<void *>(&address), word, kWordBytes);
                const Place place = context_->memory.find(address);
                if ((address && !place.buffer) || place.offset > UINT32_MAX)
                    fail(BW_ERROR_INTERNAL, "a pass points to memory that OpenCL cannot reach");
                offsets.push_back(static_cast<uint32_t>(place.offset));
                set_argument(kernel, count++, sizeof(cl_mem),
                             static_cast<const void *>(&place.buffer));
            } else {
                packed.resize(packed.size() + 2);
                std::memcpy(&packed[packed.size() - 2], word, kWordBytes);
            }
            word += kWordBytes;
        }
        packed.insert(packed.end(), offsets.begin(), offsets.end());
        packed.resize(packed.size() + packed.size() % 2);
        // With the buffers, and one more pointer for scratch memory.
        if (packed.size() * sizeof(uint32_t) + count * kWordBytes > kLeastArgumentBytes)
            fail(BW_ERROR_INTERNAL, "a pass is too large for some OpenCL devices");
        set_argument(kernel, 0, packed.size() * sizeof(uint32_t), packed.data());
        return count;
    }

    static void set_argument(cl_kernel kernel, cl_uint index, std::size_t bytes,
                             const void *value) {
        check(cl().SetKernelArg(kernel, index, bytes, value), "set a kernel's argument");
    }

    void launch_words(const Launch &what, const PassWords &pass) override {
        if (what.groups.columns == 0 || what.groups.rows == 0)
            return;
        const Programs::Loan loan = context_->programs.borrow(what, pass);
        const cl_uint count = set_arguments(loan.kernel, pass);
        if (what.scratch_bytes > 0)
            set_argument(loan.kernel, count, what.scratch_bytes, nullptr);
        const Grid part = largest_part(limits(), what);
        for (int y = 0; y < what.groups.rows; y += part.rows)
            for (int x = 0; x < what.groups.columns; x += part.columns)
                launch_part(loan, what, {x, y},
                            {std::min(part.columns, what.groups.columns - x),
                             std::min(part.rows, what.groups.rows - y)});
    }

    // The offset counts work-groups rather than work-items, which spares BW_GROUP a division.
    void launch_part(const Programs::Loan &loan, const Launch &what, Grid first, Grid groups) {
        const auto sizes = [](Grid grid) {
            return std::array{static_cast<std::size_t>(grid.columns),
                              static_cast<std::size_t>(grid.rows)};
        };
        const std::array local = sizes(what.group_size);
        const std::array global{local[0] * groups.columns, local[1] * groups.rows};
        cl_event last_run = loan.last_run.get();
        cl_event run = nullptr;
        check(cl().EnqueueNDRangeKernel(handle_.get(), loan.kernel, 2, sizes(first).data(),
                                        global.data(), local.data(), last_run ? 1 : 0,
                                        last_run ? &last_run : nullptr,
                                        context_->hardware.kernels_take_turns ? &run : nullptr),
              "launch a kernel");
        loan.last_run.reset(run);
        // Some watchdogs time all that is submitted together, so a long part ends its submission.
        if (what.steps > limits().item_steps / 4 ||
            group_steps(what) * groups.columns * groups.rows > limits().total_steps / 4)
            check(cl().Flush(handle_.get()), "start its work");
    }

    std::shared_ptr<Context> context_;
    Owned<cl_command_queue> handle_;
};

} // namespace

std::shared_ptr<Queue> make_queue(std::shared_ptr<Context> context) {
    return std::make_shared<CommandQueue>(std::move(context));
}

std::unique_ptr<Event> make_event() {
    return std::make_unique<Marker>();
}

} // namespace bw::opencl
