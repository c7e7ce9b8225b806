// Parallel loops: how many threads they take, how they are interrupted, and in a forked child.
#include "base/cpu_quota.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"

#include <gtest/gtest.h>

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <latch>
#include <map>
#include <vector>

namespace bw {
namespace {

namespace fs = std::filesystem;

std::optional<int> quota_with(const std::string &groups, std::map<fs::path, std::string> files) {
    const fs::path root = fs::path(testing::TempDir()) / ("cgroup" + std::to_string(getpid()));
    files["../../../proc/self/cgroup"] = groups;
    for (const auto &[name, text] : files) {
        const fs::path path = (root / "sys/fs/cgroup" / name).lexically_normal();
        fs::create_directories(path.parent_path());
        std::ofstream(path) << text << '\n';
    }
    const std::optional<int> quota = cpu_quota(root);
    fs::remove_all(root);
    return quota;
}

TEST(CpuQuota, IsTheLeastOfAGroupAndThoseAboveIt) {
    EXPECT_EQ(quota_with("0::/", {{"cpu.max", "150000 100000"}}), 2);
    EXPECT_EQ(quota_with("0::/", {{"cpu.max", "1000 100000"}}), 1);
    EXPECT_EQ(quota_with("0::/pods/a:b/job", {{"pods/cpu.max", "800000 100000"},
                                              {"pods/a:b/cpu.max", "150000 50000"},
                                              {"pods/a:b/job/cpu.max", "max 100000"},
                                              {"other/cpu.max", "1000 100000"}}),
              3);
}

TEST(CpuQuota, ReadsVersion1AlsoWhereTheTopFolderIsTheContainersGroup) {
    const std::string groups = "5:cpuset:/small\n4:cpu,cpuacct:/docker/abc\n0::/";
    for (const fs::path folder : {"cpu", "cpu/docker/abc"})
        EXPECT_EQ(quota_with(groups, {{folder / "cpu.cfs_quota_us", "400000"},
                                      {folder / "cpu.cfs_period_us", "100000"},
                                      {"cpu/small/cpu.cfs_quota_us", "100000"},
                                      {"cpu/small/cpu.cfs_period_us", "100000"}}),
                  4);
}

TEST(CpuQuota, IsNothingWithoutALimit) {
    EXPECT_FALSE(quota_with("", {}));
    EXPECT_FALSE(quota_with("0::/", {{"cpu.max", "max 100000"}}));
    EXPECT_FALSE(quota_with("1:cpu:/",
                            {{"cpu/cpu.cfs_quota_us", "-1"}, {"cpu/cpu.cfs_period_us", "100000"}}));
}

bool visits_each_item_once(const ThreadPool &threads, int count) {
    std::vector<int> visits(count);
    threads.for_ranges(count, [&](int first, int last) {
        for (int item = first; item < last; ++item)
            ++visits[item];
    });
    return std::ranges::count(visits, 1) == count;
}

// Every item waits for the interrupt, so the loop ends only if all threads hear of it.
TEST(ThreadPool, OneRequestEndsALoopOnAllItsThreadsButNotTheNextLoop) {
    std::atomic<int> asked = 0;
    const ThreadPool threads(
        2, {[](void *count) { return ++*static_cast<std::atomic<int> *>(count) == 1000 ? 1 : 0; },
            &asked});
    EXPECT_THROW(threads.for_ranges(64,
                                    [&](int, int) {
                                        for (;;)
                                            threads.check_interrupt();
                                    }),
                 Error);
    for (const int count : {0, 1, 17, 1000})
        EXPECT_TRUE(visits_each_item_once(threads, count));
}

// The two items wait for each other, so on one thread the alarm ends the child.
TEST(ThreadPool, RunsInParallelInAForkedChild) {
    const ThreadPool inherited(2);
    if (inherited.threads() < 2)
        GTEST_SKIP() << "this machine has one core";
    ASSERT_TRUE(visits_each_item_once(inherited, 1000));
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        const ThreadPool own(2);
        for (const ThreadPool *threads : {&inherited, &own}) {
            std::latch both(2);
            threads->for_ranges(2, [&](int, int) { both.arrive_and_wait(); });
        }
        _exit(visits_each_item_once(own, 1001) ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
}

} // namespace
} // namespace bw
