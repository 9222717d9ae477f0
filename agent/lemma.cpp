#include "agent/lemma.hpp"

namespace hence::agent {
namespace {

std::size_t subject_hash(const Watch& watch) { return hash_value(watch.subject); }

}  // namespace

Lemma::Lemma(const Theorem& theorem, const Theory& situation, Commons& commons, Phrase believed_context)
    : planner(commons.book.phrase(situation.planner)),
      context(std::move(believed_context)),
      branches(theorem.stages().size() > 1) {
    Phrasebook& book = commons.book;
    const Assumptions& assumed = theorem.assumptions();
    plan.steps.reserve(assumed.occurrences.size());
    for (const Occurrence& step : assumed.occurrences) {
        const auto number = static_cast<std::uint32_t>(plan.steps.size() + 1);
        plan.steps.push_back({book.phrase(step.agent), book.phrase(step.action), number, step.start, step.duration});
    }
    plan.end = assumed.end;
    for (const Term formula : assumed.distinctness) distinctness.push_back(book.phrase(formula));
    for (const Line& line : theorem.proof().lines) read_line(line, situation, commons);
    read_persistence(theorem, situation, commons);
    const auto after_all = static_cast<std::uint32_t>(plan.steps.size() + 1);
    for (const auto& [subject, value] : premises) {
        if (value && (branches || !is_fluent(subject))) watches.push_back({subject, value, 0, after_all});
    }
    std::ranges::stable_sort(watches, {}, subject_hash);
    watches.shrink_to_fit();
}

// Laws are the same for everyone, and atoms and happenings are in the context. That leaves values and formulas.
void Lemma::read_line(const Line& line, const Theory& situation, Commons& commons) {
    const Term formula = line.formula;
    Phrasebook& book = commons.book;
    if (line.rule == Rule::axiom || line.rule == Rule::closed) {
        if (formula.is(Op::equal) && formula[0].is(Op::value) && formula[0][0].is(Op::now) &&
            situation.initial_value(formula[0][1]) == formula[1]) {
            premises.push_back({book.phrase(formula[0]), book.phrase(formula[1])});
        } else if (const auto ground = std::ranges::find(situation.ground(), formula, &Axiom::formula);
                   ground != situation.ground().end() && !ground->where.source &&
                   !(formula.is(Op::negation) && formula[0].is(Op::symbol) && formula[0].is_identifier())) {
            premises.push_back({book.phrase(formula), commons.truth});
        }
    }
    // The kernel lets a value that is learned be assumed distinct only if it was not known, so that is a premise too.
    const bool senses =
        line.rule == Rule::knows_elim && formula.is(Op::equal) && formula[0].is(Op::value) && formula[1].is(Op::fresh);
    if (senses && formula[0][1].is_identifier()) {
        const Term fluent = formula[0][1];
        premises.push_back({commons.subject(book.phrase(fluent)), book.phrase(situation.initial_value(fluent))});
    }
}

void Lemma::read_persistence(const Theorem& theorem, const Theory& situation, Commons& commons) {
    const std::vector<Line>& lines = theorem.proof().lines;
    const auto after_all = static_cast<std::uint32_t>(plan.steps.size() + 1);
    const auto step_at = [](Term point, std::uint32_t otherwise) {
        const bool of_step = point.size() == 1 && point[0].is(Op::occurrence);
        return of_step ? static_cast<std::uint32_t>(point[0][0].number().to_integer().value_or(0)) : otherwise;
    };
    for (const auto& [fluent, from, to, line] : theorem.assumptions().persistence) {
        Watch watch{commons.subject(commons.book.phrase(fluent)), {}, step_at(from, 0), step_at(to, after_all)};
        const Line& next = lines[index(line) + 1];
        if (next.rule == Rule::persist && next.premises[0] == line && next.formula[1].is_identifier()) {
            watch.expected = commons.book.phrase(next.formula[1]);
            if (watch.from > 0 && fluent.is_identifier() && situation.initial_value(fluent) != next.formula[1])
                gains_.push_back({watch.subject, watch.expected});
        }
        (fluent.is_identifier() ? watches : to_be_named).push_back(std::move(watch));
    }
}

bool Lemma::premises_hold(const Beliefs& beliefs) const {
    return planner == beliefs.persona.inner && std::ranges::all_of(premises, [&](const Statement& cited) {
               return beliefs.value(cited.subject) == cited.value;
           });
}

bool Lemma::is_wasteful_for(const Beliefs& beliefs) const {
    return std::ranges::any_of(gains_,
                               [&](const Statement& gain) { return beliefs.value(gain.subject) == gain.value; });
}

// Subjects whose hashes collide come out together, so the caller still compares them.
std::span<const Watch> Lemma::watches_on(const Phrase& subject) const {
    const auto first = std::ranges::lower_bound(watches, hash_value(subject), {}, subject_hash);
    return {first, std::ranges::upper_bound(first, watches.end(), hash_value(subject), {}, subject_hash)};
}

void Library::add(const Phrase& goal, std::shared_ptr<const Lemma> lemma) {
    auto& shelf = by_goal_[goal];
    shelf.push_back(std::move(lemma));
    if (shelf.size() > most_for_a_goal) {
        shelf.erase(shelf.begin());
        return;
    }
    order_.push_back(goal);
    if (order_.size() <= most_lemmas) return;
    const auto oldest = by_goal_.find(order_.front());
    oldest->second.erase(oldest->second.begin());
    if (oldest->second.empty()) by_goal_.erase(oldest);
    order_.pop_front();
}

const std::shared_ptr<const Lemma>* Library::find(const Phrase& goal, const Beliefs& beliefs) const {
    const auto shelf = by_goal_.find(goal);
    if (shelf == by_goal_.end()) return nullptr;
    const std::shared_ptr<const Lemma>* found = nullptr;
    for (std::size_t i = shelf->second.size(); i-- > 0;) {
        const std::shared_ptr<const Lemma>& lemma = shelf->second[i];
        const bool shares_context = lemma->context == beliefs.context();
        if ((found && !shares_context) || !lemma->premises_hold(beliefs) || lemma->is_wasteful_for(beliefs)) continue;
        found = &lemma;
        if (shares_context) break;
    }
    return found;
}

}  // namespace hence::agent
