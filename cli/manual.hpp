// The man page and the shell's completion, made from the command's grammar so as never to differ.
#pragma once

#include <string>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
}

namespace bw::cli {

std::string man_page(const CLI::App &app);
std::string bash_completion(const CLI::App &app);

} // namespace bw::cli
