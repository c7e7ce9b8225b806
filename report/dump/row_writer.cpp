// The text dumps, .csv and .jsonl, which list blocks.
#include "report/dump/writer.hpp"

#include "base/fail.hpp"
#include "report/dump/format.hpp"
#include "report/dump/record_file.hpp"

#include <fmt/compile.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstdlib>
#include <span>

namespace bw::report {
namespace {

// A vector's component, which is written in pixels with no more decimals than it needs.
struct QuarterPel {
    int units;
};

// A share from 0 to 1, which is written with two decimals.
struct Hundredths {
    int units;
};

// A frame's text. It is formatted whole and then written at once, which leaves a kill the least
// chance to cut it.
class FrameText {
public:
    void clear() { text_.clear(); }

    // A frame has up to hundreds of thousands of blocks, so this makes room once for all `parts`.
    template <typename... Parts>
    void add(const Parts &...parts) {
        text_.reserve(text_.size() + (room_for(parts) + ...));
        char *out = text_.end();
        ((out = put(out, parts)), ...);
        text_.resize(static_cast<std::size_t>(out - text_.data()));
    }

    [[nodiscard]] std::span<const std::byte> bytes() const {
        return std::as_bytes(std::span(text_.data(), text_.size()));
    }

private:
    static constexpr std::size_t kLongestNumber = 20;

    static std::size_t room_for(std::string_view text) { return text.size(); }
    static std::size_t room_for(std::integral auto) { return kLongestNumber; }
    static std::size_t room_for(QuarterPel) { return kLongestNumber; }
    static std::size_t room_for(Hundredths) { return kLongestNumber; }

    static char *put(char *out, std::string_view text) { return std::ranges::copy(text, out).out; }

    // A char is written as itself, and any other integer in decimal.
    static char *put(char *out, std::integral auto number) {
        return fmt::format_to(out, FMT_COMPILE("{}"), number);
    }

    // Signs and fractions are too random to branch on: always write them, and keep what is needed.
    static char *put(char *out, QuarterPel value) {
        static constexpr std::array<std::array<char, 4>, 4> kFractions = {
            {{}, {".25"}, {".5"}, {".75"}}};
        static constexpr std::array kLengths = {0, 3, 2, 3};
        const auto magnitude = static_cast<unsigned>(std::abs(value.units));
        *out = '-';
        out = put(out + (value.units < 0 ? 1 : 0), magnitude / 4);
        std::ranges::copy(kFractions[magnitude % 4], out);
        return out + kLengths[magnitude % 4];
    }

    static char *put(char *out, Hundredths value) {
        const auto digit = [&](int place) {
            return static_cast<char>('0' + value.units / place % 10);
        };
        return std::ranges::copy(std::array{digit(100), '.', digit(10), digit(1)}, out).out;
    }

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
        fail(BW_ERROR_IO, "cannot add to {}: it is not a whole dump of this version", file.name());
}

class CsvWriter final : public Writer {
public:
    explicit CsvWriter(const output::File &output)
        : file_(output),
          needs_header_(file_.regular() ? file_.size() == 0 : !output.place().appends),
          has_confidence_(file_.size() == 0 || file_.read(0, kHeader.size()) == kHeader) {
        check_resumable(file_, has_confidence_ ? kHeader : kFirstHeader);
    }

    void begin() override {
        if (needs_header_)
            file_.append(std::as_bytes(std::span(kHeader)));
    }

    void write(const FieldView &field) override {
        const std::string lead = fmt::format("{},{},", field.frame, decimal(field.time, "nan"));
        text_.clear();
        for (const bw_block &block : std::span(field.blocks, field.block_count)) {
            text_.add(lead, field.frame + block.reference, ',');
            text_.add(block.x, ',', block.y, ',', block.width, ',', block.height, ',');
            text_.add(QuarterPel{block.mv.x}, ',', QuarterPel{block.mv.y}, ',');
            text_.add(block.distortion, ',', block.cost, ',', block.cu_size, ',');
            text_.add(part_mode_name(block.part_mode), ',', block.chosen);
            if (has_confidence_)
                text_.add(',', Hundredths{block.confidence});
            text_.add('\n');
        }
        file_.append(text_.bytes());
    }

    void end() override { file_.close(); }

private:
    static constexpr std::string_view kHeader =
        "frame,time,ref_frame,x,y,w,h,mv_x,mv_y,distortion,cost,cu_size,part_mode,chosen,"
        "confidence\n";
    // A dump that version 0.1 began goes on in its own columns.
    static constexpr std::string_view kFirstHeader =
        "frame,time,ref_frame,x,y,w,h,mv_x,mv_y,distortion,cost,cu_size,part_mode,chosen\n";

    RecordFile file_;
    bool needs_header_, has_confidence_;
    FrameText text_;
};

class JsonlWriter final : public Writer {
public:
    explicit JsonlWriter(const output::File &output) : file_(output) {
        check_resumable(file_, kOpening);
    }

    void write(const FieldView &field) override {
        text_.clear();
        text_.add(kOpening);
        text_.add(fmt::format(R"("frame":{},"time":{},"width":{},"height":{},"mean_motion":{},)"
                              R"("mean_distortion":{},"scene_cut":{},"cut_score":{},)",
                              field.frame, decimal(field.time, "null"), field.width, field.height,
                              decimal(field.mean_motion, "null"),
                              decimal(field.mean_distortion, "null"), field.scene_cut,
                              decimal(field.cut_score, "null")));
        // At x = 16384, nine decimals still give a 10,000th of a pixel.
        text_.add(fmt::format(R"("camera":[{:.9f}],"blocks":[)", fmt::join(field.camera, ",")));
        std::string_view separator;
        for (const bw_block &block : std::span(field.blocks, field.block_count)) {
            text_.add(separator, R"({"ref_frame":)", field.frame + block.reference);
            text_.add(R"(,"x":)", block.x, R"(,"y":)", block.y);
            text_.add(R"(,"w":)", block.width, R"(,"h":)", block.height);
            text_.add(R"(,"mv_x":)", QuarterPel{block.mv.x}, R"(,"mv_y":)", QuarterPel{block.mv.y});
            text_.add(R"(,"distortion":)", block.distortion, R"(,"cost":)", block.cost);
            text_.add(R"(,"cu_size":)", block.cu_size);
            text_.add(R"(,"part_mode":")", part_mode_name(block.part_mode));
            text_.add(R"(","chosen":)", block.chosen);
            text_.add(R"(,"confidence":)", Hundredths{block.confidence}, "}");
            separator = ",";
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

std::unique_ptr<Writer> make_csv_writer(const output::File &output) {
    return std::make_unique<CsvWriter>(output);
}

std::unique_ptr<Writer> make_jsonl_writer(const output::File &output) {
    return std::make_unique<JsonlWriter>(output);
}

} // namespace bw::report
