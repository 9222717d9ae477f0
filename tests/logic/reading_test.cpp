// Numbers, terms and the TAL reader: text in, and a theory or a located error out.
#include "logic/print.hpp"
#include "logic/sexpr.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/theories.hpp"

namespace hence::test {
namespace {

std::string error_in(const std::string& text) { return load_error({text}); }

TEST_CASE("numbers are exact at any size, up to a stated limit") {
    const auto number = [](const char* text) { return Rational::parse(text).value(); };
    CHECK(number("0.1") + number("0.2") == number("0.3"));
    CHECK((number("2147483647") + 1).to_string() == "2147483648");
    CHECK(number("1e30") * number("1e-30") == 1);
    CHECK((number("-7") / 2).to_string() == "-3.5");
    CHECK((number("2") / -6).to_string() == "-1/3");
    CHECK(number("-0.005").to_string() == "-0.005");
    CHECK(number("-7/2").floor() == -4);
    for (const char* word : {"-", ".", "1/0", "1.2.3", "1e", "3rd", "1/"}) CHECK_FALSE(Rational::parse(word));
    CHECK_THAT(error_in("(p 1e99999)"), ContainsSubstring("text-1:1:4") && ContainsSubstring("4096 bits"));
}

TEST_CASE("names ignore case and composition in any script, and print as first written") {
    Terms terms;
    const Term first = terms.name("Ärger");
    CHECK(first == terms.name("A\xCC\x88RGER"));
    CHECK(terms.name("ТОПОР") == terms.name("топор"));
    CHECK(terms.name("arger") != terms.name("ärger"));
    CHECK(print(terms.name("ärger")) == "Ärger");
}

TEST_CASE("an arena shares the terms below it and keeps its own to itself") {
    const auto base = std::make_shared<Terms>();
    const Term shared = base->apply(base->name("loc"), {base->number(1)});
    const std::size_t size = base->size();
    Terms above(base);
    CHECK(above.apply(above.name("LOC"), {above.number(1)}) == shared);
    CHECK(above.negation(shared).id() >= size);
    CHECK(base->size() == size);
}

TEST_CASE("what is printed reads back") {
    Session session("(p)");
    for (const char* text :
         {"(forall (?x ?y) (-> (p ?x) (exists (?z) (<-> (q) (= ?z (+ 1/3 -2.5))))))",
          "(knows bob (finish $i-2) (standard-id $v-2))", "(occurs agent-self $i-1 (ask ?whom-1 @w))",
          "(forall (?i) (= (value (finish ?i) die) ($n ?i)))"}) {
        const Term formula = session.term(text);
        CHECK(print_exact(formula) == text);
        if (!formula.has(Op::fresh)) CHECK(session.term(print_wrapped(formula, 20)) == formula);
    }
}

TEST_CASE("an error gives the place, what was expected and the line") {
    CHECK(error_in("(p)\n\t(é (value t-now))") ==
          "text-1:2:5: error: expected (value TIME FLUENT), found '(value ...)'\n  \t(é (value t-now))\n  \t   ^");
    CHECK_THAT(error_in("(p)\n(and (q)\n(r)"), ContainsSubstring("text-1:2:1") && ContainsSubstring("never closed"));
    CHECK_THAT(error_in("(p))"), ContainsSubstring("text-1:1:4"));
    CHECK_THAT(error_in("(and p)"), ContainsSubstring("a formula in brackets"));
    CHECK_THAT(error_in("(p (and (q)))"), ContainsSubstring("expected a term"));
    CHECK_THAT(error_in("(p (/ 1 0))"), ContainsSubstring("other than zero"));
    CHECK_THAT(error_in("(include \"open"), ContainsSubstring("never closed"));
    CHECK_THAT(error_in("(action go :efect (p))"), ContainsSubstring(":effect"));
    CHECK_THAT(error_in("(fluent (at)) (action go :effect (= (at) ?where))"), ContainsSubstring("?where"));
}

TEST_CASE("a fresh value outside an effect is an error") {
    for (const char* text :
         {"(goal (= (value ?t post) $gate))", "(= (value t-now post) $gate)", "(-> (p ?x) (q $gate))",
          "(action go :precondition (open $gate) :effect (p))", "(action go :cost $gate :effect (p))",
          "(action (go $gate) :effect (p))", "(define p (open $gate))", "(initially (open $gate))"}) {
        CHECK_THAT(error_in(text), ContainsSubstring("text-1:1:") && ContainsSubstring("$gate"));
    }
}

TEST_CASE("a file reads the same however it was saved") {
    const auto goal_of = [](const std::string& text) {
        return fold_case(print_formula(load_texts({text}).theory.goal()->formula));
    };
    const std::string clean = goal_of("; quest\n(goal (holds ?t (has axe)))\n");
    CHECK(goal_of("\xEF\xBB\xBF; quest\r\n(GOAL\t(Holds ?T (HAS\xC2\xA0"
                  "Axe)))") == clean);
    CHECK(goal_of("; quest\r(goal (holds ?t (has axe)))") == clean);
    CHECK_THAT(error_in("(p)\n(caf\xE9)"), ContainsSubstring("text-1:2:5") && ContainsSubstring("UTF-8"));
    CHECK_THAT(error_in(std::string("(\0p\0)\0", 6)), ContainsSubstring("UTF-8"));
}

TEST_CASE("a million nested brackets are refused") {
    CHECK_THAT(error_in(std::string(1'000'000, '(')), ContainsSubstring("limit of 256"));
}

TEST_CASE("a file is included once, so a cycle is harmless") {
    const auto include = [](std::string_view name, std::string_view) {
        return Text{std::string(name), "(include \"a\") (include \"b\") (fact " + std::string(name) + ")"};
    };
    CHECK(load({{"a", "(include \"b\") (fact a)"}}, {.include = include}).theory.facts().size() == 2);
    CHECK_THROWS_WITH(load({{"a", "(include \"b\")"}}), ContainsSubstring("cannot find \"b\""));
}

TEST_CASE("after declarations, a misspelt name is an error with a suggestion") {
    const std::string declared = "(sort place home well) (fluent (thirsty ?a) (location ?a) - place) (road home well)";
    CHECK_THAT(error_in(declared + "(goal (thirsti bob))"), ContainsSubstring("did you mean 'thirsty'?"));
    CHECK_THAT(error_in(declared + "(goal (= (locaton bob) home))"), ContainsSubstring("did you mean 'location'?"));
    CHECK_THAT(error_in(declared + "(initially (= (location bob) wel))"), ContainsSubstring("did you mean 'well'?"));
    CHECK_THAT(error_in(declared + "(action (go ?to - plase))"), ContainsSubstring("did you mean 'place'?"));
    CHECK_THAT(error_in(declared + "(goal (rode home well))"), ContainsSubstring("not a declared"));
    CHECK_THAT(error_in(declared + "(goal (thirsty))"), ContainsSubstring("1 argument"));
    CHECK_THAT(error_in(declared + "(thirsty bob)"), ContainsSubstring("needs a time"));
    CHECK(error_in("(goal (holds ?t (thirsti bob)))").empty());
}

TEST_CASE("an action named like a fluent is no misspelling, and a dated fluent needs no brackets") {
    CHECK(load_error({R"((fluent (swept ?room) (task) open) (action (sweep ?room) :effect (swept ?room))
        (initially (= (task) (sweep hall))) (every 24 (at 7 open)))"})
              .empty());
    CHECK(load_texts({"(fluent open) (at 7 open) (at 7 inn)"}).theory.narrative().size() == 1);
}

TEST_CASE("a quantifier over sorts in the initial state is spelt out") {
    const std::string chests = "(sort chest a b c) (fluent (full ?c) (weight ?c)) (closed full heavy) (heavy b)";
    Session listed(chests + "(initially (forall (?c - chest) (-> (not (heavy ?c)) (full ?c))))");
    const Theory& theory = listed.loaded.theory;
    CHECK(theory.initial_values().size() == 2);
    CHECK(theory.initial_value(listed.term("(full b)")).is(Op::falsity));
    CHECK(theory.domain().general.empty());

    const Loaded some = load_texts({chests + "(initially (exists (?c - chest) (and (not (= ?c a)) (full ?c))))"});
    REQUIRE(some.theory.ground().size() == 1);
    CHECK(print(some.theory.ground()[0].formula) ==
          "(or (= (value t-now (full b)) true) (= (value t-now (full c)) true))");

    const Loaded bounded = load_texts({chests + "(initially (forall (?c - chest) (< (weight ?c) 9)))"});
    CHECK(bounded.theory.domain().general.size() == 1);
}

TEST_CASE("a choice needs an outcome") {
    CHECK_THAT(load_error({"(action toss :effect (oneof (oneof) (heads)))"}),
               ContainsSubstring("at least one outcome"));
}

TEST_CASE("two values for one fluent are refused, with both named") {
    CHECK_THAT(load_error({"(= (value t-now gold) 5)", "\n(= 6 (value t-now gold))"}),
               ContainsSubstring("text-2:2:1") && ContainsSubstring("text-1:1"));
    CHECK_THAT(error_in("(p a)\n(not (p a))"), ContainsSubstring("contradicts (p a)"));
    CHECK(error_in("(= (value t-now gold) 5) (= (value t-now gold) (+ 2 3))").empty());
}

TEST_CASE("a closed or defined name cannot be given in another way") {
    CHECK_THAT(error_in("(closed way) (-> (road ?x) (way ?x))"), ContainsSubstring("is closed"));
    CHECK_THAT(error_in("(closed lit) (-> (room ?x) (holds t-now (lit ?x)))"), ContainsSubstring("is closed"));
    CHECK(load_texts({"(closed on) (not (and (holds ?t (on a)) (holds ?t (on b))))"}).theory.unknowns().empty());
    CHECK_THAT(error_in("(define (odd) (not (even))) (define (even) (odd))"), ContainsSubstring("its own negation"));
    CHECK_THAT(error_in("(define (lit) true) (action light :effect (lit))"),
               ContainsSubstring("nothing else may set it"));
}

TEST_CASE("an axiom's shape decides its role") {
    const auto domain_of = [](const std::string& text) { return Domain(load_texts({text}).theory.domain()); };
    CHECK(domain_of("(-> (and (p) (occurs ?a ?i go)) (and (holds (finish ?i) x) (-> (q) (holds (finish ?i) y))))")
              .actions.at(0)
              .laws.size() == 2);
    CHECK(domain_of("(-> (holds ?t x) (holds ?t y))").derived.size() == 1);
    CHECK(domain_of("(-> (holds ?t x) (holds ?t y)) (holds t-now y)").constraints.size() == 1);
    CHECK(domain_of("(-> (occurs ?a ?i go) (= (finish ?i) (+ (start ?i) 5)))").actions.at(0).durative);
    CHECK(domain_of("(-> (and (not (occlude ?i x)) (occurs ?a ?i go)) (holds (finish ?i) y))").unsupported.empty());
    for (const char* text :
         {"(-> (occurs ?a ?i go) (happy ?a))", "(-> (holds ?t x) (holds ?u x))", "(> (value 5 gold) 1)",
          "(-> (and (holds (finish ?i) x) (occurs ?a ?i go)) (holds (finish ?i) y))",
          "(-> (and (not (occlude ?i y)) (occurs ?a ?i go)) (holds (finish ?i) y))"}) {
        INFO(text);
        CHECK(domain_of(text).unsupported.size() == 1);
    }
}

}  // namespace
}  // namespace hence::test
