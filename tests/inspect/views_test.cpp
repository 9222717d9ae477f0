#include "extract/fitch.hpp"
#include "extract/pictures.hpp"
#include "extract/rationale.hpp"
#include "extract/typography.hpp"
#include "prover/prover.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/theories.hpp"

namespace hence::test {
namespace {

struct Proved {
    explicit Proved(const std::string& text) : session(text) {}

    std::string why(std::uint32_t step) const { return to_text(stages[0].why_step(StepId{step - 1})); }
    std::string why(std::uint32_t first, std::uint32_t second) const {
        return to_text(stages[0].why_order(StepId{first - 1}, StepId{second - 1}));
    }
    std::string proof(const FitchStyle& style) const { return render_fitch(theorem, session.loaded.theory, style); }

    Session session;
    Statistics statistics;
    Theorem theorem = hence::plan(session.query, {}, statistics).theorem.value();
    Plan plan{theorem};
    std::vector<Rationale> stages = Rationale::of(theorem, session.loaded.theory, plan);
};

bool shows(const std::string& text, std::string_view words) { return text.contains(words); }

const std::string errands = R"((fluent (at) (has ?x) (fed)) (closed has fed) (initially (= (at) home))
(action (walk ?to) :effect (= (at) ?to))
(action fish :precondition (= (at) lake) :effect (has trout))
(action cook :precondition (= (at) home) (has trout) :effect (fed))
(goal (fed)))";

const std::string locked_door = R"((fluent (locked) (inside)) (closed inside)
(action peek :effect (observe (locked)))
(action unlock :precondition (locked) :effect (not (locked)))
(action enter :precondition (not (locked)) :effect (inside))
(goal (inside)))";

}  // namespace

TEST_CASE("a step is explained by the chain of conditions up to the goal") {
    CHECK(Proved(errands).why(1) ==
          "step 1, (walk lake)  [text-1:2]\n"
          "  gives (= (at) lake) to step 2, fish  [text-1:2]\n"
          "  which gives (has trout) to step 4, cook  [text-1:3]\n"
          "  which gives (fed) to the goal  [text-1:4]\n");
}

TEST_CASE("an order is explained by a link, by a threat, or by a chain of them") {
    const Proved errand(errands);
    CHECK(shows(errand.why(2, 4), "step 2 gives (has trout) to step 4"));
    CHECK(shows(errand.why(3, 2), "step 3 may change (at), which step 2 relies on"));
    CHECK(rows_of(errand.why(1, 3)).size() == 4);
    const Proved chores("(fluent (a) (b)) (action sweep :effect (a)) (action wash :effect (b)) (goal (and (a) (b)))");
    CHECK(shows(chores.why(1, 2), "may come in either order"));
}

TEST_CASE("an increment serves the step that reads the total") {
    const Proved saving(R"((fluent (coins) - number (fed)) (initially (= (coins) 0)) (goal (fed))
        (action work :effect (increase (coins) 1)) (action eat :precondition (>= (coins) 3) :effect (fed)))");
    CHECK(shows(saving.why(1), "adds to (coins), which is read by step 4, eat"));
    CHECK(shows(render_svg(saving.theorem), "class=\"curve\""));
}

TEST_CASE("a step that finds out whether serves the stages that follow") {
    const Proved door(locked_door);
    CHECK(shows(door.why(1), "gives (knows-whether agent-self (locked)) to the stages that follow"));
    CHECK(shows(render_svg(door.theorem), ">if (locked)<"));
    CHECK(shows(render_dot(door.theorem, door.session.loaded.theory), "label=\"if (not (locked))\""));
    CHECK(shows(render_timeline(door.theorem), "if (locked), go to stage"));
}

TEST_CASE("a timeline stays narrow however many fluents persist at once, and names them all") {
    std::string facts;
    for (int k = 0; k < 60; ++k) facts += " (has t" + std::to_string(k) + ")";
    const Proved hoard("(fluent (has ?x) (fed)) (action eat :effect (fed)) (initially" + facts + ") (goal (and (fed)" +
                       facts + "))");
    const std::string timeline = render_timeline(hoard.theorem);
    for (const std::string& row : rows_of(timeline)) CHECK(row.size() < 120);
    for (int k = 0; k < 60; ++k) CHECK(shows(timeline, "(has t" + std::to_string(k) + ")"));
}

TEST_CASE("the proof fits any width, and loses nothing by it") {
    const Proved lumber(project_file("tal-examples/lumber.tal"));
    const auto letters = [](std::string text) {
        std::erase_if(text, [](char letter) { return !shows("abcdefghijklmnopqrstuvwxyz()?$", {&letter, 1}); });
        std::ranges::sort(text);
        return text;
    };
    for (const std::size_t width : {60, 80, 200}) {
        const std::string text = lumber.proof({.width = width});
        CHECK(std::ranges::all_of(rows_of(text), [&](const std::string& row) { return columns(row) <= width; }));
        CHECK(letters(text) == letters(lumber.proof({})));
    }
}

TEST_CASE("only a proof for a terminal has escape codes") {
    const Proved errand(errands);
    CHECK(shows(errand.proof({.colour = true}), "\033["));
    CHECK_FALSE(shows(errand.proof({}), "\033"));
}

TEST_CASE("the outline keeps steps and effects, and a slice what one line rests on") {
    const Proved errand(errands);
    const std::string outline = errand.proof({.outline = true});
    CHECK(shows(outline, "(= (value (finish $i-2) (has trout)) true)"));
    CHECK_FALSE(shows(outline, "occlude"));
    CHECK_FALSE(shows(outline, "forall"));
    const std::string slice = errand.proof({.slice = errand.plan.steps()[1].line});
    CHECK(shows(slice, "(walk lake)"));
    CHECK_FALSE(shows(slice, "(walk home)"));
}

TEST_CASE("wide letters take two columns") {
    CHECK(columns("斧é") == 3);
    CHECK(clipped("斧斧斧", 5) == "斧斧…");
}

}  // namespace hence::test
