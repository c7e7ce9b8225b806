// The three engines' streams keep one contract.
#include "tests/harness/jpeg.hpp"
#include "tests/harness/pictures.hpp"

#include <blockwarp/blockwarp.hpp>

#include <gmock/gmock.h>

namespace bw::test {
namespace {

using testing::ElementsAre;

constexpr const char *kOptions = "backend=cpu:async_depth=2";

struct Motion {
    bw_status send() { return bw_me_send(engine.get(), &picture.view(), 0); }
    bw_status receive() {
        const bw_field *field = nullptr;
        const bw_status status = bw_me_receive(engine.get(), &field);
        bw_field_release(field);
        return status;
    }

    TestPicture picture{{16, 16}, flat(9)};
    blockwarp::MotionEstimator engine{kOptions};
};

struct Paint {
    bw_status send() { return bw_oilpaint_send(engine.get(), &picture.view(), &picture.view()); }
    bw_status receive() { return bw_oilpaint_receive(engine.get()); }

    TestPicture picture{{16, 16}, flat(9)};
    blockwarp::OilPainter engine{kOptions};
};

struct Jpeg {
    bw_status send() { return bw_jpeg_send(engine.get(), file, &sheets.at(sent++ % 3).view()); }
    bw_status receive() {
        bw_jpeg_result result{.size = sizeof result};
        return bw_jpeg_receive(engine.get(), &result);
    }

    JpegFile file{16, 16};
    std::array<Sheet, 3> sheets{Sheet(file), Sheet(file), Sheet(file)};
    std::size_t sent = 0;
    blockwarp::JpegDecoder engine{kOptions};
};

template <class Stream>
class AnyStream : public testing::Test {};
using Streams = testing::Types<Motion, Paint, Jpeg>;
TYPED_TEST_SUITE(AnyStream, Streams);

TYPED_TEST(AnyStream, TakesNoMoreThanItsDepthAndBeginsAgainOnceItIsDrained) {
    TypeParam stream;
    EXPECT_EQ(stream.receive(), BW_AGAIN);
    stream.engine.end_stream();
    EXPECT_EQ(stream.receive(), BW_END);
    for (int turn = 0; turn < 2; ++turn) {
        EXPECT_THAT((std::vector{stream.send(), stream.send(), stream.send(), stream.receive()}),
                    ElementsAre(BW_OK, BW_OK, BW_AGAIN, BW_OK));
        stream.engine.end_stream();
        EXPECT_EQ(stream.send(), BW_ERROR_ARGUMENT);
        EXPECT_THAT((std::vector{stream.receive(), stream.receive(), stream.receive()}),
                    ElementsAre(BW_OK, BW_END, BW_END));
    }
}

TEST(Streams, HalfAFrameIsRefusedAndEndsNothing) {
    Paint paint;
    EXPECT_EQ(bw_oilpaint_send(paint.engine.get(), nullptr, &paint.picture.view()),
              BW_ERROR_ARGUMENT);
    EXPECT_EQ(paint.receive(), BW_AGAIN);
    Jpeg jpeg;
    EXPECT_EQ(bw_jpeg_send(jpeg.engine.get(), jpeg.file, nullptr), BW_ERROR_ARGUMENT);
    EXPECT_EQ(jpeg.receive(), BW_AGAIN);
}

} // namespace
} // namespace bw::test
