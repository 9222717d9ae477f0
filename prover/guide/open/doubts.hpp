// The guide proves each condition outright. Reasoning by cases may prove more: that a door opens whether or not it is
// locked. This notes where that might matter, so that "no plan" is then claimed only if some one world has none.
#pragma once

#include <vector>

#include "logic/bindings.hpp"

namespace hence::guide::open {

class Model;
struct Network;
enum class Atom : std::uint32_t;

// Identifiers for some unknowns, truth values for some atoms, and for some disjunctions the part that holds.
using Guesses = Map<Term, Term>;

// What a condition rests on that can be neither proved nor refuted.
enum class Doubt : std::uint8_t {
    none,
    plain,    // equations and atoms, which all fail in a world where each unknown is something new
    denial,   // also their negations, or comparisons
    tangled,  // things that may contradict each other
};

class Doubts {
public:
    // A condition rests on a statement about values that can be neither proved nor refuted.
    void note(Term statement) { statements_.insert(statement); }
    // The same for one of several alternatives, of which any will do.
    void note_alternative(Term statement, bool positive);
    // Such conditions may cover all cases between them, or contradict each other.
    void note_interplay() { interplay_ = true; }
    // A variable has become unknown because it may have been given this value.
    void note_blur(Atom atom, Doubt cause) { blurs_[atom] = std::max(blurs_[atom], cause); }

    // False if each plan that the network rejects fails in some world.
    bool may_matter(const Model& model, const Network& network) const;
    // A few worlds that settle the statements in different ways, as far as the premises leave them free.
    std::vector<Guesses> worlds(const Model& model) const;

private:
    // The comparisons among alternatives that cannot all be made to fail by pushing each unknown to one extreme.
    Set<Term> contested(const Model& model) const;

    Set<Term> statements_;
    Map<Atom, Doubt> blurs_;
    Map<std::pair<Term, bool>, Set<Term>> leanings_;  // the alternatives that ask for an unknown to be large, or small
    bool interplay_ = false;
};

}  // namespace hence::guide::open
