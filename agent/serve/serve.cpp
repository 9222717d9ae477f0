#include "agent/serve/serve.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <map>
#include <ostream>

#include "agent/serve/messages.hpp"

namespace hence::agent::messages {
namespace {

struct Server {
    std::istream& in;
    std::ostream& out;
    const Settings& defaults;
    std::optional<Lore> lore;
    std::optional<Crowd> crowd = {};
    std::map<std::string, Agent> agents = {};  // by folded name

    // Any answer but a number or a truth value means that the game does not know.
    double call_back(const std::string& fluent, std::string_view asker, std::span<const std::string> arguments) {
        send(out, {{"call", fluent}, {"agent", asker}, {"arguments", std::vector(arguments.begin(), arguments.end())}});
        try {
            const Json value = receive(in).value_or(Json());
            if (value.is_boolean()) return value.get<bool>() ? 1 : 0;
            return value.is_number() ? value.get<double>() : NAN;
        } catch (const InputError&) {
            return NAN;
        }
    }
};

// One request being carried out. Every field is read before anything is changed.
class Call : public Request {
public:
    Call(Server& server, const Json& fields) : Request(fields), server_(server) {}

    Crowd& crowd() const {
        if (!server_.crowd) throw InputError({}, "no theory is loaded");
        return *server_.crowd;
    }

    Agent& agent() const {
        const auto found = server_.agents.find(fold_case(text("agent")));
        if (found == server_.agents.end())
            throw InputError({}, fmt::format("there is no agent called {}", text("agent")));
        return found->second;
    }

    void load() const {
        const auto read = [&] { return Lore::from_memory({{"text", text("text")}}); };
        const Lore lore = has("text") || !server_.lore ? read() : *server_.lore;
        server_.crowd = Crowd(lore, settings(server_.defaults));
        server_.lore = lore;
        server_.agents.clear();
    }

    void admit(Agent newcomer) {
        const std::string name = newcomer.name();
        if (!server_.agents.try_emplace(fold_case(name), std::move(newcomer)).second)
            throw InputError({}, fmt::format("there is already an agent called {}", name));
        result = name;
    }

    void remove() const { server_.agents.erase(fold_case(agent().name())); }

    void supply() const {
        crowd().supply(text("fluent"), [&server = server_, fluent = text("fluent")](auto asker, auto arguments) {
            return server.call_back(fluent, asker, arguments);
        });
    }

    void want() { result = agent().want(has("formula") ? text("formula") : "", {priority(), flag("standing")}); }

    void list_orders() {
        result = Json::array();
        for (const Order& one : agent().under_way()) result.push_back(as_json(one));
    }

    void list_notices() {
        result = Json::array();
        while (const std::optional<Notice> notice = agent().notice()) result.push_back(as_json(*notice));
    }

    Json result;

private:
    Server& server_;
};

struct Operation {
    std::string_view name;
    std::array<std::string_view, 5> fields;
    void (*perform)(Call&);
};

constexpr std::array status_names{"idle", "thinking", "acting", "stuck"};

constexpr auto operations = std::to_array<Operation>({
    {"load", {"text", "settings"}, [](Call& c) { c.load(); }},
    {"supply", {"fluent"}, [](Call& c) { c.supply(); }},
    {"time", {"time"}, [](Call& c) { c.crowd().set_time(c.number("time")); }},
    {"think",
     {"agent", "seconds", "work"},
     [](Call& c) { c.result = c.has("agent") ? c.agent().think(c.allowance()) : c.crowd().think(c.allowance()); }},
    {"counts", {}, [](Call& c) { c.result = as_json(c.crowd().counts()); }},

    {"spawn", {"agent"}, [](Call& c) { c.admit(Agent(c.crowd(), c.text("agent"))); }},
    {"restore", {"saved"}, [](Call& c) { c.admit(Agent::restore(c.crowd(), c.text("saved"))); }},
    {"remove", {"agent"}, [](Call& c) { c.remove(); }},
    {"status", {"agent"}, [](Call& c) { c.result = status_names.at(static_cast<std::size_t>(c.agent().status())); }},

    {"observe",
     {"agent", "facts", "source", "time"},
     [](Call& c) { c.agent().observe(c.text("facts"), c.provenance()); }},
    {"forget", {"agent", "subject"}, [](Call& c) { c.agent().forget(c.text("subject")); }},
    {"vanish", {"agent", "object"}, [](Call& c) { c.agent().vanish(c.text("object")); }},
    {"belief", {"agent", "subject"}, [](Call& c) { c.result = as_json(c.agent().belief(c.text("subject"))); }},
    {"ask", {"agent", "question"}, [](Call& c) { c.result = as_json(c.agent().ask(c.text("question"))); }},

    {"want", {"agent", "formula", "priority", "standing"}, [](Call& c) { c.want(); }},
    {"priority",
     {"agent", "goal", "priority"},
     [](Call& c) { c.agent().set_priority(c.goal(), c.number("priority")); }},
    {"drop", {"agent", "goal"}, [](Call& c) { c.agent().drop(c.goal()); }},
    {"request",
     {"agent", "asker", "action", "priority"},
     [](Call& c) { c.result = c.agent().request(c.text("asker"), c.text("action"), c.priority()); }},
    {"cancel", {"agent"}, [](Call& c) { c.agent().cancel(); }},

    {"next", {"agent"}, [](Call& c) { c.result = as_json(c.agent().next()); }},
    {"due", {"agent"}, [](Call& c) { c.result = as_json(c.agent().due()); }},
    {"under-way", {"agent"}, [](Call& c) { c.list_orders(); }},
    {"bind", {"agent", "order", "values"}, [](Call& c) { c.result = as_json(c.agent().bind(c.order(), c.values())); }},
    {"succeed",
     {"agent", "order", "values", "source", "time"},
     [](Call& c) { c.agent().succeed(c.order(), c.values(), c.provenance()); }},
    {"fail", {"agent", "order"}, [](Call& c) { c.agent().fail(c.order()); }},
    {"abort", {"agent", "order"}, [](Call& c) { c.agent().abort(c.order()); }},
    {"enlist",
     {"agent", "worker", "resource"},
     [](Call& c) { c.agent().enlist(c.text("worker"), c.text("resource")); }},
    {"dismiss", {"agent", "worker"}, [](Call& c) { c.agent().dismiss(c.text("worker")); }},

    {"notices", {"agent"}, [](Call& c) { c.list_notices(); }},
    {"intention", {"agent"}, [](Call& c) { c.result = as_json(c.agent().intention()); }},
    {"proof", {"agent"}, [](Call& c) { c.result = c.agent().proof(); }},
    {"why-not", {"agent", "goal"}, [](Call& c) { c.result = c.agent().why_not(c.goal()); }},
    {"dump", {"agent"}, [](Call& c) { c.result = c.agent().dump(); }},
    {"save", {"agent"}, [](Call& c) { c.result = c.agent().save(); }},
});

// A misspelt field is refused, since to ignore it would be to do something else than was asked.
const Operation& operation_of(const Json& fields) {
    const std::string name = Request(fields).text("op");
    const auto* found = std::ranges::find(operations, name, &Operation::name);
    if (found == operations.end()) {
        std::vector<std::string_view> names(operations.size());
        std::ranges::transform(operations, names.begin(), &Operation::name);
        throw InputError({}, fmt::format("there is no operation \"{}\"{}", name, suggestion(name, names)));
    }
    for (const auto& item : fields.items()) {
        const std::string& key = item.key();
        if (key == "op" || key == "id" || (!key.empty() && std::ranges::contains(found->fields, key))) continue;
        throw InputError({}, fmt::format("\"{}\" has no field \"{}\"{}", name, key,
                                         suggestion(key, {found->fields.begin(), found->fields.end()})));
    }
    return *found;
}

// Nothing at the end of the input.
std::optional<Json> answer_next(Server& server) {
    Json reply;
    try {
        const std::optional<Json> fields = receive(server.in);
        if (!fields) return std::nullopt;
        if (!fields->is_object()) throw InputError({}, "expected a JSON object");
        if (fields->contains("id")) reply["id"] = (*fields)["id"];
        Call call(server, *fields);
        operation_of(*fields).perform(call);
        reply["ok"] = true;
        if (!call.result.is_null()) reply["result"] = std::move(call.result);
    } catch (const std::runtime_error& error) {
        reply["ok"] = false;
        reply["error"] = error.what();
    }
    return reply;
}

}  // namespace
}  // namespace hence::agent::messages

void hence::agent::serve(std::istream& in, std::ostream& out, const std::optional<Lore>& lore,
                         const Settings& settings) {
    messages::Server server{in, out, settings, lore};
    if (lore) server.crowd.emplace(*lore, settings);
    while (out) {
        const std::optional<messages::Json> reply = messages::answer_next(server);
        if (!reply) return;
        messages::send(out, *reply);
    }
}
