// blockwarp-scene: writes a generated scene as a y4m clip.
#include "media/scenes.hpp"

#include <blockwarp/blockwarp.hpp>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <system_error>

namespace bw::media {
namespace {

constexpr int kMaxSide = 8192;
constexpr int kFailed = 1;
constexpr int kBadUsage = 2;

Size parse_size(const std::string &text) {
    Size size;
    const char *end = text.data() + text.size();
    const char *rest = std::from_chars(text.data(), end, size.width).ptr;
    const bool parsed =
        rest != end && *rest == 'x' && std::from_chars(rest + 1, end, size.height).ptr == end;
    if (!parsed || std::min(size.width, size.height) < 1 ||
        std::max(size.width, size.height) > kMaxSide) {
        throw CLI::ValidationError(
            fmt::format("--size {}: must be WIDTHxHEIGHT, each 1 to {}", text, kMaxSide));
    }
    return size;
}

void check_written(const std::ostream &stream, const std::string &name) {
    if (!stream)
        throw std::system_error(errno, std::generic_category(), "cannot write " + name);
}

void write_y4m(const Scene &scene, int frames, double noise, std::ostream &stream,
               const std::string &name) {
    stream << fmt::format("YUV4MPEG2 W{} H{} F30:1 Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n",
                          scene.size().width, scene.size().height);
    for (int frame = 0; frame < frames && stream; ++frame) {
        Picture rendered = scene.render(frame);
        if (noise > 0)
            rendered.add_noise(noise, static_cast<uint32_t>(frame));
        const Yuv420 picture = rendered.yuv420();
        stream << "FRAME\n";
        for (const Plane *plane : {&picture.y, &picture.u, &picture.v})
            stream.write(reinterpret_cast<const char *>(plane->samples.data()),
                         std::ssize(plane->samples));
    }
    check_written(stream.flush(), name);
}

// From frame `frames` - 1 to the one before it, in Middlebury's format.
void write_flo(const Scene &scene, int frames, std::ostream &stream) {
    const std::array<int32_t, 2> size{scene.size().width, scene.size().height};
    stream.write("PIEH", 4).write(reinterpret_cast<const char *>(size.data()), sizeof size);
    for (const Point vector : scene.flow(frames - 1, frames - 2).vectors) {
        const std::array floats{static_cast<float>(vector.x), static_cast<float>(vector.y)};
        stream.write(reinterpret_cast<const char *>(floats.data()), sizeof floats);
    }
}

void write_file(const std::string &path, const std::function<void(std::ostream &)> &write) {
    blockwarp::Output output({{.size = sizeof(bw_guard_rules)}, {}}, path);
    std::ofstream file(output.path(), std::ios::binary);
    check_written(file, path);
    write(file);
    file.close();
    check_written(file, path);
    output.publish();
}

int run(int argc, char **argv) {
    const std::map<std::string, Scene (*)(Size)> scenes{
        {"landscape", landscape},
        {"pan", [](Size size) { return pan(size, {3, -2}); }},
        {"object", [](Size size) { return moving_object(size, {4, 1}); }},
        {"drift", [](Size size) { return drift(size); }},
        {"fast", [](Size size) { return fast_motion(size); }},
    };
    std::string output, truth;
    std::string scene_name = "landscape";
    Size size{1280, 720};
    int frames = 120;
    double noise = 0, shake = 0;

    CLI::App app("Writes a generated scene, whose true motion is known, as a y4m clip.");
    app.add_option("-o,--output", output, "The clip, which is replaced; - is standard output")
        ->required();
    app.add_option_function<std::string>(
           "--size", [&](const std::string &text) { size = parse_size(text); }, "WIDTHxHEIGHT")
        ->default_str(fmt::format("{}x{}", size.width, size.height));
    app.add_option("--frames", frames, "The length, at 30 frames a second")
        ->check(CLI::Range(0, 1'000'000))
        ->capture_default_str();
    app.add_option("--scene", scene_name, "What to show")
        ->check(CLI::IsMember(scenes))
        ->capture_default_str();
    app.add_option("--noise", noise, "The deviation of added noise, in 8-bit steps")
        ->check(CLI::Range(0.0, 50.0));
    app.add_option("--shake", shake, "How far the camera strays, in pixels")
        ->check(CLI::Range(0.0, 100.0));
    app.add_option("--truth", truth, "A .flo file for the last frame's flow to the one before it");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError &error) {
        return app.exit(error) == 0 ? 0 : kBadUsage;
    }

    Scene scene = scenes.at(scene_name)(size);
    if (shake > 0)
        scene = scene.shaken(shake);
    if (output == "-")
        write_y4m(scene, frames, noise, std::cout, "standard output");
    else
        write_file(output,
                   [&](std::ostream &file) { write_y4m(scene, frames, noise, file, output); });
    if (!truth.empty())
        write_file(truth, [&](std::ostream &file) { write_flo(scene, frames, file); });
    return 0;
}

} // namespace
} // namespace bw::media

int main(int argc, char **argv) {
    try {
        return bw::media::run(argc, argv);
    } catch (const std::exception &error) {
        std::cerr << "blockwarp-scene: " << blockwarp::printable(error.what()) << '\n';
        return bw::media::kFailed;
    }
}
