#include "prover/explain/lint.hpp"

#include <fmt/core.h>

#include "logic/explanation.hpp"
#include "logic/print.hpp"
#include "logic/sexpr.hpp"
#include "prover/explain/prospects.hpp"

namespace hence::explain {
namespace {

// The words of the sources as they were written.
struct Words {
    struct Use {
        Token first;
        std::size_t count = 0;
    };
    Map<std::string, Use> uses;
    Set<std::pair<const Source*, std::string>> quantified;  // the variables that a `forall` binds
};

Words read_words(Query& query) {
    Words words;
    for (const auto& source : query.theory.sources()) {
        bool binds = false;
        for (const Token& token : tokenize(*source)) {
            query.budget.spend(4);
            const std::string word = fold_case(token.text);
            binds = word == "forall" || (binds && word != ")");
            if (binds) words.quantified.emplace(source.get(), word);
            ++words.uses.try_emplace(word, Words::Use{token}).first->second.count;
        }
    }
    return words;
}

// Calls `visit` on the word with one letter changed, dropped or added, or with two neighbours swapped. A digit or
// another first letter, as in `lumber` and `number`, is seldom a slip.
template <class Visit>
void for_each_slip(const std::string& word, const Visit& visit) {
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz-_";
    const auto is_letter = [&](std::size_t i) { return i < word.size() && letters.contains(word[i]); };
    std::string slip;
    const auto visit_with = [&](std::size_t at, std::size_t dropped, std::string_view added) {
        visit(slip.assign(word).replace(at, dropped, added));
    };
    for (std::size_t i = 0; i <= word.size(); ++i) {
        for (const char& letter : letters) {
            visit_with(i, 0, {&letter, 1});
            if (i > 0 && is_letter(i) && letter != word[i]) visit_with(i, 1, {&letter, 1});
        }
        if (is_letter(i)) visit_with(i, 1, "");
        if (is_letter(i) && is_letter(i + 1)) visit_with(i, 2, std::string{word[i + 1], word[i]});
    }
}

void find_misspellings(Query& query, const Words& words, std::vector<Finding>& findings) {
    constexpr std::size_t shortest = 4, longest = 100;
    const Theory& theory = query.theory;
    for (const auto& [word, use] : words.uses) {
        if (use.count > 1 || word.size() < shortest || word.size() > longest) continue;
        // An action's name need appear only where the action is defined.
        const Term name = theory.shared_terms()->find_name(word.substr(word[0] == '?' ? 1 : 0));
        if (!name || theory.domain().action_named(name)) continue;
        query.budget.spend(100 * word.size());
        Words::Use likeliest{{}, 1};
        for_each_slip(word, [&](const std::string& other) {
            const auto found = words.uses.find(other);
            if (found != words.uses.end() && found->second.count > likeliest.count) likeliest = found->second;
        });
        if (likeliest.count == 1) continue;
        findings.push_back({use.first.where, fmt::format("'{}' is used only once; did you mean '{}'?", use.first.text,
                                                         likeliest.first.text)});
    }
}

void find_loose_variables(const Law& law, const Words& words, std::vector<Finding>& findings) {
    for (const Term variable : law.locals) {
        const bool is_meant = words.quantified.contains({law.axiom.where.source, fold_case(print(variable))});
        const auto sets_by_it = [&](const Effect& effect) {
            return effect.kind == Effect::Kind::assign && contains(effect.formula, variable);
        };
        if (is_meant || contains(law.condition, variable) || std::ranges::none_of(law.effects, sets_by_it)) continue;
        findings.push_back(
            {law.axiom.where, fmt::format("only an effect of '{}' mentions {}, so it stands for everything; if that is "
                                          "meant, say so with forall",
                                          law.occurs[2].name(), print(variable))});
    }
}

// Something that needs one of some ways, and what to say if all are blocked.
struct Demand {
    std::string complaint;
    std::size_t first, last;
    std::optional<std::size_t> within = {};  // a demand whose failure makes this one moot
};

class DeadEnds {
public:
    explicit DeadEnds(Query& query)
        : query_(query), achievers_(query, /*lenient=*/true), conditions_(achievers_.conditions) {
        for (const Action& action : query.theory.domain().actions) add_demands(action);
        const Goal* goal = query.theory.goal();
        if (!goal) return;
        const std::size_t first = ways_.size();
        conditions_.add_ways(ways_, {.where = goal->where}, goal->formula);
        demands_.push_back({"the goal can never be met", first, ways_.size()});
    }

    void find(std::vector<Finding>& findings) {
        constexpr std::uint64_t work = 20'000'000;
        Situation situation(query_, {});
        Prospects prospects(query_, achievers_, situation);
        prospects.explore(ways_, work);
        std::vector<bool> failed;
        for (const Demand& demand : demands_) {
            const std::span<const Way> ways = std::span(ways_).subspan(demand.first, demand.last - demand.first);
            failed.push_back(!ways.empty() &&
                             std::ranges::all_of(ways, [&](const Way& way) { return prospects.is_blocked(way); }));
            if (failed.back() && !(demand.within && failed[*demand.within]))
                findings.push_back({ways[0].where, fmt::format("{}: {}", demand.complaint, obstacle(ways, prospects))});
        }
    }

private:
    void add_demands(const Action& action) {
        const std::size_t first = ways_.size(), whole = demands_.size();
        for (const Requirement& requirement : action.requirements) {
            if (requirement.phase == Phase::start)
                add_ways(requirement.occurs, query_.terms.boolean(true), requirement.where);
        }
        for (const Law& law : action.laws) {
            const auto covers_it = [&](const Requirement& requirement) {
                Bindings bindings;
                return match(requirement.occurs, law.occurs, bindings);
            };
            if (std::ranges::none_of(action.requirements, covers_it))
                add_ways(law.occurs, law.condition, law.axiom.where);
        }
        demands_.push_back({fmt::format("'{}' can never happen", action.name.name()), first, ways_.size()});
        for (const Law& law : action.laws) {
            if (law.condition.is(Op::truth)) continue;
            const std::size_t own = ways_.size();
            add_ways(law.occurs, law.condition, law.axiom.where);
            // Readers make a law for the case that two arguments coincide, which the facts may well rule out.
            const Term unmet = ways_[own].unmet;
            if (unmet && (!unmet.is(Op::symbol) || !query_.theory.facts_of(unmet.head()).empty())) continue;
            demands_.push_back({fmt::format("an effect of '{}' is never sure to happen", action.name.name()), own,
                                ways_.size(), whole});
        }
    }

    void add_ways(Term occurs, Term condition, Position where) {
        const Term both = conditions_.renamed(query_.terms.implies(condition, occurs));
        conditions_.add_occurrence(ways_, both[1], Phase::finish, both[0], where);
    }

    std::string obstacle(std::span<const Way> ways, Prospects& prospects) const {
        const Way& way =
            *std::ranges::min_element(ways, {}, [&](const Way& any) { return prospects.blocked_parts(any).size(); });
        const auto show = [&](Term part) { return print_timeless(part, query_.theory.planner); };
        if (way.unmet && way.unmet.has(Op::variable))
            return fmt::format("nothing provides {} along with its other conditions", show(way.unmet));
        const std::string_view ending = ways.size() > 1 ? ", for example" : "";
        const Term part = way.unmet ? way.unmet : prospects.blocked_parts(way).front();
        const bool is_dead_end = way.unmet || prospects.is_dead_end(part);
        return fmt::format("nothing {}provides {}{}", is_dead_end ? "" : "that can happen ", show(part), ending);
    }

    Query& query_;
    Achievers achievers_;
    Conditions& conditions_;
    std::vector<Way> ways_;
    std::vector<Demand> demands_;
};

}  // namespace

std::vector<Finding> lint(Query& query) {
    const Theory& theory = query.theory;
    std::vector<Finding> findings;
    const Words words = read_words(query);
    find_misspellings(query, words, findings);
    for (const Action& action : theory.domain().actions) {
        for (const Law& law : action.laws) find_loose_variables(law, words, findings);
    }
    // A file of actions alone is waiting for its facts.
    const bool has_situation = theory.goal() || !theory.initial_values().empty();
    if (has_situation && theory.domain().unsupported.empty()) DeadEnds(query).find(findings);

    const auto place = [&](const Finding& finding) {
        const auto holds_it = [&](const auto& source) { return source.get() == finding.where.source; };
        return std::tuple(std::ranges::find_if(theory.sources(), holds_it) - theory.sources().begin(),
                          finding.where.offset, finding.message);
    };
    std::ranges::sort(findings, {}, place);
    const auto same = [&](const Finding& a, const Finding& b) { return place(a) == place(b); };
    findings.erase(std::unique(findings.begin(), findings.end(), same), findings.end());
    return findings;
}

}  // namespace hence::explain
