// What the agents of one crowd have in common: the lore, the clock, the game's callbacks and a warm solver.
#pragma once

#include <memory>

#include "agent/agent.hpp"
#include "agent/statement.hpp"
#include "logic/load.hpp"
#include "prover/arithmetic/arithmetic.hpp"

namespace hence::agent {

constexpr std::int64_t largest_number = 1'000'000'000'000;

// Keeps six decimal places. Throws InputError for what is not a number of a sensible size.
Rational exact(double number);

struct Commons {
    struct Supplied {
        Crowd::Supplier supplier;
        Vocabulary::Signature signature;
        std::shared_ptr<const Source> source;  // what a proof gives as the origin of its values
    };

    Commons(std::shared_ptr<const Loaded> loaded, const Settings& chosen);

    // Throws InputError if the axioms speak of both this name and agent-self.
    Persona persona(const Phrase& name);
    // How an action by `actor` is judged in a world that calls everyone by name.
    Persona view_of(const Phrase& actor) const;

    Phrase subject(const Phrase& fluent) { return book.make(Op::value, {t_now, fluent}); }
    Phrase commitment(const Phrase& actor, const Phrase& action) {
        return subject(book.make(Op::symbol, {actor, action}, book.name("committed")));
    }
    const Phrase& boolean(bool value) const { return value ? truth : falsity; }
    // Whether the fluent or the atom is false unless stated.
    bool is_closed(const Phrase& subject) const;
    const Supplied* supplied(const Phrase& subject) const;

    // A subject or a statement as an author would write it.
    std::string describe(const Phrase& subject) const;
    std::string describe(const Statement& statement) const;

    const std::shared_ptr<const Loaded> lore;
    const Theory& theory;
    const Domain& domain;
    const Settings settings;
    Phrasebook book;
    Vocabulary vocabulary;
    Arithmetic arithmetic;
    Counts counts;
    Rational now;
    double time;

    const Phrase self, t_now, truth, falsity, from_lore, from_game;
    const bool speaks_of_clock;    // whether it can matter to an action when it is done
    Map<Phrase, Phrase> stated;    // the lore, by subject
    std::vector<Phrase> formulas;  // the rest of it, which each agent must be able to revise
    Map<Phrase, Supplied> suppliers;
    Map<Phrase, std::shared_ptr<Theory>> backdrops;  // see Beliefs::backdrop

private:
    Set<Term> in_axioms_;
};

// The ground part of a theory.
std::vector<Statement> statements_of(const Theory& theory, Phrasebook& book);

}  // namespace hence::agent
