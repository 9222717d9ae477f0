#include "prover/guide/open/model.hpp"

namespace hence::guide::open {

Verdict status(const Case& given, Literal literal) {
    for (const Literal other : given) {
        if (other.variable != literal.variable) continue;
        if (other.atom == literal.atom) return other.positive == literal.positive ? Verdict::yes : Verdict::no;
        if (other.positive) return literal.positive ? Verdict::no : Verdict::yes;
    }
    return Verdict::unknown;
}

bool assume(Case& given, Literal literal) {
    const Verdict verdict = status(given, literal);
    if (verdict == Verdict::unknown) given.push_back(literal);
    return verdict != Verdict::no;
}

bool assume(Case& given, const Case& more) {
    return std::ranges::all_of(more, [&](Literal literal) { return assume(given, literal); });
}

Model::Model(Query& asked, const Achievers& index, const Effort& allowed, const Numbers& known, const Guesses& guesses)
    : query(asked),
      terms(asked.terms),
      achievers(index),
      effort(allowed),
      numbers(known),
      values(asked.terms),
      premises(asked, values, guesses) {}

VariableId Model::find(Term subject) const {
    const auto found = by_subject_.find(subject);
    return found == by_subject_.end() ? VariableId::none : found->second;
}

VariableId Model::fluent(Term subject) {
    using Kind = Variable::Kind;
    if (const VariableId known = find(subject); known != VariableId::none) return known;
    const Term name = subject.head();
    if (query.theory.domain().derived.contains(name)) return variable(Kind::derived, subject);
    const Term initial = premises.initial_value(subject);
    if (!achievers.may_change(name)) return variable(Kind::fixed, subject, initial);
    const bool is_quantity = achievers.calculates(name) && !effort.hopeful && !effort.branching &&
                             !numbers.listed.contains(subject) && (initial.is(Op::number) || !initial.is_identifier());
    const VariableId id = variable(is_quantity ? Kind::quantity : Kind::fluent, subject, initial);
    named[name].push_back(id);
    for_each_part(subject, Op::fresh, [&](Term unknown) {
        built_on[unknown].push_back(id);
        notify(unknown, Topic::use);
    });
    notify(name, Topic::name);
    return id;
}

VariableId Model::variable(Variable::Kind kind, Term subject, Term initial) {
    const auto id = static_cast<VariableId>(variables.size());
    if (subject) {
        const auto [entry, is_new] = by_subject_.try_emplace(subject, id);
        if (!is_new) return entry->second;
    }
    query.budget.spend(4);
    query.budget.allocate(4 * sizeof(Variable));
    variables.push_back({kind, subject, initial});
    if (initial) allow(id, initial);
    if (subject) notify(subject, Topic::presence);
    return id;
}

Literal Model::flag(Term subject) { return truth(variable(Variable::Kind::flag, subject, terms.boolean(false))); }

Literal Model::literal(VariableId id, Term value) {
    const auto [entry, is_new] = by_value_.try_emplace({id, value}, static_cast<Atom>(atoms.size()));
    if (is_new) atoms.push_back({id, value});
    return {entry->second, id};
}

void Model::allow(VariableId id, Term value, bool is_news) {
    const Atom atom = literal(id, value).atom;
    if (std::exchange(atoms[index(atom)].possible, true)) return;
    Variable& changed = (*this)[id];
    changed.possible.push_back(atom);
    if (is_news && has_unknown(value)) news.push_back(atom);
    for_each_part(value, Op::fresh, [&](Term unknown) {
        holding[unknown].push_back(atom);
        notify(unknown, Topic::use);
    });
    if (!changed.subject) return;
    notify(changed.subject, Topic::values);
    if (changed.vague || !is_vague(value)) return;
    changed.vague = true;
    notify(changed.subject, Topic::vagueness);
}

void Model::want(Term value, std::uint8_t direction) {
    for_each_part(value, Op::parameter, [&](Term quantity) {
        const VariableId id = find(quantity[0]);
        std::uint8_t& wanted = (*this)[id].wanted;
        if ((wanted | direction) != wanted) wants.emplace_back(id, wanted |= direction);
    });
}

Term Model::at_first(Term value) const {
    if (value.is(Op::parameter)) return (*this)[find(value[0])].initial;
    if (!is_arithmetic(value.op())) return value;
    const Term left = at_first(value[0]);
    return values.calculate(value.op(), left, at_first(value[1]));
}

bool Model::is_vague(Term value) const {
    if (has_summary(value) || is_arithmetic(value.op())) return true;
    return has_unknown(value) && (effort.branching || !premises.formulas().empty());
}

Literal Model::any_of(std::span<const Case> cases) {
    if (cases.size() == 1 && cases[0].size() == 1) return cases[0][0];
    const Literal head = truth(variable(Variable::Kind::derived, {}));
    for (const Case& body : cases) abbreviations.push_back({head.atom, body});
    query.budget.allocate(static_cast<std::ptrdiff_t>(cases.size() * sizeof(Derivation)));
    return head;
}

bool Model::exclude(Case& given, const Case& excluded) {
    query.budget.spend(given.size() * excluded.size() / 32);
    Case rest;
    for (const Literal literal : excluded) {
        const Verdict verdict = status(given, literal);
        if (verdict == Verdict::no) return true;
        if (verdict == Verdict::unknown) rest.push_back(literal);
    }
    return !rest.empty() && assume(given, !any_of(std::span(&rest, 1)));
}

void Model::watch(Term key, Topic topic) {
    SmallVector<JobId>& watching = watchers_[{key, topic}];
    if (watching.empty() || watching.back() != running) watching.push_back(running);
}

void Model::notify(Term key, Topic topic) {
    const auto found = watchers_.find({key, topic});
    if (found == watchers_.end()) return;
    stale.append_range(found->second);
    found->second.clear();
}

void Model::list_values(Term value) {
    for_each_part(value, Op::parameter, [&](Term quantity) { to_list.insert(quantity[0]); });
    if (value.has(Op::clock) || value.has(Op::duration)) may_miss("a time is used where the guide needs a fixed value");
}

void Model::may_miss(std::string reason) {
    if (gap.empty()) gap = std::move(reason);
}

}  // namespace hence::guide::open
