// Lines of JSON, and the API's values in them. Whatever is wrong with a line throws InputError.
#pragma once

#include <iosfwd>
#include <nlohmann/json.hpp>

#include "agent/agent.hpp"

namespace hence::agent::messages {

using Json = nlohmann::json;

// The next line that is not blank, or nothing at the end. A bad one is consumed.
std::optional<Json> receive(std::istream& in);
void send(std::ostream& out, const Json& message);

// The fields of one request. Each is checked as it is read, and one that is null counts as left out.
class Request {
public:
    explicit Request(const Json& fields) : fields_(fields) {}

    bool has(const char* name) const { return fields_.contains(name) && !fields_[name].is_null(); }
    std::string text(const char* name) const { return field(name, &Json::is_string, "a string"); }
    double number(const char* name) const { return field(name, &Json::is_number, "a number"); }
    bool flag(const char* name) const {
        return has(name) && field(name, &Json::is_boolean, "true or false").get<bool>();
    }

    GoalId goal() const { return GoalId{id("goal")}; }
    OrderId order() const { return OrderId{id("order")}; }
    double priority() const { return has("priority") ? number("priority") : Desire().priority; }
    // TAL text, for which a JSON number or truth value will also do.
    std::vector<std::string> values() const;
    Provenance provenance() const;
    Allowance allowance() const;
    Settings settings(Settings defaults) const;

private:
    const Json& field(const char* name, bool (Json::*fits)() const, std::string_view expected) const;
    std::uint32_t id(const char* name) const;

    const Json& fields_;
};

Json as_json(const Order& order);
Json as_json(const Notice& notice);
Json as_json(const Belief& belief);
Json as_json(const Finding& finding);
Json as_json(const Intention& intention);
Json as_json(const Counts& counts);
inline Json as_json(double number) { return number; }

template <class Value>
Json as_json(const std::optional<Value>& value) {
    return value ? as_json(*value) : Json();
}

}  // namespace hence::agent::messages
