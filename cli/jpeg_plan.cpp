// Walks folders, and gives every picture a name of its own.
#include "cli/jpeg_plan.hpp"

#include "cli/output/overwrite_guard.hpp"
#include "cli/usage_error.hpp"
#include "cli/video/appended_pictures.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <map>
#include <set>

namespace bw::cli {
namespace {

namespace fs = std::filesystem;

struct Source {
    std::string path;
    fs::path name; // Within an output folder, before its extension is changed.
};

fs::file_status status_of(const fs::path &path) {
    std::error_code unknown;
    return fs::status(path, unknown);
}

class SourceList {
public:
    explicit SourceList(std::vector<std::string> &problems) : problems_(problems) {}

    void add(const std::string &input) {
        const fs::file_status status = status_of(input);
        const blockwarp::Pattern pattern = blockwarp::read_pattern(input, BW_PATTERN_INPUT);
        const std::size_t mentions_before = mentions_ + problems_.size();
        if (input == "-") {
            add_file(input, "stdin");
        } else if (fs::is_directory(status)) {
            has_group = true;
            add_folder(input, "");
        } else if (!fs::exists(status) && pattern->digits > 0) {
            has_group = true;
            for (const char *path : std::span(pattern->files, pattern->file_count))
                add_found(path, fs::path(path).filename());
        } else {
            add_file(input, fs::path(input).filename());
        }
        if (mentions_ + problems_.size() == mentions_before)
            problems_.push_back(input + ": no JPEG files there");
    }

    std::vector<Source> files;
    std::vector<std::string> skipped;
    bool has_group = false; // A folder or a pattern, of however many files.

private:
    void add_file(const std::string &path, const fs::path &name) {
        ++mentions_;
        if (seen_.emplace(fs::path(path).lexically_normal(), name).second)
            files.push_back({path, name});
    }

    // A pipe or a device is read only if the user names it.
    void add_found(const std::string &path, const fs::path &name) {
        if (fs::is_other(status_of(path)))
            skipped.push_back(path);
        else
            add_file(path, name);
    }

    // Skips hidden names: macOS, for one, leaves a ._photo.jpg that is no picture. Also skips links
    // to folders, which may form a cycle.
    void add_folder(const fs::path &folder, const fs::path &name) {
        std::error_code error;
        std::set<fs::directory_entry> entries;
        for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
            entries.insert(*entry);
        if (error)
            problems_.push_back(fmt::format("{}: {}", folder.string(), error.message()));
        for (const fs::directory_entry &entry : entries) {
            const fs::path own = entry.path().filename();
            if (own.native().starts_with('.'))
                continue;
            if (entry.is_directory(error) && !entry.is_symlink(error))
                add_folder(entry.path(), name / own);
            else if (av_match_ext(own.c_str(), video::kJpegExtensions))
                add_found(entry.path(), name / own);
        }
    }

    std::vector<std::string> &problems_;
    std::set<std::pair<fs::path, fs::path>> seen_;
    std::size_t mentions_ = 0;
};

// A name without an extension is a folder even for one file, so that a script does the same
// however many files its wildcard finds.
bool names_folder(const JpegPaths &paths, bool several) {
    const std::string &output = paths.output;
    if (output == "-")
        return false;
    const fs::file_status status = status_of(output);
    if (fs::is_directory(status) || output.ends_with('/'))
        return true;
    const bool is_file = fs::exists(status) || still_format_of(output);
    if (is_file && several)
        throw UsageError(fmt::format("-o {}: several pictures need a folder", output));
    return !is_file && (several || !fs::path(output).has_extension());
}

StillFormat choose_format(const JpegPaths &paths, bool to_folder) {
    const std::optional<StillFormat> asked = still_format_of("." + paths.format);
    if (to_folder || !fs::path(paths.output).has_extension())
        return asked.value_or(StillFormat::ppm);
    const std::optional<StillFormat> named = still_format_of(paths.output);
    if (asked && named && asked != named)
        throw UsageError(fmt::format("--format {} contradicts -o {}", paths.format, paths.output));
    if (!asked && !named)
        throw UsageError(fmt::format(
            "-o {}: must end in .ppm, .pgm, .pnm or .png, or in / for a folder", paths.output));
    return asked ? *asked : *named;
}

// a.jpg becomes a.ppm. Beside an a.jpeg, both keep their extensions.
std::vector<Conversion> name_in_folder(const std::vector<Source> &sources, const fs::path &folder,
                                       const std::string &extension) {
    const auto stem = [](const Source &source) {
        return fs::path(source.name).replace_extension();
    };
    std::map<fs::path, int> uses;
    for (const Source &source : sources)
        ++uses[stem(source)];

    std::vector<Conversion> conversions;
    std::map<std::string, std::string> writers;
    for (const Source &source : sources) {
        const fs::path name = uses[stem(source)] > 1 ? source.name : stem(source);
        const std::string output = (folder / name).string() + extension;
        const std::string working_name = (folder / name).string() + ".partial" + extension;
        for (const std::string &path : {output, working_name})
            if (const std::string &writer = writers.emplace(path, source.path).first->second;
                writer != source.path)
                throw UsageError(fmt::format("{} and {} would both be written to {}", writer,
                                             source.path, path));
        conversions.push_back({source.path, output});
    }
    return conversions;
}

} // namespace

JpegPlan::JpegPlan(const JpegPaths &paths) {
    if (paths.output.empty())
        throw UsageError("-o must name a file or a folder");
    if (!fs::exists(status_of(paths.output)) && is_numbered(paths.output))
        throw UsageError(fmt::format(
            "-o {}: name a folder, in which pictures keep their inputs' names", paths.output));
    SourceList sources(problems);
    for (const std::string &input : paths.inputs)
        sources.add(input);
    skipped = std::move(sources.skipped);

    to_folder = names_folder(paths, paths.inputs.size() > 1 || sources.has_group);
    format = choose_format(paths, to_folder);
    if (to_folder)
        conversions = name_in_folder(sources.files, paths.output,
                                     format == StillFormat::png ? ".png" : ".ppm");
    else
        for (const Source &source : sources.files)
            conversions.push_back({source.path, paths.output});
}

} // namespace bw::cli
