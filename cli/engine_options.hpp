// An engine's options, from the command line to the library's string.
#pragma once

#include <blockwarp/filter.h>

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace bw::cli {

// Whatever has a table of options.
using Engine = std::variant<bw_engine, const bw_filter_info *>;

// The options that the user gave, by name.
using EngineOptions = std::map<std::string, std::string>;

std::vector<const bw_option *> options_of(Engine engine);

// Such as --async_depth and --async-depth.
std::vector<std::string> flags_of(const bw_option &option);

// Turns a boolean flag such as --strict into --strict=1 if it stands last, or before a flag or a
// file. Otherwise CLI11 would take the next word as its value.
void complete_booleans(Engine engine, std::span<std::string> arguments);

// Such as "block=8:range=16". Throws UsageError if the engine would refuse it.
std::string checked_string(Engine engine, const EngineOptions &options);

// For --help: what the option takes, such as "1..512", and what it does, in wrapped lines.
std::string value_hint(const bw_option &option);
// The text leaves out the choice `refused`, and any that the engine refuses.
std::string help_text(Engine engine, const bw_option &option, std::string_view refused);

} // namespace bw::cli
