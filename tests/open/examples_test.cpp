// Each example in tal-examples gets the plan that its comment promises.
#include "tests/support/catch.hpp"
#include "tests/support/planning.hpp"

namespace hence::test {
namespace {

std::string example(const std::string& name) { return plan_text(project_file("tal-examples/" + name + ".tal")); }

TEST_CASE("the lumber quest has the published plan") {
    CHECK(example("lumber") == R"(1. (ask-value ?agent-knower-1 (agent-owner object-axe))  ; learns $p-value-1
2. (ask-value ?agent-knower-2 (location $p-value-1))  ; after 1; learns $p-value-2
3. (walk $p-value-2)  ; after 2
4. (buy object-axe $p-value-1)  ; after 3
5. (walk (loc 1 -1))  ; after 4
6. chop  ; after 5
assuming (not (= $p-value-1 agent-self))
cost 6
)");
}

TEST_CASE("the miner earns enough for any two prices within the bound") {
    CHECK(example("budget") == R"(1. dig
2. dig  ; after 1
3. (buy rope)  ; after 2
4. (buy lamp)  ; after 3
cost 4
)");
}

TEST_CASE("the cat finds out where the fish is") {
    CHECK(example("first-npc") == R"(1. (sniff-out fish)  ; learns $at-1
2. (walk $at-1)  ; after 1
3. (take fish)  ; after 2
4. (walk basket)  ; after 3
5. eat  ; after 4
cost 5
)");
}

TEST_CASE("the thief listens only after the password has changed") {
    CHECK(example("password") == R"(1. ring
2. eavesdrop  ; after 1; learns $password-2
3. (say $password-2)  ; after 2
cost 3
)");
}

TEST_CASE("the guard passes the posts in order") {
    CHECK(example("patrol") == R"(1. (march tower)
2. (march gate)  ; after 1
3. (march barracks)  ; after 2
cost 3
)");
}

TEST_CASE("the ferryman takes the goat back once") { CHECK_THAT(example("river"), ContainsSubstring("cost 7")); }

TEST_CASE("the chest is disarmed, since nothing says that it is safe") {
    CHECK(example("trapped-chest") == R"(1. disarm
2. open-chest  ; after 1
cost 2
)");
}

}  // namespace
}  // namespace hence::test
