#include "prover/guide/open/findings.hpp"

namespace hence::guide::open {
namespace {

// Such as who knows a fluent's value. To find that out, one would have to find out who knows that, and so on for ever.
bool is_about_fluents(const Model& model, Term statement) {
    bool found = false;
    for_each_part(statement, Op::value, [&](Term unknown) {
        for (const Term arg : unknown[1].args()) found = found || model.find(arg) != VariableId::none;
    });
    return found;
}

}  // namespace

Question question_for(Terms& terms, Term statement, bool positive) {
    if (statement.is(Op::symbol)) return {statement, positive};
    if (statement.is(Op::equal)) {
        Term left = statement[0], right = statement[1];
        if (left.is_identifier() || (!right.is_identifier() && right < left)) std::swap(left, right);
        if (right.is(Op::falsity)) return {terms.equal(left, terms.boolean(true)), !positive};
        return {terms.equal(left, right), positive};
    }
    auto [relation, left, right] = inequality_of(statement, positive);
    if (relation == Op::less) std::swap(left, right);
    // A test can compare a run-time value with a number, but cannot calculate.
    if (const Linear excess(left, right); excess.parts.size() == 1) {
        const auto& [unknown, factor] = excess.parts[0];
        const Term bound = terms.number(-excess.constant / factor);
        std::tie(left, right) = factor > 0 ? std::pair(unknown, bound) : std::pair(bound, unknown);
    }
    return {terms.make(Op::at_most, {left, right}), relation == Op::at_most};
}

std::optional<Literal> found_to_hold(Model& model, Term statement, bool positive) {
    if (!model.effort.branching || has_summary(statement) || contains(statement, model.values.spare)) return {};
    const Question question = question_for(model.terms, statement, positive);
    const Term subject =
        model.terms.make(Op::knows, {model.query.theory.planner, model.terms.end(), question.statement});
    VariableId id = model.find(subject);
    if (id == VariableId::none) {
        if (is_about_fluents(model, statement)) return {};
        id = model.variable(Variable::Kind::finding, subject, model.values.spare);
        for (const bool truth : {false, true}) model.allow(id, model.terms.boolean(truth));
        for_each_part(question.statement, Op::fresh, [&](Term unknown) {
            model.findings_about[unknown].push_back(id);
            model.notify(unknown, Topic::use);
        });
        ways_to_tell(model, question.statement);  // makes the flags, so that the grounder looks for what sets them
    }
    return model.literal(id, model.terms.boolean(question.positive));
}

Literal undecided(Model& model, VariableId finding) { return model.literal(finding, model.values.spare); }

std::vector<Case> ways_to_tell(Model& model, Term statement) {
    std::vector<Case> ways{{model.learned(statement)}};
    if (statement.is(Op::symbol) || is_arithmetic(statement[0].op()) || is_arithmetic(statement[1].op())) return ways;
    Case& named = ways.emplace_back();
    for (const Term side : statement.args())
        for_each_unknown(side, [&](Term unknown) { assume(named, model.learned(unknown)); });
    return ways;
}

}  // namespace hence::guide::open
