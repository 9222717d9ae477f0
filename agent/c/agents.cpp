#include <fmt/core.h>

#include <cmath>

#include "agent/agent.hpp"
#include "agent/c/boundary.hpp"

using namespace hence::agent;
using namespace hence::c;

struct hence_theory : Lore {};
struct hence_crowd : Crowd {};
struct hence_agent : Agent {};

namespace {

Provenance provenance_of(const hence_provenance* given) {
    if (!given) return {};
    return {given->source ? given->source : "", std::isnan(given->time) ? std::nullopt : std::optional(given->time)};
}

Allowance allowance_of(double seconds, std::uint64_t work) {
    const Allowance all;
    return {seconds > 0 ? seconds : all.seconds, work > 0 ? work : all.work};
}

bool lend(std::optional<Order> order, hence_order& out) {
    if (!order) return false;
    Loan& loan = Loan::renew();
    out = {static_cast<std::uint32_t>(order->id),
           static_cast<std::uint32_t>(order->goal),
           loan.text(std::move(order->actor)),
           loan.text(std::move(order->action)),
           loan.text(std::move(order->name)),
           loan.list(std::move(order->arguments)),
           loan.list(std::move(order->open)),
           loan.list(std::move(order->tried)),
           loan.list(std::move(order->learns)),
           loan.list(std::move(order->workers)),
           order->duration.value_or(0)};
    return true;
}

void lend(std::string text, const char** out) { required(out) = Loan::renew().text(std::move(text)); }

void give_goal(GoalId goal, std::uint32_t* out) {
    if (out) *out = static_cast<std::uint32_t>(goal);
}

}  // namespace

const char* hence_error(void) { return last_error.c_str(); }

hence_status hence_theory_from_files(const char* const* paths, size_t count, hence_theory** theory) {
    return guarded([&] {
        hence_theory*& out = required(theory);
        out = new hence_theory{Lore::from_files(texts_of(paths, count))};
    });
}

hence_status hence_theory_from_memory(const char* const* texts, size_t count, hence_theory** theory) {
    return guarded([&] {
        hence_theory*& out = required(theory);
        std::vector<Lore::File> files;
        for (std::string& text : texts_of(texts, count))
            files.push_back({fmt::format("text-{}", files.size() + 1), std::move(text)});
        out = new hence_theory{Lore::from_memory(std::move(files))};
    });
}

void hence_theory_free(hence_theory* theory) { delete theory; }

hence_status hence_crowd_new(const hence_theory* theory, const hence_setting* settings, size_t count,
                             hence_crowd** crowd) {
    return guarded([&] {
        hence_crowd*& out = required(crowd);
        Settings chosen;
        for (const auto& [name, value] : items_of(settings, count)) chosen.set(text_of(name), value);
        out = new hence_crowd{Crowd(required(theory), chosen)};
    });
}

void hence_crowd_free(hence_crowd* crowd) { delete crowd; }

hence_status hence_crowd_supply(hence_crowd* crowd, const char* fluent, hence_supplier supplier, void* context) {
    return guarded([&] {
        required(supplier);
        required(crowd).supply(text_of(fluent), [=](std::string_view agent, std::span<const std::string> arguments) {
            std::vector<const char*> items;
            for (const std::string& argument : arguments) items.push_back(argument.c_str());
            return supplier(context, std::string(agent).c_str(), items.data(), items.size());
        });
    });
}

hence_status hence_crowd_set_time(hence_crowd* crowd, double time) {
    return guarded([&] { required(crowd).set_time(time); });
}

hence_status hence_crowd_think(hence_crowd* crowd, double seconds, uint64_t work) {
    return guarded([&] { return required(crowd).think(allowance_of(seconds, work)); });
}

hence_status hence_crowd_counts(const hence_crowd* crowd, hence_counts* counts) {
    return guarded([&] {
        const auto& [searches, reuses, rechecks, replans, work] = required(crowd).counts();
        required(counts) = {searches, reuses, rechecks, replans, work};
    });
}

hence_status hence_agent_new(hence_crowd* crowd, const char* name, hence_agent** agent) {
    return guarded([&] {
        hence_agent*& out = required(agent);
        out = new hence_agent{Agent(required(crowd), name ? name : "")};
    });
}

hence_status hence_agent_restore(hence_crowd* crowd, const char* saved, hence_agent** agent) {
    return guarded([&] {
        hence_agent*& out = required(agent);
        out = new hence_agent{Agent::restore(required(crowd), text_of(saved))};
    });
}

void hence_agent_free(hence_agent* agent) { delete agent; }

hence_status hence_agent_name(const hence_agent* agent, const char** name) {
    return guarded([&] { lend(required(agent).name(), name); });
}

hence_status hence_agent_state(const hence_agent* agent, hence_state* state) {
    return guarded([&] { required(state) = static_cast<hence_state>(required(agent).status()); });
}

hence_status hence_agent_observe(hence_agent* agent, const char* facts, const hence_provenance* provenance) {
    return guarded([&] { required(agent).observe(text_of(facts), provenance_of(provenance)); });
}

hence_status hence_agent_forget(hence_agent* agent, const char* subject) {
    return guarded([&] { required(agent).forget(text_of(subject)); });
}

hence_status hence_agent_vanish(hence_agent* agent, const char* object) {
    return guarded([&] { required(agent).vanish(text_of(object)); });
}

hence_status hence_agent_belief(hence_agent* agent, const char* subject, const char** value,
                                hence_provenance* provenance) {
    return guarded([&] {
        const char*& out = required(value);
        const std::optional<Belief> belief = required(agent).belief(text_of(subject));
        if (!belief) return false;
        Loan& loan = Loan::renew();
        out = loan.text(belief->value);
        const auto& [source, time] = belief->provenance;
        if (provenance) *provenance = {source.empty() ? nullptr : loan.text(source), time.value_or(NAN)};
        return true;
    });
}

hence_status hence_agent_ask(hence_agent* agent, const char* question, hence_finding* finding) {
    return guarded([&] {
        const Finding found = required(agent).ask(text_of(question));
        std::vector<std::string> values;
        for (const std::vector<std::string>& answer : found.answers) values.append_range(answer);
        Loan& loan = Loan::renew();
        required(finding) = {static_cast<hence_verdict>(found.verdict), loan.list(found.variables),
                             loan.list(std::move(values))};
    });
}

hence_status hence_agent_want(hence_agent* agent, const char* formula, double priority, int standing, uint32_t* goal) {
    return guarded([&] { give_goal(required(agent).want(formula ? formula : "", {priority, standing != 0}), goal); });
}

hence_status hence_agent_request(hence_agent* agent, const char* asker, const char* action, double priority,
                                 uint32_t* goal) {
    return guarded([&] { give_goal(required(agent).request(text_of(asker), text_of(action), priority), goal); });
}

hence_status hence_agent_set_priority(hence_agent* agent, uint32_t goal, double priority) {
    return guarded([&] { required(agent).set_priority(GoalId{goal}, priority); });
}

hence_status hence_agent_drop(hence_agent* agent, uint32_t goal) {
    return guarded([&] { required(agent).drop(GoalId{goal}); });
}

hence_status hence_agent_think(hence_agent* agent, double seconds, uint64_t work) {
    return guarded([&] { return required(agent).think(allowance_of(seconds, work)); });
}

hence_status hence_agent_cancel(hence_agent* agent) {
    return guarded([&] { required(agent).cancel(); });
}

hence_status hence_agent_next(hence_agent* agent, hence_order* order) {
    return guarded([&] {
        hence_order& out = required(order);
        return lend(required(agent).next(), out);
    });
}

hence_status hence_agent_due(const hence_agent* agent, double* time) {
    return guarded([&] {
        const std::optional<double> due = required(agent).due();
        if (due) required(time) = *due;
        return due.has_value();
    });
}

hence_status hence_agent_under_way(const hence_agent* agent, size_t index, hence_order* order) {
    return guarded([&] {
        std::vector<Order> orders = required(agent).under_way();
        return index < orders.size() && lend(std::move(orders[index]), required(order));
    });
}

hence_status hence_agent_bind(hence_agent* agent, uint32_t order, const char* const* values, size_t count,
                              hence_order* bound) {
    return guarded([&] {
        hence_order& out = required(bound);
        lend(required(agent).bind(OrderId{order}, texts_of(values, count)), out);
    });
}

hence_status hence_agent_succeed(hence_agent* agent, uint32_t order, const char* const* learned, size_t count,
                                 const hence_provenance* provenance) {
    return guarded(
        [&] { required(agent).succeed(OrderId{order}, texts_of(learned, count), provenance_of(provenance)); });
}

hence_status hence_agent_fail(hence_agent* agent, uint32_t order) {
    return guarded([&] { required(agent).fail(OrderId{order}); });
}

hence_status hence_agent_abort(hence_agent* agent, uint32_t order) {
    return guarded([&] { required(agent).abort(OrderId{order}); });
}

hence_status hence_agent_enlist(hence_agent* agent, const char* worker, const char* resource) {
    return guarded([&] { required(agent).enlist(text_of(worker), text_of(resource)); });
}

hence_status hence_agent_dismiss(hence_agent* agent, const char* worker) {
    return guarded([&] { required(agent).dismiss(text_of(worker)); });
}

hence_status hence_agent_notice(hence_agent* agent, hence_notice* notice) {
    return guarded([&] {
        hence_notice& out = required(notice);
        std::optional<Notice> next = required(agent).notice();
        if (!next) return false;
        Loan& loan = Loan::renew();
        out = {loan.text(std::string(name_of(next->kind))), static_cast<std::uint32_t>(next->goal),
               static_cast<std::uint32_t>(next->order), loan.text(std::move(next->subject)),
               loan.text(std::move(next->reason))};
        return true;
    });
}

hence_status hence_agent_intention(const hence_agent* agent, hence_intention* intention) {
    return guarded([&] {
        const std::optional<Intention> held = required(agent).intention();
        if (!held) return false;
        Loan& loan = Loan::renew();
        required(intention) = {static_cast<std::uint32_t>(held->goal), loan.list(held->steps), loan.list(held->watched),
                               loan.list(held->trusted), loan.list(held->hopes)};
        return true;
    });
}

hence_status hence_agent_proof(hence_agent* agent, const char** text) {
    return guarded([&] { lend(required(agent).proof(), text); });
}

hence_status hence_agent_why_not(hence_agent* agent, uint32_t goal, const char** text) {
    return guarded([&] { lend(required(agent).why_not(GoalId{goal}), text); });
}

hence_status hence_agent_dump(hence_agent* agent, const char** text) {
    return guarded([&] { lend(required(agent).dump(), text); });
}

hence_status hence_agent_save(hence_agent* agent, const char** text) {
    return guarded([&] { lend(required(agent).save(), text); });
}
