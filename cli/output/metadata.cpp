// Copies tags and chapters, and looks for them again in the output.
#include "cli/output/metadata.hpp"

#include "cli/console.hpp"
#include "cli/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <vector>

namespace bw::cli {
namespace {

using namespace video;

constexpr AVRational kMicroseconds = {1, AV_TIME_BASE};

// Null if it cannot be opened.
Input reopen(const std::string &path) {
    AVFormatContext *opened = nullptr;
    const QuietLog quiet;
    avformat_open_input(&opened, ("file:" + path).c_str(), nullptr, nullptr);
    return Input(opened);
}

// MP4 holds a timecode as the video's own.
bool has_tag(const AVFormatContext &file, const char *key) {
    return av_dict_get(file.metadata, key, nullptr, 0) ||
           (std::string_view(key) == "timecode" && file.nb_streams > 0 &&
            av_dict_get(file.streams[0]->metadata, key, nullptr, 0));
}

} // namespace

void copy_lasting_tags(const AVDictionary *source, AVDictionary **target) {
    av_dict_copy(target, source, 0);
    for (const char *key :
         {"encoder", "duration", "rotate", "bps", "number_of_", "_statistics_", "major_brand",
          "minor_version", "compatible_brands", "vendor_id", "software"}) {
        while (av_dict_get(*target, key, nullptr, AV_DICT_IGNORE_SUFFIX))
            av_dict_set(target, key, nullptr, AV_DICT_IGNORE_SUFFIX);
    }
}

bool is_exif(const AVFrameSideData *data) {
    const char *name = av_frame_side_data_name(data->type); // Older headers lack EXIF's type.
    return name && std::string_view(name).starts_with("EXIF");
}

void copy_chapters(const AVFormatContext &source, AVFormatContext &target, double slow) {
    const std::int64_t start = source.start_time == AV_NOPTS_VALUE ? 0 : source.start_time;
    target.chapters =
        static_cast<AVChapter **>(allocated(av_calloc(source.nb_chapters, sizeof(AVChapter *))));
    for (const AVChapter *chapter : std::span(source.chapters, source.nb_chapters)) {
        auto *copy = static_cast<AVChapter *>(allocated(av_mallocz(sizeof(AVChapter))));
        target.chapters[target.nb_chapters++] = copy;
        const std::int64_t offset = av_rescale_q(start, kMicroseconds, chapter->time_base);
        copy->id = chapter->id;
        copy->time_base = chapter->time_base;
        copy->start = std::max<std::int64_t>(av_sat_sub64(chapter->start, offset), 0);
        copy->end = std::max(av_sat_sub64(chapter->end, offset), copy->start);
        copy->start = slowed(copy->start, slow);
        copy->end = slowed(copy->end, slow);
        av_dict_copy(&copy->metadata, chapter->metadata, 0);
    }
}

void warn_of_lost_metadata(const AVFormatContext &source, const std::string &path,
                           const std::string &name) {
    Dictionary tags;
    copy_lasting_tags(source.metadata, tags.address());
    if (source.nb_chapters == 0 && av_dict_count(*tags.address()) == 0)
        return;
    std::error_code unknown;
    const bool readable = std::filesystem::is_regular_file(path, unknown);
    const Input written = readable ? reopen(path) : nullptr;

    std::vector<std::string> lost;
    if (source.nb_chapters > 0 && (!written || written->nb_chapters == 0))
        lost.push_back(counted(source.nb_chapters, "chapter"));
    for (const AVDictionaryEntry *tag = nullptr;
         (tag = av_dict_get(*tags.address(), "", tag, AV_DICT_IGNORE_SUFFIX));) {
        if (!written || !has_tag(*written, tag->key))
            lost.push_back(fmt::format("the tag {}", tag->key));
    }
    if (!lost.empty())
        say(BW_LOG_WARNING, fmt::format("{} has no place for {}", name, fmt::join(lost, ", ")));
}

} // namespace bw::cli
