// One question for the prover, posed by an agent. Solving it may be paused, and meanwhile the agent's beliefs may
// change: the lemma that comes out has its premises compared with them again before it is followed.
#pragma once

#include <functional>

#include "agent/lemma.hpp"
#include "prover/advice.hpp"

namespace hence::agent {

struct Problem {
    GoalId goal{};
    std::shared_ptr<const Objective> objective;
    std::vector<Draft> drafts;  // tried first, in order
    bool may_search = true;
    std::vector<Statement> supposed;  // values in place of those believed
    std::vector<Phrase> under_way;    // occurrences that have begun, at numbered times
    std::vector<Phrase> shunned;      // actions that the plan must do without; a variable stands for anything
};

struct Solution {
    std::shared_ptr<const Lemma> lemma;
    bool searched = false;
    bool is_impossible = false;  // there is no plan, for certain
    std::string reason;          // if there is no lemma
    std::uint64_t version = 0;   // of the beliefs that it was solved under
};

// Runs a call into the game. A planner on a stack of its own does that on the game's stack.
using Outside = std::function<void(const std::function<void()>&)>;

// The theory of what the agent believes, with the problem's goal.
Theory situation(const Beliefs& beliefs, const Problem& problem, Budget& budget, const Outside& outside = {});

Advice advice_of(const Draft& draft, Phrasebook& book, Terms& terms);

// Turns each open argument into a variable, as advice and goals have them.
Term with_variables(Terms& terms, Term term);

// A limit, or beliefs that break a constraint, end in a reason.
Solution solve(const Beliefs& beliefs, const Problem& problem, Budget& budget, const Outside& outside);

}  // namespace hence::agent
