// Option tables, and the parser that checks a string such as "range=16:block=8" against one.
#pragma once

#include <blockwarp/filter.h>

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bw {

struct Choice {
    const char *name;
    const char *help;
};

struct Option {
    const char *name;
    bw_option_type type;
    const char *default_value;
    const char *help;
    double min = 0, max = 0;
    std::vector<Choice> choices;
    const char *alias_of = nullptr;
    bool is_adjustable = false;
};

inline Option choice(const char *name, const char *default_value, const char *help,
                     std::vector<Choice> choices, bw_option_type type = BW_OPTION_CHOICE) {
    return {name, type, default_value, help, 0, 0, std::move(choices)};
}

// The option, marked as one that can change while its engine runs.
inline Option adjustable(Option option) {
    option.is_adjustable = true;
    return option;
}

class OptionTable {
public:
    // An alias takes its type and its values from the option that it names.
    explicit OptionTable(const std::vector<Option> &options);
    OptionTable(const OptionTable &) = delete;
    OptionTable &operator=(const OptionTable &) = delete;

    [[nodiscard]] std::span<const bw_option> options() const { return published_; }
    // Throws, listing the names that there are.
    [[nodiscard]] const bw_option &find(std::string_view name) const;

private:
    std::vector<std::vector<const char *>> strings_;
    std::vector<bw_option> published_;
};

// The values of one string. Each getter gives the table's default where the string gave nothing.
class OptionValues {
public:
    // Throws BW_ERROR_OPTION for an unknown name or a value that its option does not allow.
    OptionValues(const OptionTable &table, std::string_view text);

    // These values with the changes in `text`, which may name only adjustable options.
    [[nodiscard]] OptionValues adjusted(std::string_view text) const;

    [[nodiscard]] bool has(std::string_view name) const { return given_.contains(name); }
    // Sets an option unless it has been given.
    void suggest(std::string_view name, std::string_view value);

    [[nodiscard]] std::string_view text(std::string_view name) const;
    [[nodiscard]] double real(std::string_view name) const;
    // Also for a choice whose name is a number.
    [[nodiscard]] int integer(std::string_view name) const;
    [[nodiscard]] bool boolean(std::string_view name) const;
    // In lowest terms.
    [[nodiscard]] bw_rational rate(std::string_view name) const;
    // For an enum whose values follow the order of the choices.
    template <class Enum>
    [[nodiscard]] Enum choice(std::string_view name) const {
        return static_cast<Enum>(choice_index(name));
    }
    [[nodiscard]] bool flag(std::string_view name, std::string_view flag) const;

private:
    void set(std::string_view name, std::string_view value);
    [[nodiscard]] int choice_index(std::string_view name) const;

    const OptionTable *table_;
    std::map<std::string, std::string, std::less<>> given_;
    std::map<std::string, std::string, std::less<>> spelt_; // The name that each was given under.
};

} // namespace bw
