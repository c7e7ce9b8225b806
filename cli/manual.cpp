// Walks the subcommands and their options, and describes them in roff and for bash.
#include "cli/manual.hpp"

#include <blockwarp/core.h>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <sstream>
#include <vector>

namespace bw::cli {
namespace {

constexpr std::string_view kManHead = R"(.TH BLOCKWARP 1 "" "blockwarp {}"
.nh
.ad l
.SH NAME
blockwarp \- motion estimation, optical flow and video filters on the GPU
.SH SYNOPSIS
.B blockwarp
.I COMMAND
.RI [ OPTION ...]
.RI [ IN ...]
.SH DESCRIPTION
Runs blockwarp's engines on files and pipes, on a GPU or on the CPU, with the same results.
An output that exists needs \fB\-y\fR, and an input is never written.
A file has \fI.partial\fR in its name until it is whole.
.SH COMMANDS
)";

constexpr std::string_view kManTail = R"(.SH EXIT STATUS
.TP
.B 0
Done, perhaps with warnings.
.TP
.B 1
Failed, or one file of a batch did.
.TP
.B 2
Bad usage.
.SH SEE ALSO
.BR ffmpeg (1),
and the manual in
.I share/doc/blockwarp
under the prefix of the installation.
)";

// Where the script offers nothing, bash offers file names. Bash splits `--block=8` in three words.
constexpr std::string_view kBashScript = R"(# bash completion for blockwarp
_blockwarp() {{
    local word=$2 before=$3 offers=
    [[ $before != = ]] || before=${{COMP_WORDS[COMP_CWORD - 2]}}
    if ((COMP_CWORD == 1)); then
        offers='{} --help --version'
    else
        case ${{COMP_WORDS[1]}} in
{}        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$word")
}}
complete -o default -F _blockwarp blockwarp
)";

struct Paragraph {
    std::string value; // The one that `text` explains; empty for the option itself.
    std::string text;
};

// Undoes the layout of help_text(): a value is indented by two, and its further lines by more.
std::vector<Paragraph> paragraphs_of(const CLI::Option &option) {
    std::vector<Paragraph> paragraphs(1);
    std::istringstream lines(option.get_description());
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        if (line.find_first_not_of(' ') == 2)
            words >> paragraphs.emplace_back().value;
        std::string &text = paragraphs.back().text;
        for (std::string word; words >> word;)
            text += (text.empty() ? "" : " ") + word;
    }
    return paragraphs;
}

std::vector<std::string> flags_of(const CLI::Option &option) {
    std::vector<std::string> flags;
    for (const std::string &name : option.get_snames())
        flags.push_back("-" + name);
    for (const std::string &name : option.get_lnames())
        flags.push_back("--" + name);
    return flags;
}

std::vector<std::string> values_of(const CLI::Option &option) {
    std::vector<std::string> values;
    if (const std::string type = option.get_type_name(); type.find('|') != std::string::npos) {
        std::istringstream alternatives(type);
        for (std::string value; std::getline(alternatives, value, '|');)
            values.push_back(value);
    }
    for (const Paragraph &paragraph : paragraphs_of(option)) {
        if (!paragraph.value.empty())
            values.push_back(paragraph.value);
    }
    return values;
}

// The leading \& keeps a dot or an apostrophe from starting a request.
std::string roff(std::string_view text) {
    std::string escaped = "\\&";
    for (const char c : text) {
        if (c == '-')
            escaped += "\\-";
        else if (c == '\\')
            escaped += "\\e";
        else if (c == '\n')
            escaped += "\n.br\n\\&";
        else
            escaped += c;
    }
    return escaped;
}

std::string man_entry(const CLI::Option &option) {
    const std::string names = option.get_positional()
                                  ? option.get_name()
                                  : fmt::to_string(fmt::join(flags_of(option), ", "));
    std::string entry =
        fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n", roff(names), roff(option.get_type_name()));
    for (const auto &[value, text] : paragraphs_of(option)) {
        if (value.empty())
            entry += roff(text) + '\n';
        else
            entry += fmt::format(".RS\n.TP 12\n.B {}\n{}\n.RE\n", roff(value), roff(text));
    }
    return entry;
}

std::string bash_case(const CLI::App &command) {
    std::vector<std::string> all_flags;
    std::string value_cases;
    for (const CLI::Option *option : command.get_options()) {
        std::vector<std::string> flags = flags_of(*option);
        all_flags.insert(all_flags.end(), flags.begin(), flags.end());
        if (option->get_positional())
            flags = {command.get_name()};
        if (const std::vector<std::string> values = values_of(*option); !values.empty())
            value_cases += fmt::format("            {}) offers='{}' ;;\n", fmt::join(flags, " | "),
                                       fmt::join(values, " "));
    }
    return fmt::format("        {})\n"
                       "            case $before in\n{}            esac\n"
                       "            [[ $word != -* ]] || offers='{}'\n"
                       "            ;;\n",
                       command.get_name(), value_cases, fmt::join(all_flags, " "));
}

} // namespace

std::string man_page(const CLI::App &app) {
    std::string page = fmt::format(kManHead, bw_version());
    for (const CLI::App *command : app.get_subcommands({})) {
        page += fmt::format(".SS blockwarp {}\n{}.\n", command->get_name(),
                            roff(command->get_description()));
        for (const CLI::Option *option : command->get_options()) {
            if (option != command->get_help_ptr())
                page += man_entry(*option);
        }
        if (const std::string footer = command->get_footer(); !footer.empty())
            page += fmt::format(".PP\n{}\n", roff(footer));
    }
    return page.append(kManTail);
}

std::string bash_completion(const CLI::App &app) {
    std::vector<std::string> names;
    std::string cases;
    for (const CLI::App *command : app.get_subcommands({})) {
        names.push_back(command->get_name());
        cases += bash_case(*command);
    }
    return fmt::format(kBashScript, fmt::join(names, " "), cases);
}

} // namespace bw::cli
