// Holds the planner and the kernel against the oracle, on seeded theories. HENCE_SEEDS="FIRST COUNT" picks others.
#include <fmt/core.h>

#include <cstdlib>
#include <map>
#include <random>
#include <sstream>

#include "extract/plan.hpp"
#include "extract/text.hpp"
#include "logic/print.hpp"
#include "prover/prover.hpp"
#include "tests/oracle/worlds.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/theories.hpp"

namespace hence::test {
namespace {

using Status = Outcome::Status;
using Tally = std::map<std::string, int>;

std::pair<unsigned, unsigned> seeds(unsigned usual_count) {
    std::pair<unsigned, unsigned> range{0, usual_count};
    if (const char* chosen = std::getenv("HENCE_SEEDS")) std::istringstream(chosen) >> range.first >> range.second;
    return {range.first, range.first + range.second};
}

oracle::Argument argument_of(Term term) {
    using Kind = oracle::Argument::Kind;
    if (term.is(Op::open)) return {Kind::open};
    if (term.is(Op::fresh)) return {Kind::learned, static_cast<int>(term[0][0].number().to_double()) - 1};
    const auto* const last = oracle::object_names.end() - 1;
    return {Kind::object, static_cast<int>(std::find(oracle::object_names.begin(), last, print(term)) -
                                           oracle::object_names.begin())};
}

// The value of a branch's test, or of a part of it. It throws if the agent has not found that out.
int value_of(Term term, const oracle::Findings& learned, const oracle::Findings& observed) {
    const auto part = [&](Term arg) { return value_of(arg, learned, observed); };
    switch (term.op()) {
        case Op::truth: return 1;
        case Op::falsity: return 0;
        case Op::number: return static_cast<int>(term.number().to_double());
        case Op::fresh: return learned.at(argument_of(term).value);
        case Op::value: return observed.at(static_cast<int>(term[0][0][0].number().to_double()) - 1);
        case Op::equal: return part(term[0]) == part(term[1]);
        case Op::negation: return part(term[0]) == 0;
        case Op::conjunction: return std::ranges::all_of(term.args(), part);
        default: return argument_of(term).value;
    }
}

oracle::Plan stage_of(const Plan& whole, StageId stage) {
    const Plan& plan = whole.stage(stage);
    oracle::Plan plain{.cost = plan.cost().to_double(), .end = plan.end().value_or(0).to_double()};
    for (const Occurrence& step : plan.steps()) {
        const int action = step.action.name().back() - '0';
        plain.steps.push_back({action, step.action.size() > 0 ? argument_of(step.action[0]) : oracle::Argument(),
                               step.start.value_or(0).to_double()});
    }
    for (const Ordering ordering : plan.orderings())
        plain.orderings.emplace_back(index(ordering.before), index(ordering.after));
    for (const Term formula : plan.distinctness())
        plain.distinct.emplace_back(argument_of(formula[0][0]), argument_of(formula[0][1]));
    if (plan.branches().empty()) return plain;
    plain.next = [&](const oracle::Findings& learned, const oracle::Findings& observed) {
        const auto holds = [&](const Branch& branch) { return value_of(branch.test, learned, observed) != 0; };
        return stage_of(whole, std::ranges::find_if(plan.branches(), holds)->next);
    };
    return plain;
}

std::string fault_in(const oracle::Model& model, const Theorem& theorem) {
    const Plan plan(theorem);
    const std::string fault = oracle::fault_in(model, stage_of(plan, {}));
    return fault.empty() ? fault : fmt::format("wrong plan: {}\n{}", fault, render_steps(plan));
}

Outcome solve(Session& session, const Options& options) {
    constexpr std::uint64_t work = 150'000;
    session.budget.on_poll = [&session, limit = session.budget.spent() + work] {
        if (session.budget.spent() > limit) throw LimitReached("the test's limit on work was reached");
    };
    Statistics statistics;
    Outcome outcome = plan(session.query, options, statistics);
    session.budget.on_poll = nullptr;
    return outcome;
}

std::string steps_of(const oracle::Plan& plan) {
    std::string text;
    for (const oracle::Step& step : plan.steps) {
        const bool is_named = step.argument.kind == oracle::Argument::Kind::object;
        text += fmt::format(
            "{}: (act{} {})\n", step.start, step.action,
            is_named ? oracle::object_names.at(step.argument.value) : fmt::format("$v-{}", step.argument.value + 1));
    }
    return text;
}

// The first way in which the planner's answers are untrue, or nothing. The text up to a colon is its kind.
std::string disagreement(const oracle::Model& model, Tally& tally) {
    if (!oracle::has_worlds(model)) return "";
    Session session(oracle::to_tal(model));
    const std::optional<oracle::Plan> best = oracle::cheapest_short_plan(model);
    const bool must_branch = !best && oracle::has_short_branching_plan(model);
    bool is_proved = false, is_denied = false;
    for (const auto& [name, options] :
         {std::pair("auto", Options{}), {"optimal", {.optimal = true}}, {"deduction", {Search::deduction}}}) {
        Outcome outcome;
        try {
            outcome = solve(session, options);
        } catch (const Rejected& fault) {
            return fmt::format("kernel rejects {}: {}", name, fault.what());
        }
        const bool branches = outcome.theorem && outcome.theorem->stages().size() > 1;
        ++tally[fmt::format("{} {}", name,
                            branches                            ? "proved with branches"
                            : outcome.theorem                   ? "proved"
                            : outcome.status == Status::no_plan ? "no plan"
                            : best                              ? "gave up on a plan"
                            : must_branch                       ? "gave up on a plan with branches"
                                                                : "gave up")];
        if (outcome.status == Status::no_plan && must_branch)
            return fmt::format("a plan with branches is denied by {}: {}", name, outcome.reason);
        is_proved = is_proved || outcome.theorem;
        is_denied = is_denied || outcome.status == Status::no_plan;
        if (outcome.status == Status::no_plan && best)
            return fmt::format("false no-plan by {}: {}\n{}", name, outcome.reason, steps_of(*best));
        if (!outcome.theorem) continue;
        if (std::string fault = fault_in(model, *outcome.theorem); !fault.empty())
            return fmt::format("{} gives a {}", name, fault);
        if (options.optimal && best && best->cost < outcome.theorem->assumptions().cost.to_double())
            return "not optimal:\n" + steps_of(*best);
    }
    return is_proved && is_denied ? "the searches contradict each other:" : "";
}

std::string kind_of(const std::string& complaint) { return complaint.substr(0, complaint.find(':')); }

std::string shrunk_report(oracle::Model model, std::string complaint) {
    Tally ignored;
    for (bool has_shrunk = true; has_shrunk;) {
        has_shrunk = false;
        for (const oracle::Model& candidate : oracle::smaller(model)) {
            const std::string found = disagreement(candidate, ignored);
            has_shrunk = kind_of(found) == kind_of(complaint);
            if (!has_shrunk) continue;
            model = candidate;
            complaint = found;
            break;
        }
    }
    return complaint + "\n" + oracle::to_tal(model);
}

void print_tally(const Tally& tally) {
    for (const auto& [what, count] : tally) fmt::print("{}: {}\n", what, count);
}

TEST_CASE("every plan works in every world and order, and every no-plan and optimum is true", "[plans]") {
    Tally tally;
    constexpr unsigned usual_count = 600;
    const auto [first, end] = seeds(usual_count);
    for (unsigned seed = first; seed < end; ++seed) {
        const oracle::Model model = oracle::generate(seed);
        const std::string complaint = disagreement(model, tally);
        constexpr int most_reports = 3;
        if (!complaint.empty() && ++tally[kind_of(complaint)] <= most_reports)
            FAIL_CHECK("seed " << seed << ", " << shrunk_report(model, complaint));
    }
    print_tally(tally);
    if (end - first < usual_count) return;
    CHECK(tally["auto proved"] > 0);
    CHECK(tally["auto proved with branches"] > 0);
}

class Mutator {
public:
    Mutator(Terms& terms, const Proof& proof, unsigned seed) : terms_(terms), original_(proof), random_(seed) {
        for (const Line& line : proof.lines) gather(line.formula);
    }

    Proof mutant() {
        Proof proof = original_;
        const std::size_t place = pick(proof.lines.size());
        Line& line = proof.lines[place];
        switch (pick(6)) {
            case 0: line.rule = static_cast<Rule>(pick(index(Rule::conclude) + 1)); break;
            case 1: line.premises.insert(line.premises.begin(), static_cast<LineId>(pick(place + 1))); [[fallthrough]];
            case 2: line.premises.resize(line.premises.size() - (line.premises.empty() ? 0 : 1)); break;
            case 3: line = {terms_.boolean(true), Rule::evaluate}; break;
            case 4: reword({&line, 1}); break;
            // Changing every line alike keeps most of the proof standing, so this is what reaches the deeper checks.
            default: reword(std::span(proof.lines).subspan(pick(2) == 0 ? 0 : place));
        }
        return proof;
    }

private:
    std::size_t pick(std::size_t count) { return random_() % count; }

    void gather(Term term) {
        if (!term.has(Op::variable) && !std::ranges::contains(parts_, term)) parts_.push_back(term);
        std::ranges::for_each(term.args(), [&](Term arg) { gather(arg); });
    }

    void reword(std::span<Line> lines) {
        const Term from = parts_[pick(parts_.size())];
        Term to = parts_[pick(parts_.size())];
        for (int tries = 0; tries < 20 && (to == from || to.op() != from.op()); ++tries)
            to = parts_[pick(parts_.size())];
        for (Line& line : lines) {
            if (line.rule == Rule::axiom && lines.size() > 1) continue;
            line.formula = replace(terms_, line.formula, from, to);
            for (Term& term : line.terms) term = replace(terms_, term, from, to);
        }
    }

    Terms& terms_;
    const Proof& original_;
    std::mt19937 random_;
    std::vector<Term> parts_;
};

TEST_CASE("an altered proof is rejected, or its plan is still right", "[mutation]") {
    Tally tally;
    for (auto [seed, end] = seeds(300); seed < end; ++seed) {
        const oracle::Model model = oracle::generate(seed);
        if (!oracle::has_worlds(model)) continue;
        Session session(oracle::to_tal(model));
        const Outcome outcome = solve(session, {});
        if (!outcome.theorem || outcome.theorem->assumptions().occurrences.empty()) continue;
        Mutator mutator(session.query.terms, outcome.theorem->proof(), seed);
        for (int round = 0; round < 100; ++round) {
            try {
                const std::string fault = fault_in(model, check(session.query, mutator.mutant()));
                if (!fault.empty())
                    FAIL("seed " << seed << ", round " << round << ", " << fault << oracle::to_tal(model));
                ++tally["mutants accepted and still right"];
            } catch (const Rejected&) {
                ++tally["mutants rejected"];
            }
        }
    }
    print_tally(tally);
    CHECK(tally["mutants rejected"] > 0);
}

}  // namespace
}  // namespace hence::test
