// Forks for a benchmark, and reads its records back from a pipe, one a line.
#include "bench/isolation.hpp"

#include <fmt/core.h>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>
#include <utility>

namespace bw::bench {
namespace {

// Above 1 if ours is the better, whichever way the unit runs.
double ratio_of(const Row &row) {
    const double peer = row.peer.value();
    if (row.ours == peer)
        return 1; // Also for two zeros.
    return row.better == Better::higher ? row.ours / peer : peer / row.ours;
}

bool meets_target(const Row &row) {
    const auto [kind, bound] = row.target.value();
    const auto lead_over = [&](double other) {
        return row.better == Better::higher ? row.ours - other : other - row.ours;
    };
    if (kind == Target::ratio)
        return ratio_of(row) >= bound;
    return kind == Target::ours ? lead_over(bound) >= 0 : lead_over(row.peer.value()) >= -bound;
}

std::string describe_target(const Row &row) {
    const auto [kind, bound] = row.target.value();
    if (kind == Target::ratio)
        return fmt::format("ratio >= {:.3g}", bound);
    if (kind == Target::shortfall)
        return fmt::format("at most {:g} worse", bound);
    return fmt::format("{} {:g}", row.better == Better::higher ? ">=" : "<=", bound);
}

Record blank_record(std::string_view name) {
    return {{"name", name},    {"ours", nullptr},  {"peer", nullptr},
            {"unit", nullptr}, {"ratio", nullptr}, {"device", nullptr}};
}

Record record_of_cause(std::string_view name, const char *outcome, const std::string &cause) {
    Record record = blank_record(name);
    record[outcome] = cause;
    return record;
}

Record record_of_row(std::string_view benchmark, const Row &row) {
    Record record =
        blank_record(fmt::format("{}{}{}", benchmark, row.name.empty() ? "" : "/", row.name));
    record["ours"] = row.ours;
    record["unit"] = row.unit;
    record["device"] = row.device;
    record["input"] = row.input;
    if (row.peer) {
        record["peer"] = *row.peer;
        record["ratio"] = ratio_of(row);
        record["against"] = row.against;
    }
    if (row.target) {
        record["target"] = describe_target(row);
        record["met"] = meets_target(row);
    }
    return record;
}

[[noreturn]] void run_child(const Benchmark &benchmark, const std::filesystem::path &clip,
                            int pipe) {
    const auto send = [pipe](const Record &record) {
        dprintf(pipe, "%s\n",
                record.dump(-1, ' ', false, Record::error_handler_t::replace).c_str());
    };
    try {
        benchmark.run({clip, [&](const Row &row) { send(record_of_row(benchmark.name, row)); }});
    } catch (const Skip &skip) {
        send(record_of_cause(benchmark.name, "skipped", skip.what()));
    } catch (const std::exception &error) {
        send(record_of_cause(benchmark.name, "failed", error.what()));
    }
    _exit(0);
}

void read_records(int pipe, const std::function<void(const Record &)> &take) {
    std::string line;
    for (char character = 0; read(pipe, &character, 1) == 1;) {
        if (character != '\n')
            line += character;
        else
            take(Record::parse(std::exchange(line, {})));
    }
}

} // namespace

void run_isolated(const Benchmark &benchmark, const std::filesystem::path &clip,
                  unsigned timeout_seconds, const std::function<void(const Record &)> &take) {
    std::array<int, 2> ends{};
    std::fflush(nullptr);
    const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0)
        throw std::system_error(errno, std::generic_category(), "cannot start a benchmark");
    if (child == 0) {
        close(ends[0]);
        alarm(timeout_seconds);
        run_child(benchmark, clip, ends[1]);
    }
    close(ends[1]);
    read_records(ends[0], take);
    close(ends[0]);

    int status = 0;
    waitpid(child, &status, 0);
    if (status == 0)
        return;
    const std::string cause =
        !WIFSIGNALED(status)          ? fmt::format("exit status {}", WEXITSTATUS(status))
        : WTERMSIG(status) == SIGALRM ? fmt::format("not done after --timeout {}", timeout_seconds)
                                      : strsignal(WTERMSIG(status));
    take(record_of_cause(benchmark.name, "failed", cause));
}

} // namespace bw::bench
