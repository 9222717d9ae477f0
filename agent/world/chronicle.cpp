#include "agent/world/chronicle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace hence::agent {
namespace {

// Puts the first word in the third person singular.
std::string conjugated(std::string_view text) {
    std::string verb(text.substr(0, text.find_first_of(" ,:")));
    const std::string_view rest = text.substr(verb.size());
    const auto is_one_of = [&](std::size_t from_end, std::string_view letters) {
        return verb.size() >= from_end && letters.contains(verb[verb.size() - from_end]);
    };
    if (verb == "have") {
        verb = "ha";
    } else if (verb.ends_with('y') && !is_one_of(2, "aeiou")) {
        verb.replace(verb.size() - 1, 1, "ie");
    } else if (is_one_of(1, "osxz") || verb.ends_with("ch") || verb.ends_with("sh")) {
        verb += 'e';
    }
    return fmt::format("{}s{}", verb, rest);
}

std::string roll_call(std::span<const std::string> names) {
    constexpr std::size_t most_named = 5, named_in_a_crowd = 3;
    if (names.size() > most_named)
        return fmt::format("{} and {} others", fmt::join(names.first(named_in_a_crowd), ", "),
                           names.size() - named_in_a_crowd);
    return fmt::format("{} and {}", fmt::join(names.first(names.size() - 1), ", "), names.back());
}

std::string sentence(std::span<const std::string> names, const std::string& words) {
    if (names.empty()) return "* " + words;
    return names.size() == 1 ? names[0] + " " + conjugated(words) : roll_call(names) + " " + words;
}

}  // namespace

void Chronicle::add(const Entry& entry) {
    constexpr std::size_t most_lines = 10'000;
    if (entry.time != time_ || lines_.size() >= most_lines) flush();
    time_ = entry.time;
    if (entry.who.empty()) {
        // What the world does stays between what came before it and after it.
        lines_with_text_.clear();
        if (entry.kind == Entry::Kind::event && !lines_.empty() && lines_.back().names.empty()) {
            lines_.back().text += "; " + entry.text;
        } else {
            lines_.push_back({{}, entry.text});
        }
        return;
    }
    // It joins the first line with the same words that comes after all of this character's own.
    std::vector<std::size_t>& alike = lines_with_text_[entry.text];
    std::size_t& free_from = free_from_[entry.who];
    if (alike.empty() || alike.back() < free_from) {
        alike.push_back(lines_.size());
        lines_.push_back({{}, entry.text});
    }
    const std::size_t line = *std::ranges::lower_bound(alike, free_from);
    lines_[line].names.push_back(entry.who);
    free_from = line + 1;
}

void Chronicle::flush() {
    if (lines_.empty()) return;
    std::string text, stamp = clock(time_);
    if (day_ && std::floor(time_ / *day_) != today_) {
        const double today = std::floor(time_ / *day_);
        text = fmt::format("{}Day {}\n", today_ ? "\n" : "", today + 1);
        today_ = today;
    }
    for (auto& [names, words] : lines_) {
        std::ranges::sort(names);
        text += fmt::format("{:>6}  {}\n", stamp, sentence(names, words));
    }
    lines_.clear();
    lines_with_text_.clear();
    free_from_.clear();
    print_(text);
}

std::string Chronicle::clock(double time) const {
    constexpr double minutes_in_a_day = 24 * 60, noise = 1e-3, thousand = 1000;
    if (!day_) return fmt::format("{}", std::round(time * thousand) / thousand);
    const auto minutes = static_cast<int>((time / *day_ - std::floor(time / *day_)) * minutes_in_a_day + noise);
    return fmt::format("{:02}:{:02}", minutes / 60, minutes % 60);
}

}  // namespace hence::agent
