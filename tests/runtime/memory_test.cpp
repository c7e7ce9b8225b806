// Pools and pipelines, on a device that counts its allocations and can run out or fail.
#include "base/error.hpp"
#include "jpeg_gpu/engine.hpp"
#include "me_core/stream.hpp"
#include "painterly/engine.hpp"
#include "runtime/host.hpp"
#include "tests/harness/fields.hpp"
#include "tests/harness/jpeg.hpp"

#include <map>

namespace bw::test {
namespace {

class MeteredDevice final : public Device {
public:
    explicit MeteredDevice(Backend backend = Backend::cpu) : host_(open_host_device(backend, 1)) {}

    std::size_t limit = SIZE_MAX, in_use = 0, peak = 0;
    int allocations = 0;
    int requests_before_fault = -1; // For memory, a queue or an event. Negative once it has struck.

    [[nodiscard]] const DeviceInfo &info() const override { return host_->info(); }
    void *allocate(Memory memory, std::size_t bytes) override {
        count_request();
        if (in_use + bytes > limit)
            throw Error(BW_ERROR_MEMORY, "full");
        ++allocations;
        in_use += bytes;
        peak = std::max(peak, in_use);
        return sizes_.emplace(host_->allocate(memory, bytes), bytes).first->first;
    }
    void free(Memory memory, void *data) noexcept override {
        in_use -= sizes_.extract(data).mapped();
        host_->free(memory, data);
    }
    std::shared_ptr<Queue> make_queue() override {
        count_request();
        return host_->make_queue();
    }
    std::unique_ptr<Event> make_event() override {
        count_request();
        return host_->make_event();
    }
    std::shared_ptr<Queue> borrow_queue(void *stream, const void *data) override {
        return host_->borrow_queue(stream, data);
    }

private:
    void count_request() {
        if (requests_before_fault < 0)
            return;
        if (--requests_before_fault < 0)
            throw Error(BW_ERROR_DEVICE, "injected");
    }

    std::shared_ptr<Device> host_;
    std::map<void *, std::size_t> sizes_;
};

class PooledMemory : public testing::Test {
protected:
    static void stream_frames(me::Stream &stream, Shape shape, int count) {
        const TestPicture picture(shape, texture(1, 8));
        for (int i = 0; i < count; ++i) {
            ASSERT_TRUE(stream.send(Image(picture.view()), i));
            while (stream.receive()) {
            }
        }
    }

    std::shared_ptr<MeteredDevice> device_ = std::make_shared<MeteredDevice>();
    std::shared_ptr<BufferPool> pool_ = std::make_shared<BufferPool>(device_);
};

TEST_F(PooledMemory, ASteadyStreamAllocatesNone) {
    me::Engine engine(me::read_settings("dir=both:refs=2:range=4"), pool_);
    me::Stream stream(engine);
    stream_frames(stream, {96, 64}, 10);
    const int warmed_up = device_->allocations;
    stream_frames(stream, {96, 64}, 100);
    EXPECT_EQ(device_->allocations, warmed_up);
}

TEST_F(PooledMemory, DoesNotGrowWithTheNumberOfSizesSeen) {
    me::Engine engine(me::read_settings("range=4"), pool_);
    me::Stream stream(engine);
    stream_frames(stream, {64 * 20, 8}, 3);
    const std::size_t for_one_size = device_->in_use;
    for (int ctus = 19; ctus > 0; --ctus)
        stream_frames(stream, {64 * ctus, 8}, 40);
    EXPECT_LT(device_->in_use, for_one_size);
}

TEST_F(PooledMemory, WorkWithALongCycleStopsAllocating) {
    const auto cycle = [&] {
        for (const std::size_t bytes : {100, 200, 300})
            for (int i = 0; i < 500; ++i)
                (void)pool_->acquire(Memory::device, bytes);
    };
    for (int i = 0; i < 3; ++i)
        cycle();
    const int warmed_up = device_->allocations;
    cycle();
    EXPECT_EQ(device_->allocations, warmed_up);
}

TEST_F(PooledMemory, IdleBuffersMakeRoomWhenItRunsOut) {
    device_->limit = 1000;
    (void)pool_->acquire(Memory::device, 800);
    const Buffer buffer = pool_->acquire(Memory::device, 700);
    EXPECT_EQ(device_->in_use, 700U);
}

TEST_F(PooledMemory, SlackLetsTheLargestSizeServeOthers) {
    const auto pool = std::make_shared<BufferPool>(device_, SIZE_MAX, 300);
    for (const std::size_t bytes : {700, 800, 1000, 900, 700})
        (void)pool->acquire(Memory::device, bytes);
    EXPECT_EQ(device_->in_use, 1000U);
    EXPECT_EQ(device_->allocations, 3);
    (void)pool->acquire(Memory::device, 699);
    EXPECT_EQ(device_->in_use, 1699U);
}

TEST(JpegMemory, StaysUnderItsCapAndStopsAllocating) {
    constexpr std::size_t kPictures = 40;
    Dice dice(1);
    std::vector<JpegFile> files;
    std::vector<Sheet> sheets;
    while (sheets.size() < kPictures) {
        const int side = dice.roll(60, 160);
        sheets.emplace_back(files.emplace_back(side, side));
    }
    for (const std::string schedule : {"gpu", "pipelined"})
        for (const int cap : {1, 100}) {
            const auto device = std::make_shared<MeteredDevice>(Backend::reference);
            jpeg::Engine engine(
                jpeg::read_settings("profile_file=none:threads=1:schedule=" + schedule +
                                    ":max_memory=" + std::to_string(cap)),
                Log(), [&] { return std::shared_ptr<Device>(device); });
            const auto decode = [&](std::size_t count) {
                std::vector<jpeg::Request> requests(count);
                for (std::size_t index = 0; index < count; ++index)
                    requests[index] = {files[index].bytes, sheets[index].view()};
                engine.decode(requests);
                for (const jpeg::Request &request : requests)
                    EXPECT_EQ(jpeg::schedule_name(request.schedule), schedule);
            };
            decode(kPictures);
            decode(kPictures);
            const int warmed_up = device->allocations;
            decode(kPictures * 3 / 4);
            EXPECT_LE(device->peak, cap * jpeg::kMegabyte);
            EXPECT_TRUE(cap == 1 || device->allocations == warmed_up) << schedule;
        }
}

TEST_F(PooledMemory, AStreamThatRanOutInASearchStaysFailed) {
    me::Engine engine(me::read_settings("search=full:goal=coding:range=1:dump_pus=all"), pool_);
    me::Stream stream(engine);
    stream_frames(stream, {64, 64}, 1);
    device_->limit = 2 * device_->in_use; // Room for a second picture, but not for its search.
    const TestPicture picture({64, 64}, flat(0));
    const auto send = [&] { (void)stream.send(Image(picture.view()), 1); };
    EXPECT_EQ(error_of(send), "-4: full");
    device_->limit = SIZE_MAX;
    EXPECT_EQ(error_of(send), "-4: full");
    EXPECT_EQ(error_of([&] { stream.receive(); }), "-4: full");
}

TEST_F(PooledMemory, RunningOutAnywhereIsAnErrorThatLeaksNothing) {
    int failures = 0;
    for (std::size_t limit = 0;; limit += 4096) {
        device_->limit = limit;
        const std::string error = error_of([&] {
            me::Engine engine(me::read_settings("range=4"), std::make_shared<BufferPool>(device_));
            me::Stream stream(engine);
            stream_frames(stream, {64, 64}, 3);
        });
        ASSERT_EQ(device_->in_use, 0U);
        if (error.empty())
            break;
        ASSERT_EQ(error, "-4: full");
        ++failures;
    }
    EXPECT_GT(failures, 5);
}

// Does `job` with a fault at the device's first request, then at its second, and so on to the last.
void fail_each_request(const std::function<void(const std::shared_ptr<Device> &)> &job,
                       Backend backend = Backend::cpu) {
    for (int request = 0;; ++request) {
        const auto device = std::make_shared<MeteredDevice>(backend);
        device->requests_before_fault = request;
        const std::string error = error_of([&] { job(device); });
        const bool struck = device->requests_before_fault < 0;
        ASSERT_EQ(error, struck ? "-5: injected" : "") << "at request " << request;
        ASSERT_EQ(device->in_use, 0U) << "at request " << request;
        ASSERT_EQ(device.use_count(), 1) << "at request " << request;
        if (!struck) {
            EXPECT_GT(request, 2);
            return;
        }
    }
}

TEST_F(PooledMemory, AFaultAtAnyRequestOfASearchIsReportedAndLeaksNothing) {
    for (const char *options : {"range=4:dir=both", "range=4:goal=coding", "range=2:search=full"})
        fail_each_request([&](const std::shared_ptr<Device> &device) {
            me::Engine engine(me::read_settings(options), std::make_shared<BufferPool>(device));
            me::Stream stream(engine);
            stream_frames(stream, {64, 64}, 3);
        });
}

TEST(PaintMemory, AFaultAtAnyRequestIsReportedAndLeaksNothing) {
    const TestPicture picture({40, 30, 8, BW_FORMAT_YUV420}, texture(1, 8));
    fail_each_request([&](const std::shared_ptr<Device> &device) {
        paint::Engine engine({paint::option_table(), ""}, std::make_shared<BufferPool>(device));
        const Image image(picture.view());
        engine.paint(image, image);
        ASSERT_TRUE(engine.send(image, image));
        engine.end();
        ASSERT_TRUE(engine.receive());
    });
}

TEST(JpegMemory, AFaultAtAnyRequestIsReportedAndLeaksNothing) {
    const JpegFile file(90, 70);
    for (const std::string schedule : {"gpu", "sequential", "pipelined"}) {
        const auto decode_twice = [&](const std::shared_ptr<Device> &device) {
            jpeg::Engine engine(
                jpeg::read_settings("profile_file=none:threads=1:schedule=" + schedule), Log(),
                [&] { return device; });
            const std::array sheets{Sheet(file), Sheet(file)};
            std::array<jpeg::Request, 2> requests{
                {{file.bytes, sheets[0].view()}, {file.bytes, sheets[1].view()}}};
            engine.decode(std::span(requests).first(1));
            engine.decode(std::span(requests).last(1));
            // A fault costs one picture, and not the engine.
            EXPECT_FALSE(requests[0].failure && requests[1].failure);
            for (std::size_t index = 0; index < requests.size(); ++index)
                EXPECT_TRUE(requests[index].failure || sheets[index].is_right());
            for (const jpeg::Request &request : requests)
                if (request.failure)
                    std::rethrow_exception(request.failure);
        };
        fail_each_request(decode_twice, Backend::reference);
    }
}

} // namespace
} // namespace bw::test
