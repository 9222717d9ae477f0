#include "prover/guide/open/reader.hpp"

namespace hence::guide::open {

Literal possibly(Model& model, Term fluent) {
    return model.truth(model.variable(Variable::Kind::derived, model.terms.negation(fluent)));
}

bool is_defined(const Domain& domain, Term fluent) {
    return std::ranges::any_of(domain.definitions,
                               [&](const Definition& definition) { return definition.fluent.head() == fluent.head(); });
}

void Reader::begin(Term scope, Term occurs, Phase at, bool exploring) {
    scope_ = scope;
    action = occurs;
    phase = at;
    exploring_ = exploring;
}

void Reader::look_back(const Action& durative, const Case& at_start) {
    durative_ = &durative;
    at_start_ = &at_start;
}

bool Reader::stop_looking_back() {
    durative_ = nullptr;
    if (need_at_start_) need_ = *need_at_start_;
    return !std::exchange(need_at_start_, {});
}

bool Reader::is_present(Term time, Term fluent) const {
    if (time.is(Op::now) || time.is(Op::number)) return false;
    return !durative_ || !time.is(Op::start) || model_.achievers.is_steady(fluent.head(), *durative_);
}

bool Reader::is_named(Term term) const {
    bool named = true;
    for_each_unknown(term, [&](Term unknown) { named = named && action && contains(action, unknown); });
    return named;
}

Term Reader::value(Term term, Way& way) {
    if (term.is_identifier()) return term;
    if (term.is(Op::variable) || term.is(Op::fresh)) {
        const Term bound = way.bindings[term];
        if (!bound) ask_for(term);
        return bound || term.is(Op::variable) ? bound : model_.values.forgotten;
    }
    if (term.is(Op::value)) {
        const Term fluent = applied(term[1], way);
        return fluent ? read(term[0], fluent, way) : Term();
    }
    if (term.is(Op::symbol)) {
        const Term built = applied(term, way);
        return built ? rationed(term, built) : Term();
    }
    if (is_arithmetic(term.op())) {
        Term left = value(term[0], way), right = left ? value(term[1], way) : Term();
        if (!right) return {};
        if (has_summary(left) || has_summary(right)) {
            model_.list_values(terms_.equal(left, right));
            for (Term* side : {&left, &right}) *side = model_.premises.blurred(*side);
        }
        const Term result = model_.values.calculate(term.op(), left, right);
        return has_quantity(result) ? result : rationed(term, result);
    }
    return time(term, way);
}

// The clock is read at the event at hand, so the other end of a durative action lies a duration away.
Term Reader::time(Term term, Way& way) {
    if (is_time_point(term.op())) return term.is(Op::now) ? term : terms_.end();
    const Term clock = terms_.make(Op::clock, {terms_.end()}), duration = terms_.make(Op::duration, {terms_.end()});
    if (term.is(Op::duration)) return duration;
    const Term point = term.is(Op::clock) ? substitute(terms_, term[0], way.bindings) : term;
    if (point.is(Op::number)) return point;
    if (point.is(Op::now)) return terms_.number(model_.query.theory.now);
    if (!is_time_point(point.op())) {
        model_.may_miss("the guide cannot work out a time that is used as a value");
        return model_.values.forgotten;
    }
    const bool is_late = point.is(Op::finishing) || point.is(Op::finish);
    if (point.is(Op::end) || is_late == (durative_ != nullptr)) return clock;
    return terms_.make(is_late ? Op::add : Op::subtract, {clock, duration});
}

Term Reader::applied(Term term, Way& way) {
    if (term.is_identifier()) return term;
    if (!term.is(Op::symbol)) return listed(value(term, way));
    TermList args;
    for (const Term arg : term.args()) {
        if (!args.emplace_back(listed(value(arg, way)))) return {};
    }
    return terms_.with_args(term, args);
}

Term Reader::listed(Term value) {
    if (!value || !has_quantity(value)) return value;
    model_.list_values(value);
    return model_.values.forgotten;
}

// Arithmetic and constructors could make new values for ever.
Term Reader::rationed(Term source, Term result) {
    const bool is_stated = result.id() < model_.query.theory.shared_terms()->size();
    if (is_stated || result == model_.values.anything) return result;
    Results& made = results_[source];
    // A point has as many values as its coordinates have together.
    const auto is_coordinate = [](Term part) { return part.is(Op::number) || Values::is_numerals(part); };
    const bool is_point = result.is(Op::symbol) && std::ranges::all_of(result.args(), is_coordinate);
    const std::size_t most = model_.effort.values;
    if (made.terms.size() < (!is_point ? most : model_.effort.hopeful ? 32 * most : std::max(most, most * most / 64))) {
        if (result.is(Op::number)) made.largest = std::max(made.largest.value_or(result.number()), result.number());
        made.terms.insert(result);
    }
    if (made.terms.contains(result)) return result;
    model_.summarised = true;
    result = model_.premises.blurred(result);
    if (!result.is(Op::number) && !Values::is_numerals(result)) return model_.values.anything;
    const std::optional<Rational> least = Values::range(result).least;
    return model_.values.numerals(least && made.largest && *least >= *made.largest ? made.largest : std::nullopt);
}

bool Reader::has_variable(Term fluent) const {
    return fluent.is(Op::symbol) && !has_summary(fluent) && nesting(fluent) < model_.effort.nesting;
}

Term Reader::read(Term time, Term fluent, Way& way) {
    const Values& values = model_.values;
    if (!has_variable(fluent)) {
        bool only_unknowns = fluent.is(Op::symbol) && !model_.query.theory.domain().derived.contains(fluent.head());
        for_each_part(fluent, Op::open, [&](Term part) { only_unknowns = only_unknowns && part == values.forgotten; });
        return only_unknowns && !model_.achievers.may_write(fluent) ? values.forgotten : values.anything;
    }
    const VariableId id = model_.fluent(fluent);
    const Variable& variable = model_[id];
    const bool is_derived = variable.kind == Variable::Kind::derived;
    if (variable.kind == Variable::Kind::fixed || (time.is(Op::now) && !is_derived)) return variable.initial;
    if (!is_present(time, fluent)) {
        if (time.is(Op::start) && !is_derived) return earlier_value(id);
        model_.may_miss("the guide cannot work out a value at a time that is not the present");
        return values.forgotten;
    }
    if (is_derived) return derived_value(id, way);
    touch(id);
    if (time.is(Op::finish) && written) {
        for (const Write& write : *written) {
            const Verdict fires = write.variable == id ? settle(write.condition, way) : Verdict::no;
            if (fires != Verdict::no) return fires == Verdict::yes ? write.value : Term();
        }
    }
    return variable.kind == Variable::Kind::quantity ? values.quantity(fluent) : present_value(id, way);
}

void Reader::touch(VariableId id) {
    Variable& variable = model_[id];
    if (exploring_ || variable.exposed || is_named(variable.subject)) return;
    variable.exposed = true;
    model_.exposed[variable.subject.head()].push_back(id);
    model_.notify(variable.subject.head(), Topic::exposure);
}

Term Reader::earlier_value(VariableId id) {
    if (model_[id].kind == Variable::Kind::quantity) return listed(model_.values.quantity(model_[id].subject));
    Way start{{}, *at_start_};
    const Term value = present_value(id, start);
    if (!value) need_at_start_ = need_;
    return value ? value : model_.values.forgotten;
}

Term Reader::present_value(VariableId id, Way& way) {
    for (const Literal literal : way.literals) {
        if (literal.variable == id && literal.positive) return model_[literal.atom].value;
    }
    need_ = {.fluent = id};
    return {};
}

Term Reader::derived_value(VariableId id, Way& way) {
    const Term fluent = model_[id].subject;
    if (is_defined(model_.query.theory.domain(), fluent)) {
        const Verdict surely = settle({model_.truth(id)}, way);
        if (surely != Verdict::no) return surely == Verdict::yes ? terms_.boolean(true) : Term();
        const Verdict perhaps = settle({possibly(model_, fluent)}, way);
        if (perhaps == Verdict::unknown) return {};
        return perhaps == Verdict::yes ? model_.values.forgotten : terms_.boolean(false);
    }
    model_.watch(fluent, Topic::values);
    const auto is_ruled_out = [&](Atom atom) { return status(way.literals, {atom, id}) == Verdict::no; };
    const auto is_assumed = [&](Literal literal) { return literal.variable == id && literal.positive; };
    const bool has_none = std::ranges::all_of(model_[id].possible, is_ruled_out);
    return has_none && std::ranges::none_of(way.literals, is_assumed) ? model_.values.forgotten
                                                                      : present_value(id, way);
}

// If the way leaves the condition open, asks for it to be split.
Verdict Reader::settle(const Case& condition, const Way& way) {
    Verdict all = Verdict::yes;
    for (const Literal literal : condition) {
        const Verdict verdict = status(way.literals, literal);
        if (verdict == Verdict::no) return verdict;
        if (verdict == Verdict::yes) continue;
        need_ = {.literal = literal};
        all = verdict;
    }
    return all;
}

Ways Reader::split(const Way& way) {
    const Need need = need_;
    Ways ways;
    const auto narrow = [&](const Case& more) {
        if (!assume(ways.emplace_back(way).literals, more)) ways.pop_back();
    };
    if (need.variable) {
        std::vector<Term> candidates = pools_.candidates(scope_, need.variable);
        const Values& values = model_.values;
        if (seeks_counterexample && std::ranges::contains(candidates, values.spare) &&
            !std::ranges::contains(candidates, values.arbitrary)) {
            candidates.push_back(values.arbitrary);
        }
        for (const Term candidate : candidates) {
            ways.emplace_back(way).bindings.bind(need.variable, candidate);
            ways.back().chosen = true;
        }
    } else if (need.literal) {
        narrow({*need.literal});
        narrow({!*need.literal});
    } else {
        const Variable& variable = model_[need.fluent];
        model_.watch(variable.subject, Topic::values);
        ways.reserve(variable.possible.size());
        for (const Atom atom : variable.possible) narrow({{atom, need.fluent}});
        if (variable.kind == Variable::Kind::derived) {
            Case none;
            for (const Atom atom : variable.possible) none.push_back({atom, need.fluent, false});
            narrow(none);
        }
    }
    return ways;
}

}  // namespace hence::guide::open
