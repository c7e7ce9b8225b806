// What a forked child can do with its parent's engines, streams and files.
#include "tests/harness/folder.hpp"
#include "tests/harness/jpeg.hpp"
#include "tests/harness/pictures.hpp"

#include <blockwarp/blockwarp.hpp>

#include <gmock/gmock.h>

#include <functional>
#include <future>

#include <sys/wait.h>
#include <unistd.h>

namespace bw::test {
namespace {

// Runs `body`, and its expectations, in a child.
void in_child(const std::function<void()> &body) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(120);
        EXPECT_NO_THROW(body());
        _exit(testing::Test::HasFailure() ? 1 : 0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
}

void expect_refused(bw_status status) {
    EXPECT_EQ(status, BW_ERROR_UNAVAILABLE);
    EXPECT_THAT(bw_error_message(), testing::HasSubstr("forked"));
}

class ForkTest : public InAFolder {
protected:
    const TestPicture picture{{128, 128}, flat(9)};
    const JpegFile file{64, 64};
};

TEST_F(ForkTest, IdleEnginesOnTheCpuWorkInTheChild) {
    std::optional<blockwarp::MotionEstimator> motion("backend=cpu:block=16");
    std::optional<blockwarp::OilPainter> painter("backend=cpu");
    std::optional<blockwarp::JpegDecoder> decoder("backend=cpu");
    const auto use = [&] {
        EXPECT_EQ(motion->estimate(picture.view(), picture.view()).size(), 64U);
        painter->paint(picture.view(), picture.view());
        const Sheet sheet(file);
        decoder->decode(file, sheet.view());
        EXPECT_TRUE(sheet.is_right());
    };
    use();
    in_child([&] {
        use();
        motion.emplace("backend=cpu:block=16");
        painter.emplace("backend=cpu");
        decoder.emplace("backend=cpu");
        use();
    });
}

TEST_F(ForkTest, AJpegStreamIsRefusedInTheChildAndGoesOnInTheParent) {
    std::optional<blockwarp::JpegDecoder> decoder("backend=cpu");
    const Sheet sheet(file);
    decoder->send(file, sheet.view());
    decoder->end_stream();
    in_child([&] {
        bw_jpeg_result result{.size = sizeof result};
        expect_refused(bw_jpeg_receive(decoder->get(), &result));
        expect_refused(bw_jpeg_send(decoder->get(), file, &sheet.view()));
        decoder.reset();
    });
    EXPECT_TRUE(decoder->receive());
    EXPECT_TRUE(sheet.is_right());
}

// The warning of an unfinished run's file holds another thread inside bw_me_send().
TEST_F(ForkTest, AnEngineThatAnotherThreadWasUsingIsRefused) {
    std::ofstream(at("a.csv")) << "old";
    std::ofstream(at("a.partial.csv")) << "half";
    struct Gate {
        std::promise<void> reached, opened;
    } gate;
    const bw_host host{.size = sizeof host,
                       .log =
                           [](void *opaque, bw_log_level level, const char *) {
                               if (level != BW_LOG_WARNING)
                                   return;
                               static_cast<Gate *>(opaque)->reached.set_value();
                               static_cast<Gate *>(opaque)->opened.get_future().wait();
                           },
                       .log_opaque = &gate};
    std::optional<blockwarp::MotionEstimator> engine;
    engine.emplace("backend=cpu:dump=" + blockwarp::escape(at("a.csv")), &host);
    auto sending = std::async(std::launch::async, [&] { engine->send(picture.view()); });
    gate.reached.get_future().wait();
    in_child([&] {
        expect_refused(bw_me_send(engine->get(), &picture.view(), 0));
        engine.reset();
    });
    gate.opened.set_value();
    sending.get();
}

TEST_F(ForkTest, TheChildLeavesTheParentsFilesAlone) {
    std::ofstream(at("a.csv")) << "old";
    const blockwarp::Field field =
        blockwarp::MotionEstimator("backend=cpu").estimate(picture.view(), picture.view());
    std::array<bw_dump *, 2> dumps{};
    bw_output *output = nullptr;
    ASSERT_EQ(bw_dump_open(at("a.csv").c_str(), dumps.data()), BW_OK);
    ASSERT_EQ(bw_dump_open(at("%d.flo").c_str(), &dumps[1]), BW_OK);
    ASSERT_EQ(bw_output_open(nullptr, at("b.mp4").c_str(), &output), BW_OK);
    std::optional<blockwarp::MotionEstimator> engine("backend=cpu:dump=" +
                                                     blockwarp::escape(at("c.jsonl")));
    engine->send(picture.view());
    const Names before = files();

    in_child([&] {
        expect_refused(bw_dump_write(dumps[0], field.get(), 1, 0));
        expect_refused(bw_dump_close(dumps[0]));
        bw_dump_abandon(dumps[1]);
        expect_refused(bw_output_publish(output));
        bw_output_destroy(output);
        engine->end_stream();
        const bw_field *received = nullptr;
        expect_refused(bw_me_receive(engine->get(), &received));
        engine.reset();
    });
    EXPECT_EQ(files(), before);
    for (const char *name : {"a.csv", "%d.flo", "c.jsonl"})
        EXPECT_THROW(blockwarp::Dump{at(name)}, blockwarp::Error) << "its lock has gone: " << name;

    for (bw_dump *dump : dumps) {
        EXPECT_EQ(bw_dump_write(dump, field.get(), 1, 0), BW_OK);
        EXPECT_EQ(bw_dump_close(dump), BW_OK);
    }
    EXPECT_EQ(bw_output_publish(output), BW_OK);
    bw_output_destroy(output);
    EXPECT_EQ(files(), (Names{"1.flo", "a.csv", "b.mp4", "c.jsonl"}));
}

} // namespace
} // namespace bw::test
