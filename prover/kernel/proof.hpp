// A natural-deduction proof in Fitch style. It is plain data and means nothing until the kernel has checked it.
// docs/proofs.md gives each rule in full.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "logic/containers.hpp"
#include "logic/term.hpp"

namespace hence {

enum class LineId : std::uint32_t {};

// Each comment gives the premises in order, then [the terms], then the conclusion. A witness is (x VALUE), for ?x.
enum class Rule : std::uint8_t {
    axiom,  // ⊢ A, which the theory states

    suppose,        // ⊢ A, opening a subproof
    fix,            // [@x...] ⊢ true, opening a subproof about new arbitrary things
    implies_intro,  // the innermost supposition A, B ⊢ (-> A B), closing its subproof
    not_intro,      // the innermost supposition A, false ⊢ (not A), likewise
    reductio,       // the innermost supposition (not A), false ⊢ A, likewise
    forall_intro,   // the innermost fix, A(@x...) ⊢ (forall (?x...) A), likewise

    and_intro,     // A, B... ⊢ (and A B...)
    and_elim,      // (and ... A ...) ⊢ A
    or_intro,      // A ⊢ (or ... A ...)
    or_elim,       // (or A B...), (-> A C), (-> B C)... ⊢ C
    implies_elim,  // (-> A B), A ⊢ B
    iff_intro,     // (-> A B), (-> B A) ⊢ (<-> A B)
    iff_elim,      // (<-> A B), one side ⊢ the other
    not_elim,      // A, (not A) ⊢ false
    false_elim,    // false ⊢ A
    forall_elim,   // (forall (?x...) A), [t...] ⊢ A(t...)
    exists_intro,  // A(t...), [t...] ⊢ (exists (?x...) A)
    exists_elim,   // (exists (?x...) A), [@x...] ⊢ A(@x...), with new names that last to the end of the subproof
    equal_elim,    // (= s t), A ⊢ A with some s and t swapped, but not under knows, standard-id or occurs

    evaluate,    // A..., [witnesses] ⊢ B, which simplifies to true given the premises (see Evaluator and Evidence)
    arithmetic,  // A... ⊢ B, by Z3
    closed,      // ⊢ (= (value t-now f) false), for an unstated fluent of a closed world
    unfold,      // A... ⊢ (= (value t f) true), where a definition of f evaluates to true
    unfounded,   // A... ⊢ (and (= (value t f) false)...), where given these too, their definitions evaluate to false

    knows_elim,  // (knows a t A) ⊢ A, unless A speaks of standard identifiers
    knows_that,  // (knows a t A)... ⊢ (knows a t B), where B follows from the A by evaluation
    recall,      // (knows a t A) ⊢ (knows a u A), where u is no earlier than t

    // The rest tell the story in order of time. None may stand inside a subproof.
    ordering,     // ⊢ (before LAST NEXT) or (= (clock NEXT) n), bringing the next point into the story
    lasting,      // ⊢ (= (duration $i) n), for the step about to start
    occurrence,   // A..., [witnesses] ⊢ (occurs a $i action), where the premises show that it can start
    completion,   // A..., [witnesses] ⊢ (before (start $i) (finish $i)), where they show that it can finish
    narrated,     // A..., [witnesses] ⊢ the next formula on the agenda
    maintain,     // A..., [witnesses] ⊢ a constraint or throughout-condition that the last event put in doubt
    distinct,     // ⊢ (not (= $x t)), which only a persistence or an event may cite
    persistence,  // A... ⊢ (not (occlude (interval t u) f)), where they show that each event between leaves f alone
    persist,      // a persistence, and optionally (= (value t f) v) ⊢ (= (value u f) v), in either direction
    precedes,     // ⊢ (before t u) or its negation, as the story has the two points
    explanation,  // (= (value t f) v), (= (value u f) w) ⊢ what made the change, in an answer (see explain_change)
    conclude,     // A..., [witnesses] ⊢ the goal, by evaluation. This is the last line of its stage.

    // For what is uncertain. A plan that branches is told in stages, each with a story of its own.
    frame,   // ⊢ (or (= (value (finish $i) f) (value (start $i) f)) C...), with a C for each effect that may set f
    retain,  // what is known at t of the state then, and persistence of its fluents until u ⊢ the same of u
    lemma,   // ⊢ H, opening a stage that goes on from any state, called (finish $i-0), of which H is known
    branch,  // (-> C H)..., what is known of each C, [stage...] ⊢ the goal, by cases. This ends a stage too.
};

struct Line {
    Term formula;
    Rule rule;
    SmallVector<LineId> premises;
    SmallVector<Term, 2> terms;
};

struct Proof {
    enum class Claim : std::uint8_t {
        plan,    // the goal holds after the occurrences assumed; it may not rest on a contradiction in the theory
        answer,  // the goal as stated holds with no occurrence assumed
    };
    Claim claim = Claim::plan;
    std::vector<Line> lines;

    const Line& operator[](LineId id) const { return lines[index(id)]; }
    LineId add(Line line) {
        lines.push_back(std::move(line));
        return static_cast<LineId>(lines.size() - 1);
    }
};

std::string_view rule_name(Rule rule);
std::optional<Rule> rule_named(std::string_view name);

constexpr bool opens_subproof(Rule rule) { return rule == Rule::suppose || rule == Rule::fix; }
constexpr bool closes_subproof(Rule rule) { return rule >= Rule::implies_intro && rule <= Rule::forall_intro; }

}  // namespace hence
