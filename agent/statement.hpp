// The forms in which agents hold facts and goals.
#pragma once

#include <algorithm>
#include <vector>

#include "agent/phrase.hpp"

namespace hence::agent {

// Says that the subject has the value, or with a null value that it is not known. Two statements with one subject are
// rivals. The subject is one of these:
//   a fluent     (value t-now f)
//   an atom      (road a b), whose value is true or false
//   a happening  (interval (value TIME f) PERIOD), or the same of an occurrence; the period is 0 if it happens once
//   a formula    anything else without variables, such as a bound; its value is true
struct Statement {
    Phrase subject, value;
};

inline bool is_fluent(const Phrase& subject) { return subject.is(Op::value); }
inline bool is_atom(const Phrase& subject) { return subject.is(Op::symbol); }
inline bool is_happening(const Phrase& subject) { return subject.is(Op::interval); }
inline bool is_formula(const Phrase& subject) { return subject.op() >= Op::equal; }

// A goal, with what it takes to keep an eye on it.
struct Objective {
    Phrase stated, closed;          // as in Goal
    Phrase shown;                   // without the times that go without saying
    std::vector<Statement> parts;   // the fluents that it reads; one that it simply sets equal to a value has that
    std::vector<Statement> denied;  // values that it asks them not to have
    bool plain = true;              // those values are all that it asks
    bool vague = false;             // it may also read fluents that are not among the parts
    bool drifts = false;            // its truth may change with the clock alone

    bool concerns(const Phrase& subject) const {
        return vague || !is_fluent(subject) || std::ranges::contains(parts, subject, &Statement::subject);
    }
};

// Agents reason about themselves as agent-self, so that one's lemma serves another. This renames on the way in and out.
// One whom the axioms name must reason under that name, and then it is agent-self that is renamed.
struct Persona {
    Phrase name;   // as others know it
    Phrase inner;  // as it reasons
    Phrase other;  // the one of `name` and agent-self that is not `inner`; null if they are the same

    Phrase inward(Phrasebook& book, const Phrase& phrase) const {
        return other ? book.replace(phrase, other, inner) : phrase;
    }
    Phrase outward(Phrasebook& book, const Phrase& phrase) const {
        return name == inner ? phrase : book.replace(phrase, inner, name);
    }
};

}  // namespace hence::agent
