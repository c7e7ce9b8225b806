#include "base/options.hpp"

#include "base/fail.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

namespace bw {
namespace {

// Splits at each `separator` that no backslash protects, and drops those backslashes.
std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts(1);
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == separator)
            parts.emplace_back();
        else
            parts.back() += text[i] == '\\' && i + 1 < text.size() ? text[++i] : text[i];
    }
    return parts;
}

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
    Number value{};
    const char *end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
    return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

std::optional<bool> parse_boolean(std::string_view text) {
    if (text == "1" || text == "true")
        return true;
    if (text == "0" || text == "false")
        return false;
    return std::nullopt;
}

// The first convergent of the continued fraction that equals `real`, or else the last that fits.
// So 29.97 is 2997/100, and the float of 60000/1001 is that fraction again.
bw_rational simplest_fraction(double real) {
    constexpr double kLargestDenominator = 1e6;
    double num = 1, den = 0, earlier_num = 0, earlier_den = 1;
    for (double rest = real; den == 0 || num / den != real;) {
        const double term = std::floor(rest);
        const double next_num = term * num + earlier_num, next_den = term * den + earlier_den;
        if (next_num > INT32_MAX || next_den > kLargestDenominator)
            break;
        earlier_num = std::exchange(num, next_num);
        earlier_den = std::exchange(den, next_den);
        if (rest == term)
            break;
        rest = 1 / (rest - term);
    }
    return {static_cast<int32_t>(num), static_cast<int32_t>(den)};
}

std::optional<bw_rational> parse_rate(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, bw_rational>, 4> kFfmpegNames{
        {{"ntsc", {30000, 1001}},
         {"pal", {25, 1}},
         {"film", {24, 1}},
         {"ntsc-film", {24000, 1001}}}};
    for (const auto &[name, rate] : kFfmpegNames)
        if (text == name)
            return rate;
    bw_rational rate{0, 0};
    if (const std::size_t slash = text.find('/'); slash != std::string_view::npos)
        rate = {parse_number<int>(text.substr(0, slash)).value_or(0),
                parse_number<int>(text.substr(slash + 1)).value_or(0)};
    else if (const double real = parse_number<double>(text).value_or(0); real > 0)
        rate = simplest_fraction(real);
    if (rate.num < 1 || rate.den < 1)
        return std::nullopt;
    const int common = std::gcd(rate.num, rate.den);
    return bw_rational{rate.num / common, rate.den / common};
}

std::span<const char *const> choices_of(const bw_option &option) {
    return {option.choices, option.choice_count};
}

std::size_t find_choice(const bw_option &option, std::string_view value) {
    const auto choices = choices_of(option);
    return std::ranges::find(choices, value) - choices.begin();
}

// Nothing if `value` is allowed, or else what is.
std::optional<std::string> objection(const bw_option &option, std::string_view value) {
    const auto in_range = [&](auto number) {
        return number && *number >= option.min && *number <= option.max;
    };
    const auto is_choice = [&](std::string_view name) {
        return find_choice(option, name) < option.choice_count;
    };
    switch (option.type) {
    case BW_OPTION_INTEGER:
        if (in_range(parse_number<int>(value)))
            return std::nullopt;
        return fmt::format("must be {}{} to {}", parse_number<int>(value) ? "" : "an integer, ",
                           option.min, option.max);
    case BW_OPTION_REAL:
        if (in_range(parse_number<double>(value)) || is_choice(value))
            return std::nullopt;
        return fmt::format("must be {}{}a number, {} to {}", fmt::join(choices_of(option), ", "),
                           option.choice_count > 0 ? " or " : "", option.min, option.max);
    case BW_OPTION_RATE:
        if (const auto rate = parse_rate(value);
            rate && in_range(std::optional(static_cast<double>(rate->num) / rate->den)))
            return std::nullopt;
        return fmt::format("must be a rate such as 60, 29.97 or 60000/1001, from {} to {}",
                           option.min, option.max);
    case BW_OPTION_BOOLEAN:
        if (parse_boolean(value).has_value())
            return std::nullopt;
        return "must be 0, 1, false or true";
    case BW_OPTION_CHOICE:
        if (is_choice(value))
            return std::nullopt;
        return fmt::format("must be one of {}", fmt::join(choices_of(option), ", "));
    case BW_OPTION_FLAGS:
        if (std::ranges::all_of(split(value, '+'), is_choice))
            return std::nullopt;
        return fmt::format("must be any of {}, joined by +", fmt::join(choices_of(option), ", "));
    case BW_OPTION_PATH:
        if (value.empty())
            return "must name a file";
    }
    return std::nullopt;
}

// Such as "only radius, levels and softness".
std::string only(std::span<const std::string_view> names) {
    if (names.empty())
        return "no option";
    return fmt::format("only {}{}{}", fmt::join(names.first(names.size() - 1), ", "),
                       names.size() > 1 ? " and " : "", names.back());
}

} // namespace

OptionTable::OptionTable(const std::vector<Option> &options) {
    const auto column = [&](const std::vector<Choice> &choices, const char *Choice::*member) {
        std::vector<const char *> &strings = strings_.emplace_back();
        for (const Choice &choice : choices)
            strings.push_back(choice.*member);
        return strings.data();
    };
    for (const Option &option : options) {
        bw_option row = option.alias_of
                            ? find(option.alias_of)
                            : bw_option{.size = sizeof(bw_option),
                                        .type = option.type,
                                        .min = option.min,
                                        .max = option.max,
                                        .choice_count = option.choices.size(),
                                        .choices = column(option.choices, &Choice::name),
                                        .choice_help = column(option.choices, &Choice::help),
                                        .adjustable = option.is_adjustable};
        row.name = option.name;
        row.help = option.help;
        row.default_value = option.default_value;
        row.alias_of = option.alias_of;
        published_.push_back(row);
    }
}

const bw_option &OptionTable::find(std::string_view name) const {
    for (const bw_option &option : published_)
        if (option.name == name)
            return option;
    std::vector<std::string_view> names(published_.size());
    std::ranges::transform(published_, names.begin(), &bw_option::name);
    fail(BW_ERROR_OPTION, "no option is named '{}'; there are {}", name, fmt::join(names, ", "));
}

OptionValues::OptionValues(const OptionTable &table, std::string_view text) : table_(&table) {
    for (const std::string_view pair : split(text, ':')) {
        if (pair.empty())
            continue;
        const std::size_t equals = pair.find('=');
        if (equals == std::string_view::npos)
            fail(BW_ERROR_OPTION, "'{}': an option is written name=value", pair);
        set(pair.substr(0, equals), pair.substr(equals + 1));
    }
}

void OptionValues::set(std::string_view name, std::string_view value) {
    const bw_option &option = table_->find(name);
    if (const auto allowed = objection(option, value))
        fail(BW_ERROR_OPTION, "{}={}: {}", name, value, *allowed);
    const char *own_name = option.alias_of ? option.alias_of : option.name;
    if (has(own_name) && spelt_[own_name] != name && given_[own_name] != value)
        fail(BW_ERROR_OPTION, "{}={} conflicts with {}={}: they are one option", name, value,
             spelt_[own_name], given_[own_name]);
    given_[own_name] = value;
    spelt_[own_name] = name;
}

OptionValues OptionValues::adjusted(std::string_view text) const {
    std::vector<std::string_view> names;
    for (const bw_option &option : table_->options())
        if (option.adjustable && !option.alias_of)
            names.emplace_back(option.name);
    OptionValues changed = *this;
    for (const auto &[name, value] : OptionValues(*table_, text).given_) {
        if (std::ranges::count(names, name) == 0)
            fail(BW_ERROR_OPTION, "{}: {} can change while running", name, only(names));
        changed.given_[name] = value;
    }
    return changed;
}

void OptionValues::suggest(std::string_view name, std::string_view value) {
    if (!has(name))
        set(name, value);
}

std::string_view OptionValues::text(std::string_view name) const {
    if (const auto given = given_.find(name); given != given_.end())
        return given->second;
    const char *fallback = table_->find(name).default_value;
    return fallback ? fallback : "";
}

double OptionValues::real(std::string_view name) const {
    return parse_number<double>(text(name)).value_or(0);
}

int OptionValues::integer(std::string_view name) const {
    return parse_number<int>(text(name)).value_or(0);
}

bool OptionValues::boolean(std::string_view name) const {
    return parse_boolean(text(name)).value_or(false);
}

bw_rational OptionValues::rate(std::string_view name) const {
    return parse_rate(text(name)).value_or(bw_rational{0, 1});
}

int OptionValues::choice_index(std::string_view name) const {
    return static_cast<int>(find_choice(table_->find(name), text(name)));
}

bool OptionValues::flag(std::string_view name, std::string_view flag) const {
    return std::ranges::count(split(text(name), '+'), flag) > 0;
}

} // namespace bw
