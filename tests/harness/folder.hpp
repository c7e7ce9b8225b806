// A fixture that gives a test a folder of its own.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>

namespace bw::test {

using Names = std::set<std::string>;

inline std::string contents(const std::string &path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

class InAFolder : public testing::Test {
protected:
    void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
    void TearDown() override { std::filesystem::remove_all(folder_); }

    [[nodiscard]] std::string at(const std::string &name) const { return folder_ + "/" + name; }

    [[nodiscard]] Names files() const {
        Names names;
        for (const auto &entry : std::filesystem::directory_iterator(folder_))
            names.insert(entry.path().filename());
        return names;
    }

private:
    std::string folder_ = testing::TempDir() + "blockwarp_XXXXXX";
};

} // namespace bw::test
