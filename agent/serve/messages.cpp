#include "agent/serve/messages.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <istream>
#include <ostream>

namespace hence::agent::messages {
namespace {

constexpr std::size_t longest_line = std::size_t{16} << 20;
constexpr int deepest_nesting = 16;

// Keeps one byte past the limit, and skips the rest.
bool read_line(std::istream& in, std::string& line) {
    line.clear();
    for (int next = in.rdbuf()->sbumpc(); next != '\n'; next = in.rdbuf()->sbumpc()) {
        if (next == std::istream::traits_type::eof()) return !line.empty();
        if (line.size() <= longest_line) line += static_cast<char>(next);
    }
    return true;
}

// Copying and printing JSON recurse, so its depth is bounded before it is read.
void require_shallow(std::string_view line) {
    int depth = 0;
    bool quoted = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const char next = line[i];
        if (next == '\\') ++i;
        if (next == '"') quoted = !quoted;
        if (quoted) continue;
        if (next == ']' || next == '}') --depth;
        if ((next == '[' || next == '{') && ++depth > deepest_nesting)
            throw InputError({}, fmt::format("the line nests deeper than {}", deepest_nesting));
    }
}

}  // namespace

std::optional<Json> receive(std::istream& in) {
    for (std::string line; read_line(in, line);) {
        if (line.size() > longest_line)
            throw InputError({}, fmt::format("the line is longer than {} MB", longest_line >> 20));
        if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
        require_shallow(line);
        try {
            // The parser would take a NUL for the end of the line.
            std::ranges::replace(line, '\0', '\1');
            return Json::parse(line);
        } catch (const Json::parse_error& error) {
            throw InputError({}, fmt::format("the line is not JSON, from byte {}", error.byte));
        } catch (const Json::out_of_range&) {
            throw InputError({}, "the line has a number that is too large");
        }
    }
    return std::nullopt;
}

void send(std::ostream& out, const Json& message) {
    out << message.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n' << std::flush;
}

const Json& Request::field(const char* name, bool (Json::*fits)() const, std::string_view expected) const {
    if (!has(name) || !(fields_[name].*fits)()) throw InputError({}, fmt::format("\"{}\" must be {}", name, expected));
    return fields_[name];
}

std::uint32_t Request::id(const char* name) const {
    const double given = number(name);
    if (given < 0 || given > UINT32_MAX || given != std::floor(given))
        throw InputError({}, fmt::format("\"{}\" cannot be {}", name, given));
    return static_cast<std::uint32_t>(given);
}

std::vector<std::string> Request::values() const {
    std::vector<std::string> texts;
    if (!has("values")) return texts;
    for (const Json& value : field("values", &Json::is_array, "a list")) {
        if (value.is_null() || value.is_structured())
            throw InputError({}, "a value must be a string, a number, true or false");
        // TAL has no exponents.
        texts.push_back(value.is_string()         ? value.get<std::string>()
                        : value.is_number_float() ? fmt::format("{:f}", value.get<double>())
                                                  : value.dump());
    }
    return texts;
}

Provenance Request::provenance() const {
    return {has("source") ? text("source") : "", has("time") ? std::optional(number("time")) : std::nullopt};
}

Allowance Request::allowance() const {
    constexpr double most_work = 1e18;
    Allowance allowance;
    if (has("seconds")) allowance.seconds = number("seconds");
    if (has("work")) allowance.work = static_cast<std::uint64_t>(std::clamp(number("work"), 0.0, most_work));
    return allowance;
}

Settings Request::settings(Settings defaults) const {
    if (!has("settings")) return defaults;
    for (const auto& item : field("settings", &Json::is_object, "an object").items()) {
        const Json& value = item.value();
        if (!value.is_number() && !value.is_boolean())
            throw InputError({}, fmt::format("\"{}\" must be a number, true or false", item.key()));
        defaults.set(item.key(), value.is_number() ? value.get<double>() : value.get<bool>());
    }
    return defaults;
}

Json as_json(const Order& order) {
    Json fields;
    fields["order"] = order.id;
    fields["goal"] = order.goal;
    fields["actor"] = order.actor;
    fields["action"] = order.action;
    fields["name"] = order.name;
    fields["arguments"] = order.arguments;
    fields["open"] = order.open;
    fields["tried"] = order.tried;
    fields["learns"] = order.learns;
    fields["workers"] = order.workers;
    fields["duration"] = as_json(order.duration);
    return fields;
}

Json as_json(const Notice& notice) {
    return {{"kind", name_of(notice.kind)},
            {"goal", notice.goal},
            {"order", notice.order},
            {"subject", notice.subject},
            {"reason", notice.reason}};
}

Json as_json(const Belief& belief) {
    return {{"value", belief.value}, {"source", belief.provenance.source}, {"time", as_json(belief.provenance.time)}};
}

Json as_json(const Finding& finding) {
    constexpr std::array verdicts{"yes", "no", "unknown"};
    return {{"verdict", verdicts.at(static_cast<std::size_t>(finding.verdict))},
            {"variables", finding.variables},
            {"answers", finding.answers}};
}

Json as_json(const Intention& intention) {
    return {{"goal", intention.goal},
            {"steps", intention.steps},
            {"watched", intention.watched},
            {"trusted", intention.trusted},
            {"hopes", intention.hopes}};
}

Json as_json(const Counts& counts) {
    return {{"searches", counts.searches},
            {"reuses", counts.reuses},
            {"rechecks", counts.rechecks},
            {"replans", counts.replans},
            {"work", counts.work}};
}

}  // namespace hence::agent::messages
