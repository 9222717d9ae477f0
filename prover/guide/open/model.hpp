// The ground model that the open-world guide grows backwards from the goal: the variables that matter, the values
// that they may take, and the steps between them. It says what the agent can prove, so a fluent whose value is not
// known holds an unknown, and having learned an unknown is a variable like any other.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "prover/guide/open/achievers.hpp"
#include "prover/guide/open/premises.hpp"

namespace hence::guide::open {

enum class VariableId : std::uint32_t { none = UINT32_MAX };
enum class Atom : std::uint32_t {};  // a variable has a value
enum class JobId : std::uint32_t {};

struct Literal {
    Atom atom;
    VariableId variable;
    bool positive = true;

    Literal operator!() const { return {atom, variable, !positive}; }
    friend bool operator==(Literal, Literal) = default;
};

// A conjunction.
using Case = SmallVector<Literal, 6>;

// Whether the case has the literal, rules it out, or neither.
Verdict status(const Case& given, Literal literal);
// False if the case rules the literal out.
bool assume(Case& given, Literal literal);
bool assume(Case& given, const Case& more);

// A variable goes by its subject. That of a fluent is the fluent, and the others have shapes that no fluent has:
//   (standard-id U)          flag: the unknown U has been learned, or the truth of the statement U observed
//   (occurs AGENT i ACTION)  flag: the action has been done
//   (or TIME VALUE...)       flag: a milestone of the goal has been reached, with those values for its variables
//   (occlude AXIOM F)        flag: F, an instance of that constraint, has been disturbed
//   t-now                    flag: the latest thing done was a test, so the stage is at its end
//   t-end                    derived: some such instance does not hold
//   (and ATOM)               derived: what rules conclude of the atom
//   (not FLUENT)             derived: the defined fluent is not provably false
//   (knows AGENT t-end S)    finding: how a test of the statement S turned out
struct Variable {
    enum class Kind : std::uint8_t {
        fixed,       // a fluent that nothing changes
        fluent,      // one with a list of values
        quantity,    // one that the search calculates
        flag,        // false at first
        comparison,  // of a sum of quantities with zero
        derived,     // by rules; it has no subject if it only abbreviates a condition
        finding,     // see findings.hpp
    };
    Kind kind;
    Term subject, initial;
    SmallVector<Atom, 2> possible;
    std::uint8_t wanted = neither;
    bool vague = false;    // it may take a vague value
    bool exposed = false;  // it is over an unknown, and is used where that need not have been learned
};

struct AtomInfo {
    VariableId variable;
    Term value;
    bool possible = false;
};

// The conditions of two writes to one variable never hold together.
struct Write {
    VariableId variable;
    Term value;
    Case condition;
    Term name = {};  // if it teaches an unknown: the term by which the plan can then refer to it
};

struct Event {
    Case precondition;
    std::vector<Write> writes;
};

struct Step {
    Term agent, action, cost;  // a milestone of the goal has no agent and no action
    Event start;
    Case throughout = {};
    std::optional<Event> finish = {};  // of a durative action
};

// What happens whatever the agent does. A positive period repeats it.
struct Occasion {
    Rational time, period;
    std::vector<Write> writes;
};

struct Derivation {
    Atom head;
    Case body;
};

// An occurrence that was wanted for the sake of a variable, or the goal, has a condition that can never be proved.
struct Failure {
    Term purpose, occurs, obstacle;
};

struct Network {
    std::vector<Step> steps;
    std::vector<Derivation> derivations;
    std::vector<Occasion> occasions;
    std::vector<Failure> failures;
    std::optional<Case> goal;  // unless it can never hold
    Term metric;
};

// Calls `visit(condition, is_required)` on each condition. The goal and what steps need are required.
template <class Visit>
void for_each_case(const Network& network, const Visit& visit) {
    const auto visit_writes = [&](const std::vector<Write>& writes) {
        for (const Write& write : writes) visit(write.condition, false);
    };
    if (network.goal) visit(*network.goal, true);
    for (const Step& step : network.steps) {
        visit(step.start.precondition, true);
        visit_writes(step.start.writes);
        if (!step.finish) continue;
        visit(step.throughout, true);
        visit(step.finish->precondition, true);
        visit_writes(step.finish->writes);
    }
    for (const Occasion& occasion : network.occasions) visit_writes(occasion.writes);
    for (const Derivation& derivation : network.derivations) visit(derivation.body, false);
}

enum class Topic : std::uint8_t {
    presence,   // a variable with this subject appears
    values,     // it takes a new value
    vagueness,  // it takes a vague one
    name,       // a fluent with this name appears
    exposure,   // one is exposed
    use,        // this unknown, which an effect leaves, appears in a new value or a new fluent
};

// How much detail a model keeps, past which values become summaries, and how hard it is searched.
struct Effort {
    std::size_t nesting;      // of unknowns
    std::size_t values;       // that one term of the theory may work out to
    std::size_t samples = 1;  // of the unknown numbers
    std::uint64_t work;       // for each search that need not end, and for grounding
    bool may_ground_long = false;
    // A cautious model fails each test that depends on a summary, so its plans are real. A hopeful one passes it, and
    // has no quantities: it is finite, and has a plan if the theory does.
    bool hopeful = false;
    // A cautious model with findings, and without quantities.
    bool branching = false;
};

// What earlier models of the theory have shown about its numeric fluents.
struct Numbers {
    Set<Term> listed;              // those that cannot be quantities
    Map<Term, std::uint8_t> uses;  // which changes of them may be of use
};

class Model {
public:
    Model(Query& asked, const Achievers& index, const Effort& allowed, const Numbers& known, const Guesses& guesses);

    Variable& operator[](VariableId id) { return variables[index(id)]; }
    const Variable& operator[](VariableId id) const { return variables[index(id)]; }
    const AtomInfo& operator[](Atom atom) const { return atoms[index(atom)]; }

    VariableId find(Term subject) const;
    // These make the variable if it is new, and the grounder then looks for what may change it.
    VariableId fluent(Term subject);
    VariableId variable(Variable::Kind kind, Term subject, Term initial = {});
    Literal flag(Term subject);
    Literal learned(Term unknown) { return flag(terms.make(Op::standard_id, {unknown})); }

    Literal literal(VariableId id, Term value);
    Literal truth(VariableId id) { return literal(id, terms.boolean(true)); }
    // Notes that the variable may take the value. It is no news to an agent that had to name the value to put it there.
    void allow(VariableId id, Term value, bool is_news = true);
    // For each quantity in the value.
    void want(Term value, std::uint8_t direction);

    // A literal that holds exactly where one of the cases does.
    Literal any_of(std::span<const Case> cases);
    // Adds to `given` that `excluded` fails. False if it cannot.
    bool exclude(Case& given, const Case& excluded);

    // The running job is to be done again when there is such news.
    void watch(Term key, Topic topic);
    void notify(Term key, Topic topic);

    // With each quantity replaced by its initial value.
    Term at_first(Term value) const;

    // Whether the value may provably equal, or perhaps stand for, a value that is another term.
    bool is_vague(Term value) const;

    // The model is given up for one in which the quantities in the value have lists of values.
    void list_values(Term value);
    // A search of this model may miss a plan.
    void may_miss(std::string reason);

    Query& query;
    Terms& terms;
    const Achievers& achievers;
    const Effort& effort;
    const Numbers& numbers;
    const Values values;
    Premises premises;
    Doubts doubts;

    std::deque<Variable> variables;
    std::vector<AtomInfo> atoms;
    std::vector<Derivation> abbreviations;

    Map<Term, std::vector<VariableId>> named, exposed;       // fluents by their names
    Map<Term, std::vector<VariableId>> built_on;             // by the effects' unknowns in their arguments
    Map<Term, std::vector<VariableId>> findings_about;       // by the effects' unknowns in their statements
    Map<Term, std::vector<Atom>> holding;                    // by the effects' unknowns in their values
    std::vector<Atom> news;                                  // values that the agent may want to find out
    std::vector<std::pair<VariableId, std::uint8_t>> wants;  // new directions of use

    JobId running{};
    std::vector<JobId> stale;

    Set<Term> to_list;
    bool summarised = false;  // a test has depended on a summary
    std::string gap;          // why a plan may be missed, if it may

private:
    Map<Term, VariableId> by_subject_;
    Map<std::pair<VariableId, Term>, Atom> by_value_;
    Map<std::pair<Term, Topic>, SmallVector<JobId>> watchers_;
};

}  // namespace hence::guide::open
