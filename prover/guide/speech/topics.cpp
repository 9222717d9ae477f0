#include "prover/guide/speech/topics.hpp"

#include <ranges>

#include "logic/laws.hpp"
#include "logic/tal/shapes.hpp"

namespace hence::guide::speech {
namespace {

// A fluent and the value that it is said to have, or an atom and `true`. Null for anything else.
std::pair<Term, Term> subject_of(Terms& terms, Term literal) {
    if (literal.is(Op::negation)) literal = literal[0];
    if (literal.is(Op::symbol)) return {literal, terms.boolean(true)};
    literal = as_assignment(terms, literal);
    return literal.is(Op::equal) && literal[0].is(Op::value) ? std::pair(literal[0][1], literal[1])
                                                             : std::pair<Term, Term>();
}

bool is_whether(Term formula) {
    return formula.is(Op::disjunction) && formula.size() == 2 && formula[0].is(Op::knows) && formula[1].is(Op::knows) &&
           formula[1][2].is(Op::negation) && formula[1][2][0] == formula[0][2] && formula[0][0] == formula[1][0];
}

}  // namespace

// The names have spaces, so that no theory can use them.
Topics::Topics(Terms& terms, Term planner, bool others_act)
    : terms_(terms),
      planner_(planner),
      others_act_(others_act),
      aware_(terms.name("awareness by")),
      informed_(terms.name("always knows")),
      value_(terms.name("of the value of")),
      whether_(terms.name("of whether")),
      that_(terms.name("knows that")) {}

bool Topics::has_others(Term formula, Term actor) const {
    bool found = false;
    for_each_part(formula, Op::knows, [&](Term knows) { found = found || is_other(knows[0], actor); });
    return found;
}

Term Topics::attitude(Term name, const TermList& agents, Term how, Term subject) {
    for (std::size_t i = agents.size(); i-- > 1;) how = terms_.apply(that_, {agents[i], how});
    return terms_.apply(name, {agents[0], how, subject});
}

Term Topics::condition(Term formula, Term actor) {
    if (!has_others(formula, actor)) return formula;
    return needs({}, {}, formula, actor);
}

// That the literal holds, and `who` is aware of what it is about.
Term Topics::needs_literal(const TermList& who, Term time, Term literal) {
    if (literal.is(Op::standard_id) && !literal[0].is(Op::value)) return terms_.boolean(true);
    if (literal.is(Op::standard_id)) return aware(time, who, value_, literal[0][1]);
    const auto [subject, value] = subject_of(terms_, literal);
    const Term known = terms_.make(Op::knows, {planner_, time, literal});
    if (!subject) {
        exact = exact && !literal.has(Op::value);
        return literal.has(Op::value) ? terms_.boolean(false) : known;
    }
    TermList ways{aware(time, who, value_, subject)};
    if (value.is_identifier() || literal.is(Op::negation)) ways.push_back(aware(time, who, whether(value), subject));
    if (has_informed) ways.push_back(attitude(informed_, who, value_, subject));
    return terms_.make(Op::conjunction, {known, terms_.disjunction(ways)});
}

// For the content under the knowledge of `agents`, the outermost first.
Term Topics::needs(TermList agents, Term time, Term content, Term actor) {
    if (agents.empty() && !has_others(content, actor)) return content;
    if (content.is(Op::knows)) {
        const Term agent = content[0];
        if (agents.empty() && !is_other(agent, actor)) return needs({}, content[1], content[2], actor);
        const bool is_outermost = agents.empty();
        agents.push_back(agent);
        const Term aware = needs(agents, content[1], content[2], actor);
        if (!is_outermost || agent.is_identifier() || agent != actor) return aware;
        // The one who acts may be the planning agent, which knows whatever it can prove.
        const Term is_planner = terms_.equal(agent, planner_);
        const Term other = terms_.make(Op::conjunction, {terms_.negation(is_planner), aware});
        const Term own = condition(terms_.make(Op::knows, {planner_, content[1], content[2]}), actor);
        return terms_.make(Op::disjunction, {terms_.make(Op::conjunction, {is_planner, own}), other});
    }
    const bool distributes =
        agents.empty() || content.is(Op::conjunction) || content.is(Op::exists) || is_whether(content);
    if (!is_connective(content.op()) || !distributes)
        return agents.empty() ? content : needs_literal(agents, time, content);
    TermList parts(content.args().begin(), content.args().end());
    for (std::size_t i = is_quantifier(content.op()) ? parts.size() - 1 : 0; i < parts.size(); ++i)
        parts[i] = needs(agents, time, parts[i], actor);
    if (const auto [subject, value] = is_whether(content) ? subject_of(terms_, content[0][2]) : std::pair<Term, Term>();
        subject) {
        agents.push_back(content[0][0]);
        parts.push_back(aware(content[0][1], agents, whether(value), subject));
    }
    return terms_.with_args(content, parts);
}

Term Topics::statement(Term formula, bool is_true) {
    const Term given = gives({}, formula, {}, is_true);
    return terms_.conjunction(conjuncts(given));
}

Term Topics::gives(TermList agents, Term formula, Term time, bool is_true) {
    const Term nothing = terms_.boolean(true);
    if (formula.is(Op::knows) || is_whether(formula)) {
        const Term knows = formula.is(Op::knows) ? formula : formula[0];
        // What an agent is known to know, it knows.
        const Term inner = is_true && !agents.empty() ? gives({}, formula, time, true) : nothing;
        agents.push_back(knows[0]);
        if (formula.is(Op::knows))
            return terms_.make(Op::conjunction, {inner, gives(agents, knows[2], knows[1], is_true)});
        const auto [subject, value] = subject_of(terms_, knows[2]);
        exact = exact && subject;
        if (!subject) return inner;
        return terms_.make(Op::conjunction, {inner, aware(knows[1], agents, whether(value), subject)});
    }
    if (formula.is(Op::conjunction) || (formula.has(Op::knows) && is_quantifier(formula.op()))) {
        TermList parts;
        for (const Term part : formula.is(Op::conjunction) ? formula.args() : formula.args().last(1)) {
            for (const Term given : conjuncts(gives(agents, part, time, is_true))) {
                const auto is_in_it = [&](Term variable) { return contains(given, variable); };
                if (!formula.is(Op::exists) || std::ranges::none_of(formula.bound(), is_in_it)) parts.push_back(given);
            }
        }
        return terms_.conjunction(parts);
    }
    if (agents.empty() && formula.is(Op::implies) && formula[1].has(Op::knows))
        return terms_.implies(condition(formula[0]), statement(formula[1], is_true));
    if (agents.empty()) {
        exact = exact && (!formula.has(Op::knows) || formula.is(Op::negation));
        return formula.has(Op::knows) ? nothing : formula;
    }
    if (formula.is(Op::standard_id))
        return formula[0].is(Op::value) ? aware(time, agents, value_, formula[0][1]) : nothing;
    const auto [subject, value] = subject_of(terms_, formula);
    exact = exact && subject;
    const Term truth = is_true ? formula : nothing;
    if (!subject) return truth;
    if (time.is(Op::variable)) return attitude(informed_, agents, value_, subject);
    const Term how = formula.is(Op::equal) ? value_ : whether(value);
    return terms_.make(Op::conjunction, {aware(time, agents, how, subject), truth});
}

Term Topics::forgetting(Term fluent, Term time) {
    const Term awareness = terms_.apply(aware_, {terms_.variable("any agent"), terms_.variable("any way"), fluent});
    return terms_.holds(time, awareness, false);
}

Term Topics::knowledge(Term formula) {
    const bool is_assertion = formula.is(Op::equal) && formula[0].is(Op::value) && formula[1].is(Op::truth);
    if (!is_assertion || !is_awareness(formula[0][1])) return {};
    const Term time = formula[0][0], value = terms_.value(time, formula[0][1][2]);
    TermList outer;
    Term who = formula[0][1][0], how = formula[0][1][1];
    for (; how.head() == that_; how = how[1]) outer.push_back(std::exchange(who, how[0]));
    const Term answer = terms_.variable("answer");
    Term known = how == value_ ? terms_.make(Op::exists, {answer, knows_value(terms_, who, time, value, answer)})
                               : knows_whether(terms_, who, time, terms_.equal(value, how[0]));
    for (const auto& agent : outer | std::views::reverse) known = terms_.make(Op::knows, {agent, time, known});
    return known;
}

}  // namespace hence::guide::speech
