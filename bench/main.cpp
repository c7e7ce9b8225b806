// blockwarp-bench: runs the benchmarks that are asked for, and prints their rows.
#include "bench/isolation.hpp"

extern "C" {
#include <libavutil/log.h>
}

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <algorithm>

namespace bw::bench {
namespace {

struct Arguments {
    bool json = false;
    bool list = false;
    std::vector<std::string> filters;
    std::string clip;
    unsigned timeout_seconds = 600;
};

std::string text(const Record &record, const char *key) {
    return record.at(key).get<std::string>();
}

std::string number(const Record &record, const char *key) {
    const Record &value = record.at(key);
    return value.is_null() ? "-" : fmt::format("{:.5g}", value.get<double>());
}

// Lines for people. The device and the input are named whenever they change.
class Printer {
public:
    explicit Printer(std::FILE *out) : out_(out) {}

    void print(const Record &record) {
        fmt::print(out_, "{}\n", describe(record));
        std::fflush(out_);
    }

private:
    std::string describe(const Record &record) {
        const std::string name = fmt::format("{:<46}", text(record, "name"));
        if (record.contains("skipped"))
            return fmt::format("{} skipped: {}", name, text(record, "skipped"));
        if (record.contains("failed"))
            return fmt::format("{} FAILED: {}", name, text(record, "failed"));

        std::string line;
        const auto setting =
            fmt::format("# {}; {}\n", text(record, "device"), text(record, "input"));
        if (setting != setting_)
            line = setting_ = setting;
        line += fmt::format("{} {:>9} {}", name, number(record, "ours"), text(record, "unit"));
        if (record.contains("against"))
            line += fmt::format("; {}: {}; ratio {}", text(record, "against"),
                                number(record, "peer"), number(record, "ratio"));
        if (record.contains("target"))
            line += fmt::format(" [{}: {}]", text(record, "target"),
                                record.at("met").get<bool>() ? "met" : "MISSED");
        return line;
    }

    std::FILE *out_;
    std::string setting_;
};

bool matches(const Benchmark &benchmark, const std::string &filter) {
    return benchmark.name.find(filter) != std::string_view::npos;
}

std::string check_filter(const std::string &filter) {
    const bool known =
        std::ranges::any_of(benchmarks(), [&](const auto &one) { return matches(one, filter); });
    return known ? "" : fmt::format("no benchmark's name holds '{}'; --list names them", filter);
}

int run(const Arguments &arguments) {
    Printer printer(arguments.json ? stderr : stdout);
    Record records = Record::array();
    bool failed = false;
    for (const Benchmark &benchmark : benchmarks()) {
        const auto selects = [&](const auto &filter) { return matches(benchmark, filter); };
        if (!arguments.filters.empty() && std::ranges::none_of(arguments.filters, selects))
            continue;
        if (arguments.list) {
            fmt::print("{}\n", benchmark.name);
            continue;
        }
        run_isolated(benchmark, arguments.clip, arguments.timeout_seconds,
                     [&](const Record &record) {
                         printer.print(record);
                         records.push_back(record);
                         failed |= record.contains("failed");
                     });
    }
    if (arguments.json)
        fmt::print("{}\n", records.dump(1));
    return failed || std::fflush(stdout) != 0 ? 1 : 0;
}

} // namespace
} // namespace bw::bench

int main(int argc, char **argv) try {
    bw::bench::Arguments arguments;
    CLI::App app("Measures blockwarp against its peers. Exits with 1 if a benchmark fails.");
    auto *json = app.add_flag("--json", arguments.json, "Write the rows to stdout as JSON");
    app.add_flag("--list", arguments.list, "Name the benchmarks, and run none")->excludes(json);
    app.add_option("--filter", arguments.filters, "Run those whose name holds any of these")
        ->check(bw::bench::check_filter, "");
    app.add_option("--clip", arguments.clip, "The input, in place of the test data's")
        ->check(CLI::ExistingFile);
    app.add_option("--timeout", arguments.timeout_seconds, "Seconds for each; 0 for no limit")
        ->capture_default_str();
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError &error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    av_log_set_level(AV_LOG_ERROR);
    return bw::bench::run(arguments);
} catch (const std::exception &error) {
    std::fprintf(stderr, "blockwarp-bench: %s\n", error.what());
    return 1;
}
