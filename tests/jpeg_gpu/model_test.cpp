// The performance model: its fit, its plans, its profile, and when it starts a device.
#include "jpeg_gpu/tuner/fit.hpp"
#include "jpeg_gpu/tuner/tuner.hpp"
#include "runtime/host.hpp"
#include "tests/harness/jpeg.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <unistd.h>

#include <fstream>

namespace bw::test {
namespace {

using namespace jpeg;
using testing::HasSubstr;

template <class Function>
Polynomial fit_to(const Function &function, int second_range, double noise) {
    Dice dice(1);
    std::vector<Observation> observations;
    for (int index = 0; index < 200; ++index) {
        const Point point{1.0 * dice.roll(1000, 3000), 1.0 * dice.roll(0, second_range)};
        observations.push_back({point, function(point) + noise * dice.roll(-100, 100) / 100});
    }
    return fit_polynomial(observations);
}

TEST(JpegFit, FindsTheDegreeBehindNoise) {
    const auto cubic = [](Point at) { return std::pow(at[0] / 1000 - 2, 3) + at[1] / 50; };
    for (const int second_range : {0, 100}) {
        const Polynomial fitted = fit_to(cubic, second_range, 0.05);
        EXPECT_EQ(fitted.degree, 3);
        EXPECT_NEAR(fitted({2500, 0}), 0.125, 0.02);
    }
    EXPECT_EQ(fit_to([](Point) { return 4.0; }, 100, 0).degree, 0);
}

TEST(JpegFit, IsFlatOutsideWhatItWasFittedTo) {
    const Polynomial fitted = fit_to([](Point at) { return std::sin(at[0] / 300); }, 0, 0);
    EXPECT_EQ(fitted.degree, Polynomial::kMaxDegree);
    EXPECT_NEAR(fitted({1e9, 5}), std::sin(10), 0.1);
}

// A gray picture of 100 MCU rows, and a machine on which only the given stages take time: seconds
// for each row, and for Huffman decoding each byte.
class JpegPlanner : public testing::Test {
protected:
    JpegPlanner() {
        for (Cost &cost : model_.costs)
            cost = {.per_coefficient = 1};
        model_.cost(Stage::crowding).fixed = 1;
        model_.chunk_bytes = 10 * kRowCoefficients * sizeof(int16_t);
    }

    void set(Stage stage, double per_row) {
        model_.cost(stage).per_size = per_row / kRowCoefficients;
    }
    [[nodiscard]] Planner planner() const { return {model_, picture_}; }

    static constexpr double kRowCoefficients = 64;
    JpegFile file_{8, 800, {.colour = kGray}};
    Sheet sheet_{file_};
    File parsed_ = parse(file_.bytes, INT64_MAX);
    Picture picture_{parsed_, Canvas(Image(sheet_.view()), parsed_.frame, 1)};
    Model model_;
};

TEST_F(JpegPlanner, SplitsSoThatBothFinishTogether) {
    set(Stage::huffman, 1);
    set(Stage::simd, 4);
    set(Stage::device, 1);
    EXPECT_DOUBLE_EQ(planner().plan(Schedule::sequential).seconds, 200);
    EXPECT_DOUBLE_EQ(planner().plan(Schedule::pipelined).seconds, 110);
    // 84 rows on the device take as long as 16 on the CPU, with the row above them.
    EXPECT_EQ(planner().plan(Schedule::overlapped).device_rows, 84);
    EXPECT_DOUBLE_EQ(planner().plan(Schedule::overlapped).seconds, 168);
    // A chunk of 10 rows takes about as long as one on the CPU.
    EXPECT_EQ(planner().plan(Schedule::combined).device_rows, 99);
    set(Stage::device, 6); // It falls behind: 6d - (d - 10) = 5(100 - d) + 4.
    EXPECT_EQ(planner().plan(Schedule::combined).device_rows, 49);
}

TEST_F(JpegPlanner, RepartitionsByTheEntropyThatIsLeft) {
    model_.cost(Stage::huffman).per_coded_byte = 1.0 / 1024;
    set(Stage::simd, 1);
    set(Stage::device, 1);
    const Plan plan{.schedule = Schedule::combined, .chunk_rows = 10};
    EXPECT_EQ(planner().repartition(plan, 80, 40 * 1024), 97);
    EXPECT_EQ(planner().repartition(plan, 80, 160 * 1024), 99);
}

TEST_F(JpegPlanner, ChoosesTheFastestSchedule) {
    set(Stage::huffman, 1);
    set(Stage::simd, 4);
    set(Stage::device, 1);
    set(Stage::libjpeg, 2);
    EXPECT_EQ(planner().plan(Schedule::automatic).schedule, Schedule::combined);
    model_.cost(Stage::dispatch).fixed = 20;
    EXPECT_EQ(planner().plan(Schedule::automatic).schedule, Schedule::cpu);
}

std::shared_ptr<Device> open_reference() {
    return open_host_device(Backend::reference, 1);
}

class JpegProfile : public testing::Test {
protected:
    void TearDown() override { std::filesystem::remove_all(folder_); }

    [[nodiscard]] Settings settings() const {
        return read_settings("profile_file=" + blockwarp::escape(path_.string()));
    }
    // What an engine says of the profile. It must use the built-in model just if it says anything.
    [[nodiscard]] std::string warnings() const {
        Listener log;
        Engine engine(settings(), Log(log.host.log, &log), open_reference);
        engine.start();
        EXPECT_EQ(&engine.model() == &built_in_model(), !log.warnings.empty());
        return log.warnings;
    }
    [[nodiscard]] std::string warnings_after_replacing(std::string_view old,
                                                       std::string_view text) const {
        store_profile(profile_, path_);
        std::string whole;
        std::getline(std::ifstream(path_), whole, '\0');
        std::ofstream(path_) << whole.replace(whole.find(old), old.size(), text);
        return warnings();
    }

    std::filesystem::path folder_ =
        std::filesystem::temp_directory_path() / ("blockwarp-profile-" + std::to_string(getpid()));
    std::filesystem::path path_ = folder_ / "new" / "profile.json";
    Profile profile_{processor_name(), "reference", built_in_model()};
};

TEST_F(JpegProfile, IsFittedStoredAndUsed) {
    const Tuning tuning = tune(1, Log(), open_reference, {.most_pixels = 2e4, .pictures = 8});
    store_profile(tuning.profile, path_);
    EXPECT_EQ(warnings(), "");
    const Load load{1e5, 1e4, 2e5};
    for (int index = 0; index < kStageCount; ++index) {
        const auto stage = static_cast<Stage>(index);
        const double seconds = read_profile(path_).model.seconds(stage, load);
        EXPECT_EQ(seconds, tuning.profile.model.seconds(stage, load));
        EXPECT_NE(seconds, built_in_model().seconds(stage, load));
    }
}

TEST_F(JpegProfile, OfVersion1IsReadWhole) {
    constexpr std::array kStages{"libjpeg",  "huffman", "progressive", "simd",
                                 "dispatch", "device",  "transfer",    "unstage",
                                 "crowding", "gpu",     "gpu_file",    "download"};
    std::string stages;
    for (int index = 0; const char *name : kStages)
        stages += fmt::format(R"(,"{}": {{"coefficients": [0.5, 0.25], "degree": 1, "fixed": {},
            "high": [1.0, 0.0], "low": [0.0, 0.0], "per_coded_byte": 1e-6, "per_coefficient": 1.0,
            "per_pixel_byte": 0.5, "per_size": 1e-7}})",
                              name, index++ / 100.0);
    std::filesystem::create_directories(path_.parent_path());
    std::ofstream(path_) << R"({"chunk_bytes": 4096.0, "device": "GPU", "processor": "CPU",
        "format": "blockwarp JPEG profile", "start_seconds": 0.25, "version": 1, "stages": {)"
                         << stages.substr(1) << "}}";

    const Profile read = read_profile(path_);
    EXPECT_EQ(read.processor + read.device, "CPUGPU");
    EXPECT_EQ(read.model.chunk_bytes, 4096);
    EXPECT_EQ(read.model.start_seconds, 0.25);
    // The load's size is 200,000, which lies past the polynomial's upper end.
    for (int index = 0; index < std::ssize(kStages); ++index)
        EXPECT_NEAR(read.model.seconds(static_cast<Stage>(index), {1e5, 1e4, 2e5}),
                    (index / 100.0 + 0.02 + 0.01) * std::exp(0.75), 1e-12)
            << kStages.at(index);
}

TEST_F(JpegProfile, IsSetAsideIfDamagedOrFromElsewhere) {
    EXPECT_THAT(warnings(), HasSubstr("No such file"));
    EXPECT_EQ(warnings_after_replacing("{", "\xEF\xBB\xBF{\r\n"), "");
    EXPECT_THAT(warnings_after_replacing("{", ""), HasSubstr("damaged"));
    EXPECT_THAT(warnings_after_replacing("\"huffman\"", "\"other\""), HasSubstr("huffman"));
    EXPECT_THAT(warnings_after_replacing("\"degree\": 0", "\"degree\": 3"),
                HasSubstr("polynomial"));
    EXPECT_THAT(warnings_after_replacing("\"fixed\": ", "\"fixed\": -"), HasSubstr("fixed=-"));
    EXPECT_THAT(warnings_after_replacing("\"version\": 1", "\"version\": 2"),
                HasSubstr("version 2"));
    EXPECT_THAT(warnings_after_replacing("reference", "Voodoo"), HasSubstr("device Voodoo"));
    EXPECT_THAT(warnings_after_replacing(processor_name(), "Z80"), HasSubstr("processor Z80"));
}

TEST_F(JpegProfile, IsNotTunedWithoutAPlaceForIt) {
    EXPECT_EQ(bw_jpeg_tune("profile_file=none", nullptr, nullptr), BW_ERROR_OPTION);
    std::filesystem::create_directories(path_);
    EXPECT_EQ(bw_jpeg_tune(("profile_file=" + path_.string()).c_str(), nullptr, nullptr),
              BW_ERROR_IO);
}

// Each picture would take 1 s on the CPU, and next to nothing on a device that starts in 3.5 s.
TEST_F(JpegProfile, StartsTheDeviceOnceThatWouldHavePaid) {
    profile_.model.cost(Stage::libjpeg) = {.fixed = 1};
    profile_.model.cost(Stage::simd) = {.fixed = 1};
    profile_.model.start_seconds = 3.5;
    store_profile(profile_, path_);
    const JpegFile file(64, 64);
    const Sheet sheet(file);
    const auto calls_until_start = [&](std::size_t batch) {
        bool started = false;
        Settings one_thread = settings();
        one_thread.device.threads = 1;
        Engine engine(one_thread, Log(), [&] {
            started = true;
            return open_reference();
        });
        int calls = 0;
        for (; !started && calls < 10; ++calls) {
            std::vector requests(batch, Request{file.bytes, sheet.view()});
            engine.decode(requests);
            EXPECT_EQ(requests[0].schedule == Schedule::cpu, !started);
        }
        return calls;
    };
    EXPECT_EQ(calls_until_start(1), 4);
    EXPECT_EQ(calls_until_start(4), 1);
}

} // namespace
} // namespace bw::test
