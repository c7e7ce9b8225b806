// Guards, outputs, sequences and names: what they refuse, and what is on the disk at each step.
#include "tests/harness/folder.hpp"
#include "tests/harness/jpeg.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <array>

namespace bw::test {
namespace {

namespace fs = std::filesystem;
using blockwarp::Guard;
using blockwarp::Output;
using blockwarp::Sequence;
using testing::AllOf;
using testing::HasSubstr;

auto is_refused(const std::string &words) {
    return testing::ThrowsMessage<blockwarp::Error>(HasSubstr(words));
}

void put(const std::string &path, const std::string &text) {
    std::ofstream(path) << text;
}

void add_files(Sequence &sequence, int first, int end) {
    for (int number = first; number < end; ++number) {
        Output file = sequence.add(number);
        put(file.path(), "new");
        file.publish();
    }
}

class OutputTest : public InAFolder {
protected:
    Guard guard(bw_guard_rules rules = {}, const std::vector<std::string> &inputs = {}) const {
        rules.size = sizeof rules;
        rules.log = heard.host.log;
        rules.log_opaque = heard.host.log_opaque;
        return {rules, inputs};
    }

    Listener heard;
};

TEST_F(OutputTest, AnOlderFileStaysWholeUntilTheNewOneIsPublished) {
    put(at("a.mp4"), "old");
    fs::permissions(at("a.mp4"), fs::perms(0660));
    Output output(guard(), at("a.mp4"));
    EXPECT_EQ(output.path(), at("a.partial.mp4"));
    put(output.path(), "new");
    EXPECT_EQ(contents(at("a.mp4")), "old");
    output.publish();
    EXPECT_EQ(contents(at("a.mp4")), "new");
    EXPECT_EQ(fs::status(at("a.mp4")).permissions(), fs::perms(0660));
    EXPECT_EQ(files(), Names{"a.mp4"});
}

TEST_F(OutputTest, AnUnfinishedFileIsRemovedUnlessItIsKept) {
    {
        const Output dropped(guard(), at("a.mp4"));
        Output kept(guard(), at("b.mp4"));
        put(dropped.path(), "half");
        put(kept.path(), "half");
        kept.keep();
    }
    EXPECT_EQ(files(), Names{"b.partial.mp4"});
    EXPECT_THAT(heard.warnings, HasSubstr("b.partial.mp4"));
    EXPECT_THAT([&] { guard({.keep_existing = 1}).check(at("b.mp4")); }, is_refused("unfinished"));
}

TEST_F(OutputTest, OnlyAFileWithNothingInItsWayGrowsInPlace) {
    put(at("empty.csv"), "");
    put(at("full.csv"), "old");
    const Guard grows = guard({.grow_in_place = 1});
    EXPECT_EQ(Output(grows, at("new.csv")).path(), at("new.csv"));
    EXPECT_EQ(Output(grows, at("empty.csv")).path(), at("empty.csv"));
    EXPECT_EQ(Output(grows, at("full.csv")).path(), at("full.partial.csv"));
    EXPECT_EQ(files(), (Names{"empty.csv", "full.csv"}));
}

TEST_F(OutputTest, AFileThatExistsIsKeptEvenIfItAppearsDuringTheRun) {
    const Guard keeps = guard({.keep_existing = 1, .advice = "say please"});
    Output output(keeps, at("7.png"));
    put(output.path(), "new");
    put(at("7.png"), "precious");
    EXPECT_THAT([&] { output.publish(); }, is_refused("the new file is " + at("7.partial.png")));
    EXPECT_THAT([&] { Output(keeps, at("7.png")); }, is_refused("7.png exists: say please"));
    EXPECT_THAT([&] { Sequence(keeps, at("%d.png")); }, is_refused("7.png exists"));
    EXPECT_EQ(contents(at("7.png")), "precious");
    EXPECT_EQ(contents(at("7.partial.png")), "new");
}

TEST_F(OutputTest, AnInputIsRefusedByAnyNameOrLink) {
    put(at("in 7.png"), "precious");
    fs::create_symlink("in 7.png", at("soft.png"));
    for (const char *name : {"hard.png", "a.partial.png", "b300.png", "c0.png.partial"})
        fs::create_hard_link(at("in 7.png"), at(name));
    for (const char *input : {"in 7.png", "soft.png", "in %1d.png"}) {
        const Guard protects = guard({}, {at("missing"), at(input)});
        for (const char *name : {"./in 7.png", "soft.png", "hard.png", "a.png"})
            EXPECT_THAT([&] { Output(protects, at(name)); }, is_refused("is an input")) << name;
        for (const char *name : {"in %d.png", "b%03d.png", "c%d.png"})
            EXPECT_THAT([&] { Sequence(protects, at(name)); }, is_refused("is an input")) << name;
    }
    EXPECT_EQ(contents(at("in 7.png")), "precious");
}

TEST_F(OutputTest, ALinkUnderTheWorkingNameIsNotWrittenThrough) {
    put(at("notes"), "precious");
    fs::create_symlink("notes", at("a.partial.csv"));
    EXPECT_THAT([&] { Output(guard(), at("a.csv")); }, is_refused("a.partial.csv"));
    EXPECT_EQ(contents(at("notes")), "precious");
}

TEST_F(OutputTest, ASecondWriterIsRefusedWhicheverNameEachWritesUnder) {
    for (const int first_grows : {0, 1}) {
        const Output first(guard({.grow_in_place = first_grows}), at("a.csv"));
        for (const int grows : {0, 1})
            EXPECT_THAT([&] { Output(guard({.grow_in_place = grows}), at("a.csv")); },
                        is_refused("is writing it"));
        EXPECT_TRUE(fs::exists(first.path()));
    }
    const Sequence first(guard(), at("%d.png"));
    EXPECT_THAT([&] { Sequence(guard(), at("%d.png")); }, is_refused("is writing it"));
}

TEST_F(OutputTest, ARelativeNameOutlastsAChangeOfFolder) {
    const fs::path before = fs::current_path();
    fs::current_path(at(""));
    Output output(guard(), "a.csv");
    fs::current_path(before);
    output.publish();
    EXPECT_EQ(files(), Names{"a.csv"});
}

TEST_F(OutputTest, NumberedFilesWithNothingInTheirWayAreNamedAtOnce) {
    {
        Sequence sequence(guard(), at("%02d.png"));
        add_files(sequence, 0, 2);
        EXPECT_EQ(contents(at("01.png")), "new");
    }
    EXPECT_EQ(files(), (Names{"00.png", "01.png"}));
    EXPECT_EQ(heard.warnings, "");
}

TEST_F(OutputTest, AnUnfinishedSequenceNeitherReplacesNorJoinsAnOlderOne) {
    put(at("0.png"), "old");
    {
        Sequence sequence(guard(), at("%d.png"));
        add_files(sequence, 0, 2);
    }
    EXPECT_EQ(files(), (Names{"0.png", "0.png.partial", "1.png.partial"}));
    EXPECT_EQ(contents(at("0.png")), "old");
    EXPECT_THAT(heard.warnings, HasSubstr("1.png.partial"));
}

TEST_F(OutputTest, AnOlderRunsOtherFilesAreLeftAndNamed) {
    for (const char *name : {"0.png", "1.png", "2.png", "10.png", "011.png"})
        put(at(name), "old");
    {
        Sequence sequence(guard(), at("%d.png"));
        add_files(sequence, 0, 2);
        sequence.publish();
    }
    EXPECT_EQ(files(), (Names{"0.png", "1.png", "2.png", "10.png", "011.png"}));
    EXPECT_EQ(contents(at("1.png")) + contents(at("2.png")), "newold");
    EXPECT_THAT(heard.warnings, HasSubstr("2 files from " + at("2.png") + " to " + at("10.png")));
}

std::string parts_of(const std::string &name, bw_pattern_use use) {
    const blockwarp::Pattern pattern = blockwarp::read_pattern(name, use);
    return fmt::format("{}|{}|{}", pattern->head, pattern->digits, pattern->tail);
}

TEST(PatternTest, OnlyPlainAndZeroPaddedNumbersCountInAnOutput) {
    EXPECT_EQ(parts_of("a%d.png", BW_PATTERN_OUTPUT), "a|1|.png");
    EXPECT_EQ(parts_of("my%20dog%05d%%.png", BW_PATTERN_OUTPUT), "my%20dog|5|%.png");
    EXPECT_EQ(parts_of("50%discount/%%d%0d%s%", BW_PATTERN_OUTPUT), "50%discount/%d%0d%s%|0|");
    EXPECT_THAT([] { parts_of("%d_%d", BW_PATTERN_OUTPUT); }, is_refused("only once"));
    EXPECT_EQ(parts_of("take%2d/%d.png", BW_PATTERN_INPUT), "take|2|/%d.png");
}

TEST_F(OutputTest, AnInputPatternFindsItsFilesInNumberedFolders) {
    for (const std::string folder : {"take10", "take9", "take08"}) {
        fs::create_directory(at(folder));
        put(at(folder + "/a.png"), "");
    }
    const blockwarp::Pattern found = blockwarp::read_pattern(at("take%d/a.png"), BW_PATTERN_INPUT);
    ASSERT_EQ(found->file_count, 2U);
    EXPECT_EQ(found->numbers[0], 9);
    EXPECT_EQ(found->files[1], at("take10/a.png"));
}

TEST(PrintableTest, EscapesWhatATerminalWouldObeyAndNothingElse) {
    for (const std::string safe : {"é 日本 🙂 100%", R"(a\nb\x1b)", ""})
        EXPECT_EQ(blockwarp::printable(safe), safe);
    EXPECT_EQ(blockwarp::printable("a\x1b[2J\n\r\t\x7f"), R"(a\x1b[2J\n\x0d\t\x7f)");
    // CSI as a character and as a byte, a line separator, an overlong slash, and half a character.
    EXPECT_EQ(blockwarp::printable("\xc2\x9b \x9b \xe2\x80\xa8 \xc0\xaf \xe6\x97"),
              R"(\xc2\x9b \x9b \xe2\x80\xa8 \xc0\xaf \xe6\x97)");

    std::array<char, 5> small{};
    EXPECT_EQ(bw_printable("ab\x1b.", small.data(), small.size()), 7U);
    EXPECT_STREQ(small.data(), "ab");
}

TEST_F(OutputTest, ErrorsAndWarningsHaveNamesEscaped) {
    EXPECT_THAT([&] { Output(guard(), at("\x1b[2J\n/a")); }, is_refused(R"(\x1b[2J\n/a)"));
    Output(guard(), at("\x1b[2J\n")).keep();
    EXPECT_THAT(heard.warnings, AllOf(HasSubstr(R"(\x1b[2J\n)"), testing::Not(HasSubstr("\x1b"))));
}

} // namespace
} // namespace bw::test
