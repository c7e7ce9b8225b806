// Joins the options into a string, and writes their help from the library's table.
#include "cli/engine_options.hpp"

#include "cli/usage_error.hpp"

#include <blockwarp/blockwarp.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace bw::cli {
namespace {

// What is left of 100 columns beside the options' names.
constexpr std::size_t kHelpColumns = 70;

std::string wrapped(std::string_view text, std::string_view indent) {
    std::string lines;
    for (std::size_t room = kHelpColumns; text.size() > room; room = kHelpColumns - indent.size()) {
        const std::size_t space = text.rfind(' ', room);
        if (space == std::string_view::npos)
            break;
        lines += fmt::format("{}\n{}", text.substr(0, space), indent);
        text.remove_prefix(space + 1);
    }
    return lines.append(text);
}

// If not, bw_error_message() says why.
bool accepts(Engine engine, const std::string &options) {
    if (const auto *filter = std::get_if<const bw_filter_info *>(&engine))
        return bw_filter_check((*filter)->name, options.c_str()) == BW_OK;
    return bw_options_check(std::get<bw_engine>(engine), options.c_str()) == BW_OK;
}

bool takes(Engine engine, const bw_option &option, std::string_view value) {
    return accepts(engine, fmt::format("{}={}", option.name, blockwarp::escape(value)));
}

bool is_flag_or_file(const std::string &word) {
    std::error_code ignored;
    return word.starts_with('-') || word.find_first_of("./%") != std::string::npos ||
           std::filesystem::exists(word, ignored);
}

} // namespace

std::vector<const bw_option *> options_of(Engine engine) {
    if (const auto *filter = std::get_if<const bw_filter_info *>(&engine))
        return {(*filter)->options, (*filter)->options + (*filter)->option_count};
    return blockwarp::options(std::get<bw_engine>(engine));
}

std::vector<std::string> flags_of(const bw_option &option) {
    std::vector<std::string> flags{std::string("--") + option.name};
    if (flags[0].find('_') != std::string::npos)
        std::ranges::replace(flags.emplace_back(std::string("--") + option.name), '_', '-');
    return flags;
}

void complete_booleans(Engine engine, std::span<std::string> arguments) {
    const auto end = std::ranges::find(arguments, "--");
    for (const bw_option *option : options_of(engine)) {
        if (option->type != BW_OPTION_BOOLEAN)
            continue;
        const std::vector<std::string> flags = flags_of(*option);
        for (auto word = arguments.begin(); word != end; ++word) {
            if (std::ranges::count(flags, *word) > 0 &&
                (word + 1 == end || (!takes(engine, *option, word[1]) && is_flag_or_file(word[1]))))
                *word += "=1";
        }
    }
}

std::string checked_string(Engine engine, const EngineOptions &options) {
    std::string text;
    for (const auto &[name, value] : options)
        text += fmt::format("{}{}={}", text.empty() ? "" : ":", name, blockwarp::escape(value));
    if (!accepts(engine, text))
        throw UsageError(bw_error_message());
    return text;
}

std::string value_hint(const bw_option &option) {
    switch (option.type) {
    case BW_OPTION_INTEGER:
    case BW_OPTION_REAL:
        return fmt::format("{}..{}", option.min, option.max);
    case BW_OPTION_BOOLEAN:
        return "0|1";
    case BW_OPTION_FLAGS:
        return "NAME+...";
    case BW_OPTION_RATE:
        return "RATE";
    case BW_OPTION_PATH:
        return "FILE";
    default:
        return "NAME";
    }
}

std::string help_text(Engine engine, const bw_option &option, std::string_view refused) {
    if (option.alias_of)
        return fmt::format("another name for --{}", option.alias_of);
    std::string summary = option.help;
    if (option.type == BW_OPTION_BOOLEAN)
        summary += "; the flag alone means 1";
    if (option.default_value)
        summary += fmt::format(" (default: {})", option.default_value);
    std::string text = wrapped(summary, "");
    for (std::size_t i = 0; i < option.choice_count; ++i) {
        if (option.choices[i] == refused || !takes(engine, option, option.choices[i]))
            continue;
        const std::string line =
            fmt::format("  {:<11}{}", option.choices[i], option.choice_help[i]);
        text += '\n' + wrapped(line, std::string(13, ' '));
    }
    return text;
}

} // namespace bw::cli
