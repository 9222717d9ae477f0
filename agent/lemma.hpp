// A proved plan, cut down to what following it takes: its steps, the facts that its proof cites, and what it assumes
// will persist. Only a Theorem makes one. A proof holds wherever its premises do, so a lemma serves any agent that
// believes those.
#pragma once

#include <deque>
#include <optional>

#include "agent/beliefs.hpp"
#include "prover/kernel/theorem.hpp"

namespace hence::agent {

struct Step {
    Phrase actor, action;
    std::uint32_t number = 0;  // from 1, as its run-time values have it
    std::optional<Rational> start, duration;
};

// Steps to be proved again. Nothing acts on a draft.
struct Draft {
    std::vector<Step> steps;
    std::optional<Rational> end;
};

// The proof needs the subject left as it is from the start of step `from` to the finish of step `to`.
struct Watch {
    Phrase subject;
    Phrase expected;  // null if the proof does not say
    std::uint32_t from = 0, to = 0;
};

class Lemma {
public:
    // `situation` is the theory of what the agent believed, under the context given.
    Lemma(const Theorem& theorem, const Theory& situation, Commons& commons, Phrase believed_context);

    // Whether the proof is a proof for these beliefs too, contexts and clocks apart.
    bool premises_hold(const Beliefs& beliefs) const;
    // Whether the agent has what the plan would go to the trouble of getting.
    bool is_wasteful_for(const Beliefs& beliefs) const;
    std::span<const Watch> watches_on(const Phrase& subject) const;

    Draft plan;
    std::vector<Statement> premises;
    std::vector<Watch> watches;      // those on one subject together
    std::vector<Watch> to_be_named;  // on subjects with run-time values in them
    std::vector<Phrase> distinctness;
    std::vector<std::string> hopes;
    Phrase planner, context;
    bool is_hopeful = false;  // it was proved from more than the agent believes
    bool branches = false;    // the steps lead only as far as a test, and what comes next depends on it

private:
    void read_line(const Line& line, const Theory& situation, Commons& commons);
    void read_persistence(const Theorem& theorem, const Theory& situation, Commons& commons);

    std::vector<Statement> gains_;  // values that the steps bring about, and that were not so at the outset
};

// The lemmas of one crowd, by goal. The oldest make room for new ones.
class Library {
public:
    void add(const Phrase& goal, std::shared_ptr<const Lemma> lemma);
    // One whose premises hold, and with the agent's context if there is such a one. Null if there is none.
    const std::shared_ptr<const Lemma>* find(const Phrase& goal, const Beliefs& beliefs) const;

private:
    static constexpr std::size_t most_lemmas = 4096, most_for_a_goal = 32;

    Map<Phrase, std::vector<std::shared_ptr<const Lemma>>> by_goal_;
    std::deque<Phrase> order_;  // one entry for each lemma
};

}  // namespace hence::agent
