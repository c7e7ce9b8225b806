// An engine's options, from the command line to the library's string.
#pragma once

#include <blockwarp/core.h>

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bw::cli {

// Those that the user gave, by name.
using EngineOptions = std::map<std::string, std::string>;

// Such as --async_depth and --async-depth.
std::vector<std::string> flags_of(const bw_option &option);

// Makes --strict=1 of a --strict that stands last, or before a flag or a file. CLI11 would take
// any word as its value.
void complete_booleans(bw_engine engine, std::span<std::string> arguments);

// Such as "block=8:range=16". Throws UsageError if the engine would refuse it.
std::string checked_string(bw_engine engine, const EngineOptions &options);

// For --help: what the option takes, such as "1..512", and what it does, in wrapped lines.
std::string value_hint(const bw_option &option);
// It leaves out the choices that the engine refuses, and one that the command does.
std::string help_text(bw_engine engine, const bw_option &option, std::string_view refused);

} // namespace bw::cli
