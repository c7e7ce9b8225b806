// The syntax of option strings.
#include "base/options.hpp"

#include "base/error.hpp"

#include <blockwarp/blockwarp.hpp>

#include <gtest/gtest.h>

namespace bw {
namespace {

const OptionTable &table() {
    static const OptionTable options({{"size", BW_OPTION_INTEGER, "4", "", 1, 9},
                                      {"file", BW_OPTION_PATH, nullptr, ""},
                                      {"turn", BW_OPTION_BOOLEAN, "1", "", 0, 1},
                                      {.name = "side", .help = "", .alias_of = "size"}});
    return options;
}

TEST(Options, AnEscapedValueComesBackWhole) {
    const std::string path = R"(C:\clips\a=b: é %d.csv\)";
    const OptionValues values(table(), "file=" + blockwarp::escape(path) + ":size=2");
    EXPECT_EQ(values.text("file"), path);
    EXPECT_EQ(values.integer("size"), 2);
}

TEST(Options, TheLastValueWinsUnlessTwoNamesDisagree) {
    EXPECT_EQ(OptionValues(table(), ":side=2::side=7:size=7").integer("size"), 7);
    EXPECT_THROW(OptionValues(table(), "size=2:side=7"), Error);
}

TEST(Options, ABooleanIsADigitOrAWord) {
    for (const char *text : {"", "turn=1", "turn=true"})
        EXPECT_TRUE(OptionValues(table(), text).boolean("turn")) << text;
    for (const char *text : {"turn=0", "turn=false"})
        EXPECT_FALSE(OptionValues(table(), text).boolean("turn")) << text;
    for (const char *text : {"turn=2", "turn=yes", "turn="})
        EXPECT_THROW(OptionValues(table(), text), Error) << text;
}

TEST(Options, ASuggestionOverridesOnlyTheDefault) {
    OptionValues given(table(), "size=2");
    OptionValues empty(table(), "");
    EXPECT_EQ(empty.integer("size"), 4);
    given.suggest("size", "9");
    empty.suggest("size", "9");
    EXPECT_EQ(given.integer("size"), 2);
    EXPECT_EQ(empty.integer("size"), 9);
}

} // namespace
} // namespace bw
