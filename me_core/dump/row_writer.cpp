// The text dumps, .csv and .jsonl, which list blocks.
#include "me_core/dump/writer.hpp"

#include "base/fail.hpp"
#include "me_core/dump/record_file.hpp"

#include <fmt/compile.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <span>

namespace bw::me {
namespace {

// Room for a block in either format, with every number at its longest.
constexpr std::size_t kMaxBlockBytes = 256;

// A vector's component, which is written in pixels with no more decimals than it needs.
struct QuarterPel {
    int units;
};

} // namespace
} // namespace bw::me

template <>
struct fmt::formatter<bw::me::QuarterPel> {
    static constexpr auto parse(format_parse_context &context) { return context.begin(); }

    template <typename Context>
    auto format(bw::me::QuarterPel value, Context &context) const {
        static constexpr std::array<std::string_view, 4> kFractions = {"", ".25", ".5", ".75"};
        const auto magnitude = static_cast<unsigned>(std::abs(value.units));
        auto out = context.out();
        if (value.units < 0)
            *out++ = '-';
        return fmt::format_to(out, FMT_COMPILE("{}{}"), magnitude / 4, kFractions[magnitude % 4]);
    }
};

namespace bw::me {
namespace {

std::string_view part_mode_name(const bw_block &block) {
    static constexpr std::array<std::string_view, 8> kNames = {"2Nx2N", "2NxN",  "Nx2N",  "NxN",
                                                               "2NxnU", "2NxnD", "nLx2N", "nRx2N"};
    if (block.part_mode >= kNames.size())
        fail(BW_ERROR_ARGUMENT, "part_mode={}: must be a bw_part_mode", block.part_mode);
    return kNames[block.part_mode];
}

// A frame's text. It is formatted whole and then written at once, which leaves a kill the least
// chance to cut it.
class FrameText {
public:
    void clear() { text_.clear(); }
    void add(std::string_view text) { text_.append(text); }

    // A frame has up to hundreds of thousands of blocks, so `layout` is compiled.
    template <typename Layout>
    void add_block(const Layout &layout, std::int64_t frame, const bw_block &block) {
        text_.reserve(text_.size() + kMaxBlockBytes);
        const char *end = fmt::format_to(text_.end(), layout, frame + block.reference, block.x,
                                         block.y, block.width, block.height, QuarterPel{block.mv.x},
                                         QuarterPel{block.mv.y}, block.distortion, block.cost,
                                         block.cu_size, part_mode_name(block), block.chosen);
        text_.resize(static_cast<std::size_t>(end - text_.data()));
    }

    [[nodiscard]] std::span<const std::byte> bytes() const {
        return std::as_bytes(std::span(text_.data(), text_.size()));
    }

private:
    fmt::memory_buffer text_;
};

std::string decimal(double value, std::string_view unknown) {
    return std::isfinite(value) ? fmt::format("{:.6f}", value) : std::string(unknown);
}

// Adding to a file of another kind, or to half a line, would damage it.
void check_resumable(const RecordFile &file, std::string_view opening) {
    if (file.size() == 0)
        return;
    if (file.read(0, opening.size()) != opening || file.read(file.size() - 1, 1) != "\n")
        fail(BW_ERROR_IO, "cannot add to {}: it is not a whole dump of this version", file.path());
}

class CsvWriter final : public Writer {
public:
    CsvWriter(const std::string &path, Dump::Mode mode)
        : file_(path, mode),
          needs_header_(file_.regular() ? file_.size() == 0 : mode == Dump::Mode::replace) {
        check_resumable(file_, kHeader);
    }

    void begin() override {
        if (needs_header_)
            file_.append(std::as_bytes(std::span(kHeader)));
    }

    void write(const bw_field &field) override {
        const std::string lead = fmt::format("{},{},", field.frame, decimal(field.time, "nan"));
        text_.clear();
        for (const bw_block &block : std::span(field.blocks, field.block_count)) {
            text_.add(lead);
            text_.add_block(FMT_COMPILE("{},{},{},{},{},{},{},{},{},{},{},{}\n"), field.frame,
                            block);
        }
        file_.append(text_.bytes());
    }

    void end() override { file_.close(); }

private:
    static constexpr std::string_view kHeader =
        "frame,time,ref_frame,x,y,w,h,mv_x,mv_y,distortion,cost,cu_size,part_mode,chosen\n";

    RecordFile file_;
    bool needs_header_;
    FrameText text_;
};

class JsonlWriter final : public Writer {
public:
    JsonlWriter(const std::string &path, Dump::Mode mode) : file_(path, mode) {
        check_resumable(file_, kOpening);
    }

    void write(const bw_field &field) override {
        text_.clear();
        text_.add(kOpening);
        text_.add(fmt::format(R"("frame":{},"time":{},"width":{},"height":{},"mean_motion":{},)"
                              R"("mean_distortion":{},"scene_cut":{},"blocks":[)",
                              field.frame, decimal(field.time, "null"), field.width, field.height,
                              decimal(field.mean_motion, "null"),
                              decimal(field.mean_distortion, "null"), field.scene_cut));
        for (std::size_t i = 0; i < field.block_count; ++i) {
            text_.add(i == 0 ? "{" : ",{");
            text_.add_block(FMT_COMPILE(R"("ref_frame":{},"x":{},"y":{},"w":{},"h":{},"mv_x":{},)"
                                        R"("mv_y":{},"distortion":{},"cost":{},"cu_size":{},)"
                                        R"("part_mode":"{}","chosen":{}}})"),
                            field.frame, field.blocks[i]);
        }
        text_.add("]}\n");
        file_.append(text_.bytes());
    }

    void end() override { file_.close(); }

private:
    static constexpr std::string_view kOpening = R"({"version":1,)";

    RecordFile file_;
    FrameText text_;
};

} // namespace

std::unique_ptr<Writer> make_csv_writer(const std::string &path, Dump::Mode mode) {
    return std::make_unique<CsvWriter>(path, mode);
}

std::unique_ptr<Writer> make_jsonl_writer(const std::string &path, Dump::Mode mode) {
    return std::make_unique<JsonlWriter>(path, mode);
}

} // namespace bw::me
