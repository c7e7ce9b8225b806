// Starts ffmpeg and reads what it reports.
#include "bench/ffmpeg.hpp"

#include "bench/benchmark.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <system_error>

namespace bw::bench {
namespace {

// Returns the status as waitpid() gives it.
int run_program(std::vector<std::string> words, const std::string &stderr_path) {
    std::vector<char *> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string &word : words)
        arguments.push_back(word.data());
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, stderr_path.c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child = 0;
    const int error =
        posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw std::system_error(error, std::generic_category(), "cannot start " + words[0]);
    int status = 0;
    waitpid(child, &status, 0);
    return status;
}

} // namespace

Ffmpeg::Ffmpeg()
    : program_(std::filesystem::read_symlink("/proc/self/exe").replace_filename("ffmpeg")) {
    if (!std::filesystem::exists(program_))
        throw Skip("there is no ffmpeg beside blockwarp-bench; ./dev build makes one");
    std::string name = std::filesystem::temp_directory_path() / "blockwarp-bench-XXXXXX";
    if (!mkdtemp(name.data()))
        throw std::system_error(errno, std::generic_category(), "cannot make " + name);
    folder_ = name;
}

Ffmpeg::~Ffmpeg() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

int Ffmpeg::run(const std::vector<std::string> &input,
                const std::vector<std::string> &output) const {
    std::vector<std::string> words = {program_,    "-nostdin",         "-y", "-v", "error",
                                      "-progress", scratch("progress")};
    words.insert(words.end(), input.begin(), input.end());
    words.insert(words.end(), output.begin(), output.end());
    std::string line;
    if (run_program(words, scratch("errors")) != 0) {
        std::getline(std::ifstream(scratch("errors")), line);
        throw std::runtime_error("ffmpeg failed: " + line);
    }

    constexpr std::string_view kKey = "frame=";
    int frames = 0;
    for (std::ifstream progress(scratch("progress")); std::getline(progress, line);)
        if (line.starts_with(kKey))
            frames = std::stoi(line.substr(kKey.size()));
    return frames;
}

std::vector<std::string> filter_to_null(const std::string &filters) {
    return {"-vf", filters, "-fps_mode", "passthrough", "-f", "null", "-"};
}

} // namespace bw::bench
