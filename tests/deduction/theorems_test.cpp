// The first-order prover, through `ask`. Whatever it calls proved has passed the kernel.
#include <fmt/core.h>

#include <random>

#include "prover/deduction/answer.hpp"
#include "prover/deduction/axioms.hpp"
#include "prover/deduction/derive.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/theories.hpp"

namespace hence::test {
namespace {

using Verdict = Reply::Verdict;

Verdict verdict_on(const std::string& axioms, const std::string& goal) {
    Session session(fmt::format("{} (goal {})", axioms, goal));
    return ask(session.query).verdict;
}

// The rules of the proof's lines, without the axioms and the last.
std::string rules_of_proof(const std::string& axioms, const std::string& goal) {
    Session session(fmt::format("{} (goal {})", axioms, goal));
    Proof proof{Proof::Claim::answer};
    const Term formula = session.loaded.theory.goal()->stated;
    const std::vector<LineId> hypotheses = deduction::cite_axioms(session.query, proof, formula);
    REQUIRE(deduction::derive(session.query, proof, hypotheses, formula, 1'000'000).line);
    std::string rules;
    for (const Line& line : std::span(proof.lines).subspan(hypotheses.size())) {
        rules.append(rules.empty() ? "" : " ").append(rule_name(line.rule));
    }
    return rules;
}

// (<-> (p1) (<-> (p2) ... (<-> (p1) (<-> (p2) ... (pN))))), in which each atom appears twice.
std::string parity_chain(int atoms) {
    std::string chain = fmt::format("(p{})", atoms);
    for (int i = 2 * atoms - 2; i >= 0; --i) chain = fmt::format("(<-> (p{}) {})", i % atoms + 1, chain);
    return chain;
}

// Random sentences over one relation, with their truth in every structure of two things.
class Sentences {
public:
    struct Sentence {
        std::string text;
        // Bit 4r + 2x + y is its truth when the relation's table is r and ?x and ?y are those things.
        std::uint64_t truths;
    };

    Sentence next() { return quantified(0, quantified(1, formula(3))); }

private:
    template <class Test>
    static std::uint64_t table(const Test& test) {
        std::uint64_t truths = 0;
        for (unsigned bit = 0; bit < 64; ++bit) truths |= std::uint64_t{test(bit)} << bit;
        return truths;
    }
    static std::string_view name(unsigned variable) { return variable == 0 ? "?y" : "?x"; }
    unsigned pick(unsigned count) { return static_cast<unsigned>(random_() % count); }

    Sentence quantified(unsigned variable, const Sentence& body) {
        const bool all = pick(2) == 0;
        const auto holds = [&](unsigned bit) {
            const bool here = (body.truths >> bit & 1U) != 0;
            const bool there = (body.truths >> (bit ^ (1U << variable)) & 1U) != 0;
            return all ? here && there : here || there;
        };
        return {fmt::format("({} ({}) {})", all ? "forall" : "exists", name(variable), body.text), table(holds)};
    }

    Sentence formula(int depth) {
        if (depth == 0) {
            const unsigned first = pick(2);
            const unsigned second = pick(2);
            const auto related = [&](unsigned bit) {
                return (bit >> 2 >> (2 * (bit >> first & 1U) + (bit >> second & 1U)) & 1U) != 0;
            };
            return {fmt::format("(r {} {})", name(first), name(second)), table(related)};
        }
        const Sentence a = formula(depth - 1);
        const Sentence b = formula(depth - 1);
        switch (pick(6)) {
            case 0: return {fmt::format("(and {} {})", a.text, b.text), a.truths & b.truths};
            case 1: return {fmt::format("(or {} {})", a.text, b.text), a.truths | b.truths};
            case 2: return {fmt::format("(-> {} {})", a.text, b.text), ~a.truths | b.truths};
            case 3: return {fmt::format("(<-> {} {})", a.text, b.text), ~(a.truths ^ b.truths)};
            case 4: return {fmt::format("(not {})", a.text), ~a.truths};
            default: return quantified(pick(2), a);
        }
    }

    std::mt19937 random_{7};
};

TEST_CASE("classical tautologies are proved") {
    const std::string goal = GENERATE(
        as<std::string>{}, "(or (rain) (not (rain)))", "(-> (not (not (not (not (rain))))) (rain))",
        "(-> (-> (-> (rain) (wet)) (rain)) (rain))", "(<-> (not (and (rain) (sun))) (or (not (rain)) (not (sun))))",
        "(or (<-> (rain) (sun)) (<-> (sun) (wind)) (<-> (wind) (rain)))", "(-> (and (rain) false) (sun))");
    CAPTURE(goal);
    CHECK(verdict_on("", goal) == Verdict::yes);
}

TEST_CASE("quantifiers are reasoned about in full") {
    CHECK(verdict_on("", "(exists (?x) (-> (drinks ?x) (forall (?y) (drinks ?y))))") == Verdict::yes);
    CHECK(verdict_on("", "(exists (?b) (forall (?x) (<-> (shaves ?b ?x) (not (shaves ?x ?x)))))") == Verdict::no);
    CHECK(verdict_on("(forall (?x) (exists (?y) (trusts ?x ?y))) (-> (trusts ?x ?y) (trusts ?y ?x))"
                     "(-> (and (trusts ?x ?y) (trusts ?y ?z)) (trusts ?x ?z))",
                     "(forall (?x) (trusts ?x ?x))") == Verdict::yes);
    CHECK(verdict_on("(-> (not (rich ?x)) (rich (father ?x)))",
                     "(exists (?x) (and (rich ?x) (rich (father (father ?x)))))") == Verdict::yes);
}

TEST_CASE("equals may be swapped, and identifiers differ") {
    CHECK(verdict_on("(exists (?x) (forall (?y) (<-> (king ?y) (= ?y ?x))))",
                     "(forall (?x ?y) (-> (and (king ?x) (king ?y)) (= ?y ?x)))") == Verdict::yes);
    CHECK(verdict_on("(-> (heir ?x) (or (= ?x ann) (= ?x bob)))", "(heir cid)") == Verdict::no);
    CHECK(verdict_on("", "(forall (?x ?y ?z) (-> (= (pair ?x ?y) (pair ?y ?z)) (= ?x ?z)))") == Verdict::yes);
    CHECK(verdict_on("(= (value t-now king) (value t-now thief)) (holds t-now (rich (value t-now thief)))",
                     "(holds t-now (rich (value t-now king)))") == Verdict::yes);
}

TEST_CASE("arithmetic joins in, whether its values are known or not") {
    CHECK(verdict_on("(level 0) (-> (and (level ?n) (< ?n 9)) (level (+ ?n 1)))",
                     "(exists (?n) (and (level ?n) (> ?n 8)))") == Verdict::yes);
    CHECK(verdict_on("(or (> (value t-now gold) 9) (< (value t-now gold) 0)) (<-> (> (value t-now gold) 5) (proud))"
                     "(-> (< (value t-now gold) 1) (meek))",
                     "(or (proud) (meek))") == Verdict::yes);
}

TEST_CASE("an agent knows what follows from what it knows, and no more") {
    const std::string theory = "(knows bob t-now (-> (rain) (wet))) (knows bob t-now (rain)) (cold)";
    CHECK(verdict_on(theory, "(and (wet) (knows bob t-now (wet)))") == Verdict::yes);
    CHECK(verdict_on(theory, "(knows bob t-now (cold))") == Verdict::unknown);
}

TEST_CASE("what does not follow is unknown, and the search says so without running out") {
    CHECK(verdict_on("(-> (rain) (wet)) (wet)", "(rain)") == Verdict::unknown);
    CHECK(verdict_on("(exists (?x) (tall ?x)) (exists (?x) (fair ?x))", "(exists (?x) (and (tall ?x) (fair ?x)))") ==
          Verdict::unknown);
    CHECK(verdict_on("(forall (?x) (exists (?y) (mother ?y ?x)))", "(exists (?y) (forall (?x) (mother ?y ?x)))") ==
          Verdict::unknown);
}

TEST_CASE("with only infinite counter-models it stops at the work allowed, and writes nothing") {
    Session session("(forall (?x) (exists (?y) (above ?y ?x))) (-> (and (above ?x ?y) (above ?y ?z)) (above ?x ?z))");
    Proof proof{Proof::Claim::answer};
    const Term goal = session.term("(exists (?x) (above ?x ?x))");
    const std::vector<LineId> hypotheses = deduction::cite_axioms(session.query, proof, goal);
    const deduction::Derivation derivation = deduction::derive(session.query, proof, hypotheses, goal, 200'000);
    CHECK_FALSE(derivation.line);
    CHECK_FALSE(derivation.saturated);
    CHECK(proof.lines.size() == hypotheses.size());
    CHECK(session.budget.spent() < 220'000);
}

TEST_CASE("easy goals get the proofs that a person would write") {
    CHECK(rules_of_proof("(smith bob) (-> (smith ?x) (strong ?x))", "(strong bob)") == "forall-elim implies-elim");
    CHECK(rules_of_proof("", "(-> (and (rain) (wind)) (and (wind) (rain)))") ==
          "suppose and-elim and-elim and-intro implies-intro");
    CHECK(rules_of_proof("(-> (smith ?x) (strong ?x))", "(-> (exists (?x) (smith ?x)) (exists (?y) (strong ?y)))") ==
          "suppose exists-elim forall-elim implies-elim exists-intro implies-intro");
}

TEST_CASE("a chain of equivalences has a proof far shorter than its truth table") {
    Session session(fmt::format("(goal {})", parity_chain(24)));
    const Reply reply = ask(session.query);
    REQUIRE(reply.verdict == Verdict::yes);
    CHECK(reply.theorem->proof().lines.size() < 100'000);
}

TEST_CASE("a plan's proof makes no use of a contradiction in the theory") {
    const auto proves_it = [](Proof::Claim claim) {
        Session session("(forall (?x) (or (odd ?x) (mad ?x))) (forall (?x) (not (or (odd ?x) (mad ?x))))");
        Proof proof{claim};
        const Term goal = session.term("(and (odd bob) false)");
        return deduction::derive(session.query, proof, deduction::cite_axioms(session.query, proof, goal), goal,
                                 100'000)
            .line.has_value();
    };
    CHECK(proves_it(Proof::Claim::answer));
    CHECK_FALSE(proves_it(Proof::Claim::plan));
}

TEST_CASE("verdicts on random sentences agree with their truth tables") {
    Sentences sentences;
    int proved = 0;
    int open = 0;
    for (int round = 0; round < 150; ++round) {
        const auto [text, truths] = sentences.next();
        CAPTURE(text);
        const Verdict verdict = verdict_on("", text);
        CHECK((verdict != Verdict::yes || truths == ~std::uint64_t{0}));
        CHECK((verdict != Verdict::no || truths == 0));
        proved += verdict == Verdict::yes || verdict == Verdict::no ? 1 : 0;
        open += verdict == Verdict::unknown ? 1 : 0;
        // No counter-model may be claimed for what must hold.
        CHECK(verdict_on("", fmt::format("(exists (?z) (<-> {0} (not (not (or {0} (and {0} (r ?z ?z)))))))", text)) ==
              Verdict::yes);
    }
    CHECK(proved > 10);
    CHECK(proved + open == 150);
}

}  // namespace
}  // namespace hence::test
