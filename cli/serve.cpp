// hence serve: the agent API as JSON lines. docs/serve.md gives the protocol.
#include <fmt/core.h>

#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

#include "agent/agent.hpp"
#include "cli/command.hpp"
#include "cli/files.hpp"

namespace hence::cli {
namespace {

using agent::Agent;
using Json = nlohmann::ordered_json;

// The reply to a line is put together with no regard for its nesting, so that is bounded first.
Json parse_line(const std::string& line) {
    static constexpr int deepest = 16;
    return Json::parse(line, [](int depth, Json::parse_event_t, Json&) {
        if (depth > deepest) throw InputError({}, fmt::format("the line nests deeper than {}", deepest));
        return true;
    });
}

void send(const Json& message) {
    print_out(message.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
    std::fflush(stdout);
}

// The fields of one request. Each is checked as it is read, and all are read before anything is done.
class Request {
public:
    explicit Request(const Json& fields) : fields_(fields) {}

    template <class Value>
    std::optional<Value> maybe(const char* name) const {
        const auto field = fields_.find(name);
        if (field == fields_.end() || field->is_null()) return std::nullopt;
        try {
            return field->template get<Value>();
        } catch (const Json::type_error&) {
            throw InputError({}, fmt::format("\"{}\" cannot be {}", name,
                                             field->dump(-1, ' ', false, Json::error_handler_t::replace)));
        }
    }

    template <class Value>
    Value get(const char* name) const {
        std::optional<Value> value = maybe<Value>(name);
        if (!value) throw InputError({}, fmt::format("expected the field \"{}\"", name));
        return std::move(*value);
    }

    std::string text(const char* name) const { return get<std::string>(name); }

    template <class Id>
    Id id(const char* name) const {
        const auto number = get<double>(name);
        if (number < 0 || number > UINT32_MAX || number != std::floor(number))
            throw InputError({}, fmt::format("\"{}\" cannot be {}", name, number));
        return static_cast<Id>(static_cast<std::uint32_t>(number));
    }
    agent::GoalId goal() const { return id<agent::GoalId>("goal"); }
    agent::OrderId order() const { return id<agent::OrderId>("order"); }

    // TAL text, for which a JSON number or truth value will also do.
    std::vector<std::string> values() const {
        std::vector<std::string> texts;
        for (const Json& value : maybe<std::vector<Json>>("values").value_or(std::vector<Json>()))
            texts.push_back(value.is_string() ? value.get<std::string>() : value.dump());
        return texts;
    }

    agent::Provenance provenance() const { return {maybe<std::string>("source").value_or(""), maybe<double>("time")}; }

    agent::Allowance allowance() const {
        constexpr double most_work = 1e18;
        agent::Allowance allowance;
        allowance.seconds = maybe<double>("seconds").value_or(allowance.seconds);
        if (const auto work = maybe<double>("work"))
            allowance.work = static_cast<std::uint64_t>(std::clamp(*work, 0.0, most_work));
        return allowance;
    }

private:
    const Json& fields_;
};

Json as_json(const agent::Order& order) {
    return {{"order", order.id},
            {"goal", order.goal},
            {"actor", order.actor},
            {"action", order.action},
            {"name", order.name},
            {"arguments", order.arguments},
            {"open", order.open},
            {"tried", order.tried},
            {"learns", order.learns},
            {"workers", order.workers},
            {"duration", order.duration ? Json(*order.duration) : Json()}};
}

Json as_json(const agent::Notice& notice) {
    return {{"kind", name_of(notice.kind)},
            {"goal", notice.goal},
            {"order", notice.order},
            {"subject", notice.subject},
            {"reason", notice.reason}};
}

Json as_json(const agent::Belief& belief) {
    return {
        {"value", belief.value}, {"source", belief.provenance.source}, {"time", belief.provenance.time.value_or(0)}};
}

Json as_json(const agent::Finding& finding) {
    constexpr std::array verdicts{"yes", "no", "unknown"};
    return {{"verdict", verdicts.at(index(finding.verdict))},
            {"variables", finding.variables},
            {"answers", finding.answers}};
}

Json as_json(const agent::Intention& intention) {
    return {{"goal", intention.goal},
            {"steps", intention.steps},
            {"watched", intention.watched},
            {"trusted", intention.trusted},
            {"hopes", intention.hopes}};
}

template <class Value>
Json as_json(const std::optional<Value>& value) {
    return value ? as_json(*value) : Json();
}

// Each of these says whether the operation is one of its own.
bool serve_knowing(std::string_view op, Agent& agent, const Request& request, Json& result) {
    if (op == "observe") {
        agent.observe(request.text("facts"), request.provenance());
    } else if (op == "forget") {
        agent.forget(request.text("subject"));
    } else if (op == "vanish") {
        agent.vanish(request.text("object"));
    } else if (op == "belief") {
        result = as_json(agent.belief(request.text("subject")));
    } else if (op == "ask") {
        result = as_json(agent.ask(request.text("question")));
    } else {
        return false;
    }
    return true;
}

bool serve_acting(std::string_view op, Agent& agent, const Request& request, Json& result) {
    if (op == "next") {
        result = as_json(agent.next());
    } else if (op == "due") {
        if (const std::optional<double> due = agent.due()) result = *due;
    } else if (op == "under-way") {
        result = Json::array();
        for (const agent::Order& order : agent.under_way()) result.push_back(as_json(order));
    } else if (op == "bind") {
        result = as_json(agent.bind(request.order(), request.values()));
    } else if (op == "succeed") {
        agent.succeed(request.order(), request.values(), request.provenance());
    } else if (op == "fail") {
        agent.fail(request.order());
    } else if (op == "abort") {
        agent.abort(request.order());
    } else if (op == "enlist") {
        agent.enlist(request.text("worker"), request.text("resource"));
    } else if (op == "dismiss") {
        agent.dismiss(request.text("worker"));
    } else {
        return false;
    }
    return true;
}

bool serve_explaining(std::string_view op, Agent& agent, const Request& request, Json& result) {
    if (op == "status") {
        result = std::array{"idle", "thinking", "acting", "stuck"}.at(index(agent.status()));
    } else if (op == "notices") {
        result = Json::array();
        while (const std::optional<agent::Notice> notice = agent.notice()) result.push_back(as_json(*notice));
    } else if (op == "intention") {
        result = as_json(agent.intention());
    } else if (op == "why-not") {
        result = agent.why_not(request.goal());
    } else if (op == "proof" || op == "dump" || op == "save") {
        result = op == "proof" ? agent.proof() : op == "dump" ? agent.dump() : agent.save();
    } else {
        return false;
    }
    return true;
}

class Server {
public:
    explicit Server(const std::vector<std::string>& files) {
        if (!files.empty()) crowd_.emplace(lore_.emplace(load_and_warn(files, {})));
    }

    Json answer(const std::string& line) {
        Json reply = Json::object();
        try {
            const Json fields = parse_line(line);
            if (!fields.is_object()) throw InputError({}, "expected a JSON object");
            if (fields.contains("id")) reply["id"] = fields["id"];
            Json result = perform(Request(fields));
            reply["ok"] = true;
            if (!result.is_null()) reply["result"] = std::move(result);
        } catch (const std::exception& error) {
            reply["ok"] = false;
            reply["error"] = error.what();
        }
        return reply;
    }

private:
    Json perform(const Request& request) {
        const std::string op = request.text("op");
        Json result;
        if (op == "load") return load(request);
        if (!crowd_) throw InputError({}, "no theory is loaded");
        if (serve_crowd(op, request, result)) return result;
        const auto found = agents_.find(fold_case(request.text("agent")));
        if (found == agents_.end())
            throw InputError({}, fmt::format("there is no agent called {}", request.text("agent")));
        Agent& agent = found->second;
        if (op == "remove") {
            agents_.erase(found);
        } else if (!serve_knowing(op, agent, request, result) && !serve_wanting(op, agent, request, result) &&
                   !serve_acting(op, agent, request, result) && !serve_explaining(op, agent, request, result)) {
            throw InputError({}, fmt::format("there is no operation \"{}\"", op));
        }
        return result;
    }

    // Starts afresh, with a new theory or new settings.
    Json load(const Request& request) {
        agent::Settings settings;
        for (const auto& [name, value] :
             request.maybe<std::map<std::string, Json>>("settings").value_or(std::map<std::string, Json>())) {
            const bool is_set = (value.is_number() || value.is_boolean()) &&
                                settings.set(name, value.is_number() ? value.get<double>() : value.get<bool>());
            if (!is_set) throw InputError({}, fmt::format("\"{}\" is not a setting with a number for its value", name));
        }
        std::optional<agent::Lore> lore = lore_;
        if (const auto text = request.maybe<std::string>("text")) lore = agent::Lore::from_memory({{"text", *text}});
        if (const auto files = request.maybe<std::vector<std::string>>("files")) lore = agent::Lore::from_files(*files);
        if (!lore) throw InputError({}, "expected the field \"text\" or \"files\"");
        crowd_ = agent::Crowd(*lore, settings);
        lore_ = std::move(lore);
        agents_.clear();
        return {};
    }

    bool serve_crowd(std::string_view op, const Request& request, Json& result) {
        if (op == "spawn" || op == "restore") {
            Agent agent =
                op == "spawn" ? Agent(*crowd_, request.text("agent")) : Agent::restore(*crowd_, request.text("saved"));
            result = agent.name();
            if (!agents_.try_emplace(fold_case(agent.name()), std::move(agent)).second)
                throw InputError({}, fmt::format("there is already an agent called {}", result.get<std::string>()));
        } else if (op == "time") {
            crowd_->set_time(request.get<double>("time"));
        } else if (op == "think" && !request.maybe<std::string>("agent")) {
            result = crowd_->think(request.allowance());
        } else if (op == "supply") {
            crowd_->supply(request.text("fluent"),
                           [fluent = request.text("fluent")](std::string_view asker, auto arguments) {
                               return call_back(fluent, asker, arguments);
                           });
        } else if (op == "counts") {
            const agent::Counts& counts = crowd_->counts();
            result = {{"searches", counts.searches},
                      {"reuses", counts.reuses},
                      {"rechecks", counts.rechecks},
                      {"replans", counts.replans},
                      {"work", counts.work}};
        } else {
            return false;
        }
        return true;
    }

    bool serve_wanting(std::string_view op, Agent& agent, const Request& request, Json& result) {
        const double priority = request.maybe<double>("priority").value_or(1);
        if (op == "want") {
            result = agent.want(crowd_->wish(request.maybe<std::string>("formula").value_or("")),
                                {priority, request.maybe<bool>("standing").value_or(false)});
        } else if (op == "priority") {
            agent.set_priority(request.goal(), request.get<double>("priority"));
        } else if (op == "drop") {
            agent.drop(request.goal());
        } else if (op == "request") {
            result = agent.request(request.text("asker"), request.text("action"), priority);
        } else if (op == "think") {
            result = agent.think(request.allowance());
        } else if (op == "cancel") {
            agent.cancel();
        } else {
            return false;
        }
        return true;
    }

    // Any answer but a number or a truth value means that the game does not know.
    static double call_back(const std::string& fluent, std::string_view asker, std::span<const std::string> arguments) {
        send({{"call", fluent}, {"agent", asker}, {"arguments", std::vector(arguments.begin(), arguments.end())}});
        std::string line;
        std::getline(std::cin, line);
        const Json value = line.find_first_of("[{") == std::string::npos ? Json::parse(line, nullptr, false) : Json();
        return value.is_number() ? value.get<double>() : value.is_boolean() ? (value.get<bool>() ? 1 : 0) : NAN;
    }

    std::optional<agent::Lore> lore_;
    std::optional<agent::Crowd> crowd_;
    std::map<std::string, Agent> agents_;
};

}  // namespace

Command serve_command() {
    const auto files = std::make_shared<std::vector<std::string>>();
    return {"serve",
            "Run agents for another program, by JSON lines on standard input and output",
            {{"FILE", files.get(), "The theory, unless a request is to load it"}},
            [files] {
                Server server(*files);
                for (std::string line; std::getline(std::cin, line);) {
                    if (line.find_first_not_of(" \t\r") != std::string::npos) send(server.answer(line));
                }
                return Exit::proved;
            }};
}

}  // namespace hence::cli
