#include "logic/past.hpp"

#include <ranges>

#include "logic/agenda.hpp"

namespace hence {
namespace {

// Each past write in turn. Its value is null if it is in doubt, and then its fluent may have variables.
class PastWrites {
public:
    PastWrites(const Theory& theory, Terms& terms) : theory_(theory), terms_(terms) {}

    std::vector<InitialValue> list() && {
        for (Agenda past(theory_, terms_, Agenda::Span::latest_past); past.next(); past.drop()) {
            const Happening& happening = *past.next();
            const Term formula = happening.formula;
            if (formula.is(Op::equal)) {
                writes_.push_back({formula[0][1], formula[1], happening.where});
            } else if (const Action* action = theory_.domain().action_named(formula[2].head())) {
                for (const Law& law : action->laws) add(law, happening);
            }
        }
        return std::move(writes_);
    }

private:
    void add(const Law& law, const Happening& happening) {
        Bindings bindings;
        if (!match(law.occurs, happening.formula, bindings)) return;
        const auto write = [&](const Effect& effect, bool is_sure) {
            const Term fluent = substitute(terms_, effect.fluent, bindings);
            const Term value = is_sure ? substitute(terms_, effect.value, bindings) : Term();
            const bool is_plain = value && value.is_identifier() && fluent.is_identifier();
            writes_.push_back({fluent, is_plain ? value : Term(), happening.where});
        };
        for (const Effect& effect : law.effects) {
            if (effect.kind == Effect::Kind::occlude) write(effect, false);
            if (effect.phase != happening.phase) continue;
            if (effect.kind == Effect::Kind::assign) write(effect, law.condition.is(Op::truth));
            for (const Effect& outcome : effect.outcomes) write(outcome, false);
        }
    }

    const Theory& theory_;
    Terms& terms_;
    std::vector<InitialValue> writes_;
};

}  // namespace

Legacy legacy_of(const Theory& theory, Terms& terms) {
    const std::vector<InitialValue> writes = PastWrites(theory, terms).list();
    Legacy legacy;
    Set<Term> settled(theory.unknowns().begin(), theory.unknowns().end());
    TermList vague;
    for (const auto& write : writes | std::views::reverse) {
        const Term fluent = write.fluent;
        if (theory.stated_value(fluent) || !settled.insert(fluent).second) continue;
        const bool may_be_stale = theory.domain().rate_of(fluent) ||
                                  std::ranges::any_of(vague, [&](Term later) { return may_equal(later, fluent); });
        if (write.value && !may_be_stale) {
            legacy.values.push_back(write);
        } else if (!theory.domain().closed_fluents.contains(fluent.head())) {
            legacy.doubt = write.where;
        }
        if (!fluent.is_identifier()) vague.push_back(fluent);
    }
    return legacy;
}

}  // namespace hence
