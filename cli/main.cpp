// The `blockwarp` command: its grammar and its exit statuses.
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "cli/manual.hpp"
#include "cli/usage_error.hpp"

#include <blockwarp/blockwarp.hpp>
#include <blockwarp/resources.h>

extern "C" {
#include <libavutil/cpu.h>
}

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace bw::cli {
namespace {

enum ExitStatus { kDone = 0, kFailed = 1, kBadUsage = 2 };

// Adds a flag for each option, or for those in `only`. The help does not offer the choice
// `refused`.
void add_engine_options(CLI::App &command, Engine engine, EngineOptions &given,
                        std::initializer_list<std::string_view> only = {},
                        std::string_view refused = {}) {
    for (const bw_option *option : options_of(engine)) {
        if (only.size() > 0 && std::ranges::count(only, option->name) == 0)
            continue;
        const std::string names = fmt::to_string(fmt::join(flags_of(*option), ","));
        const auto store = [&given, option](const std::string &value) {
            given[option->name] = value;
        };
        command.add_option_function<std::string>(names, store, help_text(engine, *option, refused))
            ->type_name(value_hint(*option))
            ->take_last()
            ->group("Engine options");
    }
}

void add_overwrite(CLI::App &command, bool &overwrite) {
    command.add_flag("-y,--overwrite", overwrite, "replace files that exist");
}

void add_input(CLI::App &command, std::string &input) {
    command
        .add_option("IN", input, "anything FFmpeg reads, a pattern with %d, or - for a y4m pipe")
        ->type_name("")
        ->required();
}

void add_input_and_output(CLI::App &command, std::string &input, OutputSettings &output) {
    add_input(command, input);
    CLI::Option *path =
        command
            .add_option("-o,--output", output.path,
                        "a video, pictures such as out_%05d.png, or - for a y4m pipe")
            ->type_name("FILE");
    add_overwrite(command, output.overwrite);
    command
        .add_option("--codec", output.codec, "FFmpeg's encoder for -o, such as libsvtav1 or ffv1")
        ->type_name("NAME")
        ->needs(path);
    command
        .add_option("--codec-options", output.codec_options,
                    "its options in place of ours, such as b=8M:g=50")
        ->type_name("LIST")
        ->needs(path);
}

void add_verbosity(CLI::App &command) {
    command.add_flag_callback(
        "-q,--quiet", [] { start_console(BW_LOG_WARNING); }, "show only warnings and errors");
    command.add_flag_callback(
        "-v,--verbose", [] { start_console(BW_LOG_DEBUG); },
        "show the library's and FFmpeg's logs");
}

void add_jpeg_paths(CLI::App &command, JpegSettings &jpeg) {
    command
        .add_option("IN", jpeg.paths.inputs, "files, folders, patterns with %d, or - for a pipe")
        ->type_name("")
        ->required();
    command.add_option("-o", jpeg.paths.output, "a .ppm or .png file, a folder, or - for a pipe")
        ->type_name("PATH")
        ->required();
    command.add_option("--format", jpeg.paths.format, "in a folder or a pipe (default: ppm)")
        ->type_name("ppm|png")
        ->check(CLI::IsMember({"ppm", "png"}).description(""));
    add_overwrite(command, jpeg.overwrite);
}

// In the other commands --output is -o. This runs before CLI11 finds -o missing.
void check_kind_of_pixels(const std::string &value) {
    try {
        checked_string(BW_ENGINE_JPEG, {{"output", value}});
    } catch (const UsageError &) {
        throw UsageError("--output " + value +
                         ": --output picks the kind of pixels, rgb or gray, and -o the file");
    }
}

void add_jpeg_options(CLI::App &command, EngineOptions &options) {
    add_engine_options(command, BW_ENGINE_JPEG, options, {}, "native");
    command.get_option("--output")->each(check_kind_of_pixels);
    command.get_option("--async_depth")
        ->description("has no effect here: --threads sets how many files are in flight");
}

void add_tune_options(CLI::App &command, EngineOptions &options) {
    add_engine_options(command, BW_ENGINE_JPEG, options,
                       {"profile_file", "backend", "device", "threads"});
    command.get_option("--profile_file")
        ->description("where to store the model (default: in the user's cache)");
}

void add_filter_command(CLI::App &app, const bw_filter_info &filter, ClipSettings &settings) {
    std::string summary = filter.help;
    if (summary.ends_with('.'))
        summary.pop_back();
    CLI::App &command = *app.add_subcommand(filter.name, summary);
    add_input_and_output(command, settings.input, settings.output);
    if (filter.name == std::string_view("interpolate"))
        command
            .add_option("--slow", settings.output.slow,
                        "play this many times as slowly, at the input's rate unless --fps is given")
            ->type_name("1..100")
            ->check([](const std::string &text) {
                const double slow = std::strtod(text.c_str(), nullptr); // CLI::Range lets NaN pass.
                return slow >= 1 && slow <= 100 ? "" : "must be 1 to 100";
            });
    add_verbosity(command);
    add_engine_options(command, &filter, settings.options);
    command.footer("Example: " + example_of(filter));
    command.callback([&] { run_filter(filter, settings); });
}

int run(int argc, char **argv) {
    CLI::App app("Motion estimation, optical flow and video filters on the GPU.", "blockwarp");
    app.set_version_flag("--version", std::string("blockwarp ") + bw_version());
    app.require_subcommand(0, 1);

    ClipSettings clip; // Only one subcommand runs, so they can share it.

    CLI::App &me_command = *app.add_subcommand("me", "Estimate motion; dump it, draw it, or both");
    add_input_and_output(me_command, clip.input, clip.output);
    add_verbosity(me_command);
    add_engine_options(me_command, BW_ENGINE_ME, clip.options);
    me_command.footer("Example: blockwarp me clip.mp4 --dump motion.csv -o arrows.mp4");
    me_command.callback([&] { run_me(clip); });

    CLI::App &shots_command = *app.add_subcommand("shots", "List a video's shots as CSV");
    add_input(shots_command, clip.input);
    add_verbosity(shots_command);
    add_engine_options(shots_command, BW_ENGINE_ME, clip.options,
                       {"cut_threshold", "backend", "device", "threads", "async_depth"});
    shots_command.footer(
        "The columns are shot,first_frame,last_frame,start,end. Times are seconds.\n"
        "Example: blockwarp shots film.mp4 > shots.csv");
    shots_command.callback([&] { run_shots(clip); });

    JpegSettings jpeg;
    ExitStatus status = kDone;
    CLI::App &jpeg_command = *app.add_subcommand("jpeg", "Decode JPEG files to PPM or PNG");
    add_jpeg_paths(jpeg_command, jpeg);
    add_verbosity(jpeg_command);
    add_jpeg_options(jpeg_command, jpeg.options);
    jpeg_command.footer("A gray file stays gray, as with djpeg, unless --output is given.\n"
                        "Example: blockwarp jpeg photos/ -o decoded/ --format png");
    jpeg_command.callback([&] { status = run_jpeg(jpeg) ? kDone : kFailed; });

    CLI::App &tune_command = *app.add_subcommand("tune", "Fit the JPEG model to this machine");
    add_verbosity(tune_command);
    add_tune_options(tune_command, jpeg.options);
    tune_command.callback([&] { run_tune(jpeg.options); });

    for (const bw_filter_info *filter : blockwarp::filters())
        add_filter_command(app, *filter, clip);

    bool as_json = false;
    CLI::App &devices_command = *app.add_subcommand("devices", "List the GPUs and the CPU");
    devices_command.add_flag("--json", as_json, "print a JSON array");
    devices_command.callback([&] { run_devices(as_json); });

    std::string document;
    CLI::App &generate_command =
        *app.add_subcommand("generate", "Print the man page, or the completion script for bash");
    generate_command.add_option("WHAT", document, "the document to print")
        ->type_name("man|bash")
        ->check(CLI::IsMember({"man", "bash"}).description(""))
        ->required();
    generate_command.callback(
        [&] { write_output(document == "man" ? man_page(app) : bash_completion(app)); });

    std::vector<std::string> arguments(argv + 1, argv + argc);
    const std::string subcommand = argc > 1 ? argv[1] : "";
    if (subcommand == jpeg_command.get_name())
        complete_booleans(BW_ENGINE_JPEG, arguments);
    for (const bw_filter_info *filter : blockwarp::filters()) {
        if (subcommand == filter->name)
            complete_booleans(filter, arguments);
    }
    std::ranges::reverse(arguments); // As CLI11 wants them.
    try {
        app.parse(arguments);
    } catch (const CLI::Success &help_or_version) {
        std::ostringstream text;
        app.exit(help_or_version, text);
        write_output(text.str());
        return kDone;
    } catch (const CLI::ParseError &error) {
        throw UsageError(std::string(error.what()) + " (see --help)");
    }
    if (!app.get_subcommands().empty())
        return status;
    std::cerr << app.help();
    return kBadUsage;
}

int run_and_report(int argc, char **argv) {
    try {
        return run(argc, argv);
    } catch (const UsageError &error) {
        say(BW_LOG_ERROR, error.what());
        return kBadUsage;
    } catch (const std::bad_alloc &) {
        say(BW_LOG_ERROR, "out of memory");
    } catch (const std::exception &error) {
        say(BW_LOG_ERROR, error.what());
    }
    return kFailed;
}

} // namespace
} // namespace bw::cli

int main(int argc, char **argv) {
    bw::cli::start_console(BW_LOG_INFO);
    bw::cli::catch_signals();
    av_cpu_force_count(bw_default_threads()); // FFmpeg knows nothing of a container's quota.
    const int status = bw::cli::run_and_report(argc, argv);
    bw::cli::pass_on_interrupt();
    return status;
}
