#include "prover/plan_file.hpp"

#include <fmt/core.h>

#include <map>

#include "logic/tal/formula_reader.hpp"
#include "prover/narration/narrator.hpp"

namespace hence {
namespace {

// Planners differ on the spaces around `:`, `[` and `]`, so each becomes a word of its own.
std::vector<SExpr> split_marks(std::vector<SExpr> forms) {
    std::vector<SExpr> split;
    for (SExpr& form : forms) {
        if (form.is_list()) {
            split.push_back(std::move(form));
            continue;
        }
        while (!form.text.empty()) {
            const std::size_t length = std::clamp<std::size_t>(form.text.find_first_of(":[]"), 1, form.text.size());
            split.push_back({form.text.substr(0, length), {}, form.where});
            form.text.remove_prefix(length);
            form.where.offset += static_cast<std::uint32_t>(length);
        }
    }
    return split;
}

class PlanFileReader {
public:
    PlanFileReader(const Source& source, const Theory& theory, Terms& terms)
        : theory_(theory), terms_(terms), forms_(split_marks(read_sexprs(source))) {}

    Advice run() {
        Advice advice;
        while (next_ < forms_.size()) {
            const SExpr& first = forms_[next_];
            advice.steps.push_back(step());
            if (advice.steps.front().start.has_value() != advice.steps.back().start.has_value()) {
                throw InputError(first.where, "either every step has a time or none has");
            }
        }
        std::ranges::stable_sort(advice.steps, {}, &AdvisedStep::start);
        if (!theory_.timed()) {
            for (AdvisedStep& step : advice.steps) step.start.reset();
        }
        return advice;
    }

private:
    const SExpr& take(std::string_view expected) {
        if (next_ < forms_.size()) return forms_[next_++];
        throw InputError(forms_.back().where, fmt::format("expected {} after this", expected));
    }

    Rational number_before(std::string_view mark, std::string_view expected) {
        const SExpr& form = take(expected);
        const std::optional<Rational> number = Rational::parse(form.word(expected));
        if (!number || *number < Rational()) form.reject(expected);
        const std::string quoted = fmt::format("'{}'", mark);
        if (const SExpr& after = take(quoted); after.text != mark) after.reject(quoted);
        return *number;
    }

    AdvisedStep step() {
        AdvisedStep step;
        if (!forms_[next_].is_list()) step.start = number_before(":", "a step such as (move a b), or its time");
        const SExpr& form = take("a step").list("a step such as (move a b)");
        const Action& action = action_of(form);
        TermList arguments;
        for (const SExpr& item : form.from(1)) arguments.push_back(argument(item));
        step.action = terms_.apply(action.name, arguments);
        if (next_ < forms_.size() && forms_[next_].text == "[") {
            ++next_;
            const Rational duration = number_before("]", "a duration");
            if (action.durative) step.duration = duration;
        }
        if (action.durative && !(step.start && step.duration)) {
            throw InputError(form.where, "this action takes time, so expected TIME: (ACTION) [DURATION]");
        }
        return step;
    }

    // A name such as `007` is not the number that it looks like.
    Term argument(const SExpr& form) {
        const Term read = read_exact(terms_, form);
        const bool respelt = read.is(Op::number) && read.number().to_string() != form.text;
        const Term name = respelt ? terms_.find_name(form.text) : Term();
        return name ? name : read;
    }

    const Action& action_of(const SExpr& form) const {
        if (form.size() == 0) form.reject("a step such as (move a b)");
        const std::string_view name = form[0].word("the name of an action");
        const Action* action = theory_.domain().action_named(terms_.name(name));
        if (action == nullptr) {
            std::vector<std::string_view> names;
            for (const Action& other : theory_.domain().actions) names.push_back(other.name.name());
            throw InputError(form[0].where, fmt::format("unknown action '{}'{}", name, suggestion(name, names)));
        }
        std::size_t arity = form.size() - 1;
        for (const Law& law : action->laws) {
            arity = law.occurs[2].size();
            if (arity == form.size() - 1) return *action;
        }
        if (arity == form.size() - 1) return *action;
        throw InputError(form.where, fmt::format("'{}' takes {} argument{}, but has {} here", name, arity,
                                                 arity == 1 ? "" : "s", form.size() - 1));
    }

    const Theory& theory_;
    Terms& terms_;
    std::vector<SExpr> forms_;
    std::size_t next_ = 0;
};

bool has_fixed_duration(const Action& action) {
    const auto fixes = [](Term part) { return part.is(Op::equal) && part[0].is(Op::duration); };
    return std::ranges::any_of(action.requirements, [&](const Requirement& requirement) {
        return requirement.phase == Phase::start && std::ranges::any_of(conjuncts(requirement.condition), fixes);
    });
}

// Planners print 10/3 as 3.333. A duration may depend on the state, so the plan is rehearsed to learn the exact ones.
// Each start keeps its distance, up to the separation, from the events that were written as coming before it.
void undo_rounding(Advice& advice, Query& query) {
    const Domain& domain = query.theory.domain();
    const Rational& gap = domain.separation;
    narration::Narrator rehearsal(query, Proof::Claim::plan);
    std::multimap<Rational, Rational> events;  // as written, and as they really are
    for (AdvisedStep& step : advice.steps) {
        const AdvisedStep written = step;
        for (; !events.empty() && events.begin()->first <= *written.start; events.erase(events.begin())) {
            const auto& [stated, real] = *events.begin();
            step.start = std::max(*step.start, real + std::min(*written.start - stated, gap));
        }
        events.emplace(*written.start, *step.start);
        if (has_fixed_duration(*domain.action_named(step.action.head()))) step.duration.reset();
        try {
            rehearsal.step(step);
        } catch (const Rejected&) {
            return;  // the proof will come to the same fault
        }
        if (!written.duration) continue;
        const Rational exact = *rehearsal.reasoner().story.steps().back().duration;
        const bool is_near = exact - *written.duration <= gap && *written.duration - exact <= gap;
        step.duration = is_near ? exact : written.duration;
        if (!is_near) return;
        events.emplace(*written.start + *written.duration, *step.start + exact);
    }
}

}  // namespace

Advice read_plan(const Source& source, Query& query) {
    Advice advice = PlanFileReader(source, query.theory, query.terms).run();
    if (query.theory.domain().separation > 0 && !advice.steps.empty() && advice.steps.front().start)
        undo_rounding(advice, query);
    return advice;
}

}  // namespace hence
