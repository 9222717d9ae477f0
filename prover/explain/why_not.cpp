// The chain follows conditions that are blocked even if nothing is ever undone. Where there is none, it asks the
// planner which conditions cannot be had together, takes the steps for some of them, and goes on from there.
#include "prover/explain/why_not.hpp"

#include <fmt/core.h>

#include "logic/print.hpp"
#include "prover/explain/circumstances.hpp"
#include "prover/explain/prospects.hpp"
#include "prover/explain/trial.hpp"

namespace hence::explain {
namespace {

constexpr std::size_t most_remarks = 40;
constexpr std::size_t most_hops = 200;        // conditions on the chain, told or not
constexpr std::size_t most_alternatives = 3;  // that are told of for one condition
constexpr std::size_t most_forks = 2;         // sets of alternatives inside each other, past which only one is told
constexpr std::size_t most_repeats = 12;      // of an action that is tried to see what goes wrong
constexpr std::size_t long_goal = 8;          // in conditions

using Group = std::vector<const Way*>;

// The name of the first fluent that the condition reads, or of its predicate.
Term topic_of(Term condition) {
    const std::vector<Change> changes = changes_for(condition);
    return changes.empty() ? condition.head() : changes[0].fluent.head();
}

bool is_ill_sorted(const Way& way) { return way.unmet && way.unmet.is(Op::symbol) && way.unmet.size() == 1; }

// One list for each action's name, and for each way that is no action. Arguments of the wrong sort are worth a mention
// only if there is nothing else.
std::vector<Group> grouped(const std::vector<Way>& ways) {
    std::vector<Group> groups;
    const bool are_all = std::ranges::all_of(ways, is_ill_sorted);
    for (const Way& way : ways) {
        if (!are_all && is_ill_sorted(way)) continue;
        const auto group = std::ranges::find_if(groups, [&](const Group& members) {
            return way.action && members[0]->action && members[0]->action.head() == way.action.head();
        });
        (group == groups.end() ? groups.emplace_back() : *group).push_back(&way);
    }
    return groups;
}

std::string name_of(const Way& way) {
    if (way.kind == Way::Kind::action) return print(way.action);
    return way.kind == Way::Kind::rule ? "a rule for that" : "one alternative";
}

std::string list_steps(const Advice& advice) {
    std::vector<std::string> steps;
    steps.reserve(advice.steps.size());
    for (const AdvisedStep& step : advice.steps) steps.push_back(print(step.action));
    return steps.empty() ? "waiting" : enumeration(steps);
}

// Explains from one situation.
class Inquiry {
public:
    Inquiry(Query& query, Achievers& achievers, const Advice& done, Explanation& remarks, std::uint64_t work)
        : query_(query),
          achievers_(achievers),
          situation_(query, done),
          prospects_(query, achievers, situation_),
          remarks_(remarks),
          work_(work) {}

    void explain_goal(const Goal& goal) {
        std::vector<Way> ways;
        achievers_.conditions.add_ways(ways, {.where = goal.where}, goal.formula);
        // To explore from all of a long goal would leave little work for the part that matters.
        if (ways.size() == 1 && !ways[0].unmet && ways[0].parts.size() > long_goal) {
            if (const Term part = lone_obstacle(query_, ways[0].parts, work_ / 3))
                ways[0] = {.where = goal.where, .parts = {part}, .at_start = 1};
        }
        prospects_.explore(ways, work_ / 4);
        Group all;
        all.reserve(ways.size());
        for (const Way& way : ways) all.push_back(&way);
        goal_ways_ = ways.size();
        follow(nearest(all), goal_ways_ == 1 ? "the goal" : "one way to meet the goal", {}, 0);
    }

    void explain_after_steps(Term condition, std::size_t depth) {
        const Way root{.parts = {condition}};
        prospects_.explore({&root, 1}, work_ / 8);
        const std::vector<Way>* ways = prospects_.ways_to(condition);
        const bool goes_on = prospects_.is_blocked(condition) && !ways->empty();
        if (!situation_.truth(condition).is(Op::truth)) describe(condition, depth);
        if (goes_on) explain(condition, depth);
    }

private:
    // A way, with the part of it that is blocked if any is.
    struct Link {
        const Way* way;
        Term part = {};
    };

    std::string show(Term formula) const { return print_timeless(formula, query_.theory.planner); }
    Term key(Term condition) { return achievers_.conditions.canonical(condition); }
    void say(std::string text, Position where, std::size_t depth) {
        if (remarks_.size() >= most_remarks) throw LimitReached("the explanation is long enough");
        remarks_.push_back({std::move(text), where.to_string(), depth});
    }

    void describe(Term condition, std::size_t depth) {
        if (!described_.insert(key(condition)).second) return;
        for (Remark& remark : circumstances(query_, achievers_, situation_, condition)) {
            remark.depth = depth;
            remarks_.push_back(std::move(remark));
        }
    }

    // No plan gives the condition, which the last remark names.
    void explain(Term condition, std::size_t depth) {
        visited_.insert(key(condition));
        topics_.insert(topic_of(condition));
        const std::vector<Way>* ways = prospects_.ways_to(condition);
        const bool is_ignorance =
            is_naming(condition) || (is_comparison(condition.op()) && !situation_.truth(condition).is(Op::falsity));
        const bool was_undone = !situation_.is_initial() && condition.is(Op::equal) && condition[0].is(Op::value) &&
                                situation_.cause(condition[0][1]);
        if (!ways || ways->empty() || is_ignorance || was_undone) describe(condition, depth);
        if (!ways || ways->empty() || visited_.size() > most_hops) return;
        const std::vector<Group> groups = grouped(*ways);
        const bool are_actions = ways->front().kind == Way::Kind::action;
        if (are_actions && groups.size() == 1) {
            // That only the action which needs to know would settle the matter says nothing more.
            if (!is_ignorance || groups[0][0]->action.head() != needed_by_)
                explain_sole_action(groups[0], condition, depth);
            return;
        }
        run_ = 0;
        if (are_actions && std::ranges::all_of(*ways, is_ill_sorted)) return describe(condition, depth);
        explain_alternatives(groups, condition, depth);
    }

    void explain_alternatives(const std::vector<Group>& groups, Term condition, std::size_t depth) {
        ++forks_;
        if (groups[0][0]->kind == Way::Kind::action) {
            std::vector<std::string> names;
            names.reserve(groups.size());
            for (const Group& group : groups) names.emplace_back(group[0]->action.name());
            say(fmt::format("only {} can give that", enumeration(names)), {}, depth);
        }
        for (std::size_t i = 0; i < std::min(groups.size(), forks_ > most_forks ? 1 : most_alternatives); ++i) {
            const Link link = nearest(groups[i]);
            const std::size_t first = remarks_.size(), indent = groups.size() > 1 ? 1 : 0;
            follow(link, name_of(*link.way), condition, depth + indent);
            // The rest of this alternative's chain enlarges on its first remark.
            for (std::size_t later = first + 1; later < remarks_.size(); ++later) remarks_[later].depth += indent;
        }
        --forks_;
    }

    // Of a long run of one action, as along a road, only the ends are told.
    void explain_sole_action(const Group& ways, Term condition, std::size_t depth) {
        const Link link = nearest(ways);
        const Term action = link.way->action;
        constexpr std::size_t told_in_full = 2;
        run_ = action.head() == needed_by_ && !described_.contains(key(condition)) ? run_ + 1 : 1;
        // Each further link takes the place of the one before.
        if (run_ > told_in_full + 1) remarks_.pop_back();
        if (run_ > told_in_full)
            return follow(link, fmt::format("and so on, until {}", print(action)), condition, depth);
        const bool is_one = std::ranges::all_of(ways, [&](const Way* way) { return way->action == action; });
        follow(link,
               fmt::format("only {} can give that, and {}{}", action.name(), action.size() > 0 ? print(action) : "it",
                           is_one ? "" : ", for example,"),
               condition, depth);
    }

    // Prefers a way that is not plainly blocked, and then the shortest path to a new topic: along a road, the gate.
    Link nearest(const Group& ways) {
        const auto distance = [&](const Way* way) {
            return std::ranges::count_if(way->parts, [&](Term part) { return visited_.contains(key(part)); });
        };
        Group open;
        std::ranges::copy_if(ways, std::back_inserter(open),
                             [&](const Way* way) { return !prospects_.is_blocked(*way); });
        return open.empty() ? nearest_blocked(ways) : Link{*std::ranges::min_element(open, {}, distance)};
    }

    // Searches breadth first through the blocked parts for a way that is blocked only by new topics.
    Link nearest_blocked(const Group& ways) {
        std::vector<std::pair<Term, Link>> frontier;
        std::optional<Link> gate;
        Set<Term> seen = visited_;
        const auto is_new = [&](Term part) { return !topics_.contains(topic_of(part)); };
        const auto add_parts = [&](const Way& way, const Link* first) {
            const std::vector<Term> parts = prospects_.blocked_parts(way);
            for (const Term part : parts) {
                const Link link = first ? *first : Link{&way, part};
                if (!gate && std::ranges::all_of(parts, is_new)) gate = link;
                if (seen.insert(key(part)).second) frontier.emplace_back(part, link);
            }
        };
        for (const Way* way : ways) add_parts(*way, nullptr);
        for (std::size_t i = 0; i < frontier.size() && !gate; ++i) {
            const auto [part, first] = frontier[i];
            if (is_new(part)) continue;
            for (const Way& way : *prospects_.ways_to(part)) add_parts(way, &first);
        }
        if (gate) return *gate;
        const auto novel = std::ranges::find_if(frontier, is_new, &std::pair<Term, Link>::first);
        if (!frontier.empty()) return (novel == frontier.end() ? frontier[0] : *novel).second;
        const Way* way = *std::ranges::min_element(ways, {}, [](const Way* any) { return bool(any->unmet); });
        return {way, way->unmet ? way->unmet : prospects_.blocked_parts(*way)[0]};
    }

    // `purpose` is what the way is for, and null for the goal.
    void follow(const Link& link, const std::string& subject, Term purpose, std::size_t depth) {
        if (!link.part) return follow_by_trials(*link.way, subject, purpose, depth);
        const std::string needs = fmt::format("{} needs {}", subject, show(link.part));
        if (link.way->unmet && link.part.has(Op::variable)) {
            say(needs + ", which the facts rule out for all values that its other conditions allow", link.way->where,
                depth);
        } else if (link.way->unmet) {
            say(needs +
                    (link.part.is(Op::symbol) ? ", which no fact states and no action changes" : ", which is false"),
                link.way->where, depth);
        } else if (visited_.contains(key(link.part))) {
            say(needs + (key(link.part) == key(purpose) ? " itself" : ", as above"), link.way->where, depth);
            describe(link.part, depth);
        } else {
            say(needs, link.way->where, depth);
            needed_by_ = link.way->action ? link.way->action.head() : Term();
            explain(link.part, depth);
        }
    }

    // Finds by halving the first part that cannot be had together with those before it.
    void follow_by_trials(const Way& way, const std::string& subject, Term purpose, std::size_t depth) {
        std::vector<Term> parts(way.parts.begin(), way.parts.begin() + static_cast<std::ptrdiff_t>(way.at_start));
        std::stable_partition(parts.begin(), parts.end(),
                              [&](Term part) { return !situation_.truth(part).is(Op::truth); });
        const bool is_whole_goal = !purpose && goal_ways_ == 1;
        Guidance trial = is_whole_goal ? Guidance{Guidance::Kind::impossible} : attempt(parts);
        if (trial.kind == Guidance::Kind::undecided) return list_needs(way, parts, subject, depth);
        if (trial.kind == Guidance::Kind::found) return follow_through(way, trial.advice, subject, purpose, depth);
        Advice partial;
        std::size_t had = 0;
        for (std::size_t lost = parts.size(); had + 1 < lost;) {
            const std::size_t middle = (had + lost) / 2;
            trial = attempt(std::span(parts).first(middle));
            if (trial.kind == Guidance::Kind::undecided)
                return list_needs(way, std::span(parts).subspan(had, lost - had), subject, depth);
            if (trial.kind == Guidance::Kind::found) {
                had = middle;
                partial = std::move(trial.advice);
            } else {
                lost = middle;
            }
        }
        if (had == parts.size()) return;
        const Term part = parts[had];
        if (had == 0 || attempt({&part, 1}).kind == Guidance::Kind::impossible)
            return follow({&way, part}, subject, purpose, depth);
        std::vector<std::string> others;
        for (const Term other : std::span(parts).first(had)) others.push_back(show(other));
        say(fmt::format("{} needs {} at once with {}, and no plan has that", subject, show(part), enumeration(others)),
            way.where, depth);
        if (partial.steps.empty() && !partial.end) return;
        Inquiry later(query_, achievers_, partial, remarks_, work_);
        say(fmt::format("after {}, for example, it has the rest and still needs {}", list_steps(partial), show(part)),
            {}, depth);
        later.explain_after_steps(part, depth);
    }

    // For when the trials cannot tell which of them is to blame.
    void list_needs(const Way& way, std::span<const Term> parts, const std::string& subject, std::size_t depth) {
        std::vector<std::string> needs;
        for (const Term part : parts) needs.push_back(show(part));
        say(fmt::format("{} needs {}", subject, enumeration(needs)), way.where, depth);
        if (parts.size() == 1 && !situation_.truth(parts[0]).is(Op::truth)) describe(parts[0], depth);
    }

    // Nothing is seen to stand in the action's way, so it is taken, as often as it can be, to show what goes wrong.
    void follow_through(const Way& way, Advice steps, const std::string& subject, Term purpose, std::size_t depth) {
        if (!purpose) return;
        say(fmt::format("{} does not get there", subject), way.where, depth);
        if (!way.action || way.action.has(Op::variable)) return describe(purpose, depth);
        steps.end.reset();
        std::optional<Advice> taken;
        try {
            for (std::size_t repeats = 0; repeats < most_repeats; ++repeats) {
                steps.steps.push_back({way.action});
                if (Situation(query_, steps).truth(purpose).is(Op::truth)) return;
                taken = steps;
            }
        } catch (const Rejected& fault) {
            if (!taken) return say(fmt::format("trying {} fails at {}", list_steps(steps), fault.what()), {}, depth);
            Inquiry later(query_, achievers_, *taken, remarks_, work_);
            say(fmt::format("after {}, for example, it still needs {}", list_steps(*taken), show(purpose)), {}, depth);
            later.explain_after_steps(purpose, depth);
        }
    }

    Guidance attempt(std::span<const Term> conditions) {
        if (conditions.empty()) return {Guidance::Kind::found};
        // Half of what is left, so that there is always some for saying how far it got.
        return try_for(query_, conditions, (work_ - std::min(work_, query_.budget.spent())) / 2);
    }

    Query& query_;
    Achievers& achievers_;
    Situation situation_;
    Prospects prospects_;
    Explanation& remarks_;
    std::uint64_t work_;
    Set<Term> visited_, described_, topics_;
    std::size_t goal_ways_ = 0;  // if there is just one, the search has already shown that it cannot be had
    Term needed_by_;             // the name of the action in the last link of the chain
    std::size_t forks_ = 0;      // how many sets of alternatives the chain is inside
    std::size_t run_ = 0;        // how many links in a row have had that action
};

}  // namespace

Explanation why_not(Query& query, std::uint64_t work) {
    Ration ration(query.budget, work);
    Query rationed(query.theory, ration.budget, query.arithmetic);
    Explanation remarks;
    // Each remark is true by itself, so those made so far stand when the rest cannot be had.
    try {
        Achievers achievers(rationed, /*lenient=*/false);
        Inquiry(rationed, achievers, {}, remarks, work).explain_goal(*query.theory.goal());
    } catch (const LimitReached&) {
        return remarks;
    } catch (const Rejected&) {
        return remarks;
    }
    return remarks;
}

}  // namespace hence::explain
