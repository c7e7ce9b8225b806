#include "api/trials.hpp"

#include "me_core/engine.hpp"
#include "me_core/lookahead/lookahead.hpp"
#include "runtime/filter/engine.hpp"
#include "temporal/prefilter/prefilter.hpp"

#include <fmt/core.h>

#include <random>

namespace bw::api {

namespace {

using Pool = std::shared_ptr<BufferPool>;

constexpr int kWidth = 100; // Two CTUs by two, of which only one is whole.
constexpr int kHeight = 70;

// Grainy stripes, whose two halves move apart. The three colours are rows of one texture.
class TestFrame {
public:
    TestFrame(int time, int depth, bw_format format) : samples_(std::size_t{3} * kWidth * kHeight) {
        const int sample_bytes = depth > 8 ? 2 : 1;
        auto *bytes = reinterpret_cast<uint8_t *>(samples_.data());
        for (int i = 0; i < std::ssize(samples_); ++i) {
            const int x = i % kWidth;
            const int y = i / kWidth;
            const int sample = x < kWidth / 2 ? texture(x + 3 * time, y + time)
                                              : texture(x + 16 - 2 * time, y + 2 * time);
            if (depth > 8)
                samples_[i] = static_cast<uint16_t>(sample >> (16 - depth));
            else
                bytes[i] = static_cast<uint8_t>(sample >> 8);
        }
        view_ = {.size = sizeof view_,
                 .width = kWidth,
                 .height = kHeight,
                 .format = format,
                 .bit_depth = depth};
        for (int plane = 0; plane < (format == BW_FORMAT_GRAY ? 1 : 3); ++plane) {
            view_.strides[plane] = std::ptrdiff_t{kWidth} * sample_bytes;
            view_.planes[plane] = bytes + view_.strides[plane] * kHeight * plane;
        }
    }

    [[nodiscard]] Image image() const { return Image(view_); }

private:
    // In 16 bits.
    static int texture(int x, int y) {
        const auto wave = [](int phase) { return std::abs(phase % 64 - 32); };
        std::minstd_rand grain(x * x * 977 + y * y * 131 + x * y);
        grain.discard(2);
        return 800 * (wave(3 * x + y) + wave(x + 5 * y)) + static_cast<int>(grain() % 8192);
    }

    std::vector<uint16_t> samples_;
    bw_image view_{};
};

template <class T>
void append(std::string &results, std::span<const T> values) {
    results.append(reinterpret_cast<const char *>(values.data()), values.size_bytes());
}

void append_field(std::string &results, const me::Field &field) {
    append(results, std::span(field.blocks, field.block_count));
    results += fmt::format("{} {} {}", field.mean_motion, field.mean_distortion, field.cut_score);
    append<double>(results, field.camera);
}

// Hints are made at 8 bits in any case.
std::string hint_results(const Pool &pool) {
    me::Engine engine(me::read_settings("goal=coding"), pool);
    const auto picture = [&](int time) {
        return engine.prepare(TestFrame(time, 8, BW_FORMAT_GRAY).image());
    };
    const auto hints = engine.request_hints({picture(2), {{{{picture(1)}}}}, 27});
    hints->wait(true);
    std::string results;
    for (int side = me::kTileSize; side <= me::kCtuSize; side *= 2) {
        for (int y = 0; y + side <= kHeight; y += side) {
            for (int x = 0; x + side <= kWidth; x += side) {
                const me::CuHint &cu = *hints->cu(x, y, side);
                append<uint16_t>(results, cu.trials);
                append(results, std::span(hints->pus(cu, 0, 0), me::kPusPerSmallCu));
                results += fmt::format("{} {}", cu.inter_cost, cu.intra_cost);
            }
        }
    }
    return results;
}

std::string search_results(const me::Settings &settings, const Pool &pool) {
    std::string results;
    me::Engine engine(settings, pool);
    for (const int depth : {8, 10}) {
        const auto picture = [&](int time) {
            return engine.prepare(TestFrame(time, depth, BW_FORMAT_GRAY).image());
        };
        const me::Search search{picture(2), {{picture(1), -1}, {picture(0), -2}}};
        append_field(results, engine.search(search));
    }
    // An encoder's engine must fail while `auto` can still pass over the device.
    if (settings.goal == me::Goal::coding && settings.block == 0)
        results += hint_results(pool);
    return results;
}

std::string flow_results(const Pool &pool) {
    constexpr std::size_t kPixels = std::size_t{kWidth} * kHeight;
    me::Engine engine(me::read_settings("range=12"), pool);
    std::vector<float> flow(3 * kPixels);
    const TestFrame current(1, 8, BW_FORMAT_GRAY), reference(0, 8, BW_FORMAT_GRAY);
    const me::ImagePair pair{current.image(), reference.image()};
    engine.find_flow({&pair, 1}, {flow.data(), &flow[2 * kPixels]});
    std::string results;
    append<float>(results, flow);
    return results;
}

void append_picture(std::string &results, const Image &image) {
    for (const int plane : image.planes(Planes::all))
        for (int y = 0; y < image.rows(plane); ++y)
            append<uint8_t>(results,
                            {component_at(image.component(plane), 0, y), image.row_bytes(plane)});
}

std::string filter_results(const FilterType &type, const Pool &pool) {
    constexpr bw_rational kTimeBase{1, 25};
    std::string results;
    for (const auto &[options, depth] : {std::pair{"", 8}, {type.trial_options, 10}}) {
        const OptionValues values(type.options(), options);
        const Reach reach = timing_of(*type.make(values)).reach;
        FilterEngine engine(type, values, pool);
        const auto receive = [&] {
            while (const std::unique_ptr<Result> result = engine.receive())
                append_picture(results, Image(*result->image));
        };
        for (int time = 0; time < (reach.earlier + reach.later > 0 ? 3 : 1); ++time) {
            const TestFrame frame(time, depth, BW_FORMAT_RGB_PLANAR);
            std::ignore = engine.send({{.pts = time, .time_base = kTimeBase}, frame.image()});
            receive();
        }
        engine.end();
        receive();
    }
    return results;
}

std::string lookahead_results(const Pool &pool) {
    constexpr std::size_t kBlocks = std::size_t{(kWidth + 15) / 16} * ((kHeight + 15) / 16);
    me::Engine engine(me::read_settings("goal=coding"), pool);
    me::Lookahead lookahead(pool, 2, true);
    std::unique_ptr<me::LookaheadCosts> costs;
    for (int time = 0; time < 3; ++time)
        costs = lookahead.add(engine.prepare(TestFrame(time, 10, BW_FORMAT_GRAY).image()));
    costs->wait(true);
    std::string results;
    append(results, std::span(costs->search(1, false), 4 * kBlocks));
    append(results, std::span(costs->between(2, 1), kBlocks));
    return results;
}

std::string prefilter_results(const Pool &pool) {
    temporal::Prefilter prefilter(pool);
    const TestFrame earlier(0, 8, BW_FORMAT_GRAY), current(1, 8, BW_FORMAT_GRAY);
    const std::array frames{prefilter.keep(earlier.image()), prefilter.keep(current.image())};
    prefilter.filter({frames, 1, temporal::PictureType::p, 4, 40, 1}, current.image());
    std::string results;
    append_picture(results, current.image());
    return results;
}

} // namespace

Trial motion_trial(const me::Settings &settings) {
    me::Settings tried = me::read_settings("");
    tried.search = settings.search;
    tried.goal = settings.goal;
    tried.metric = settings.metric;
    tried.block = settings.block;
    tried.subpel = settings.subpel;
    tried.range = settings.search == me::SearchMethod::full ? 6 : 12;
    return {"motion vectors",
            fmt::format("{} {} {} {} {}", static_cast<int>(tried.search),
                        static_cast<int>(tried.goal), static_cast<int>(tried.metric), tried.block,
                        tried.subpel),
            [tried](const Pool &pool) { return search_results(tried, pool); }};
}

Trial flow_trial() {
    return {"dense flow", "", flow_results, false};
}

Trial hints_trial() {
    return {"encoder hints", "", hint_results, false};
}

Trial lookahead_trial() {
    return {"lookahead costs", "", lookahead_results, false};
}

Trial prefilter_trial() {
    return {"filtered references", "", prefilter_results, false};
}

Trial filter_trial(const FilterType &type) {
    return {fmt::format("{} pictures", type.name), "",
            [&type](const Pool &pool) { return filter_results(type, pool); }};
}

} // namespace bw::api
