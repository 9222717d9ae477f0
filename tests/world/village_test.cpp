// Three days in tal-examples/village.
#include <map>
#include <set>

#include "agent/world/simulation.hpp"
#include "tests/agent/game.hpp"

namespace hence::test {
namespace {

std::string village_file(std::string_view name) { return project_file("tal-examples/village/" + std::string(name)); }

// Runs the village, and looks into it at every deed.
class Village {
public:
    explicit Village(std::uint64_t seed, bool is_audited)
        : simulation(lore_of(village_file("village.tal")), {{"villagers.tal", village_file("villagers.tal")}},
                     {.settings = cold(),
                      .seed = seed,
                      .find = [](std::string_view name,
                                 std::string_view) { return Text{std::string(name), village_file(name)}; },
                      .print = [this](std::string_view text) { chronicle += text; },
                      .detailed = is_audited,
                      .record = [this, is_audited](const Entry& entry) { note(entry, is_audited); }}) {
        purses.insert(money());
        simulation.run();
        purses.insert(money());
    }

    // The first time from `after` on at which the character's entry has the words; -1 if there is none.
    double when(const std::string& who, const std::string& words, double after = 0) const {
        for (const Entry& entry : entries) {
            if (entry.who == who && entry.time >= after && entry.text.contains(words)) return entry.time;
        }
        return -1;
    }

    std::string chronicle;
    std::vector<Entry> entries;
    std::set<int> purses;                                   // all the money, each time that it was counted
    std::map<std::string, std::set<std::string>> received;  // the facts that have reached each character
    Texts unfounded;                                        // beliefs that were acted on and came from nowhere
    int audited = 0;
    // One who knows the lore and nothing else.
    Crowd elsewhere{lore_of(village_file("village.tal")), cold()};
    Agent hermit{elsewhere, "hermit"};
    Simulation simulation;

private:
    int money() {
        int sum = 0;
        for (const std::string& name : simulation.cast()) sum += std::stoi(simulation.truth("(coins " + name + ")"));
        for (const std::string shop : {"bakery", "smithy", "tavern", "mill", "abbey"})
            sum += std::stoi(simulation.truth("(till " + shop + ")"));
        return sum;
    }

    void note(const Entry& entry, bool is_audited) {
        const bool is_new_moment = !entries.empty() && entries.back().time != entry.time;
        entries.push_back(entry);
        if (!is_audited) return;
        if (is_new_moment) purses.insert(money());
        if (entry.kind == Entry::Kind::detail) received[entry.who].insert(entry.text.substr(entry.text.find(' ') + 1));
        if (entry.kind == Entry::Kind::deed) audit(entry.who);
    }

    // What the proof relies on must be the character's own affair, common lore, or something that has reached it.
    void audit(const std::string& name) {
        elsewhere.set_time(entries.back().time);
        Agent& agent = simulation.character(name);
        for (const std::string& subject : agent.intention().value_or(Intention()).watched) {
            const bool is_own = subject.contains(" " + name) || subject.starts_with("(committed");
            const std::optional<Belief> belief = is_own ? std::nullopt : agent.belief(subject);
            if (!belief) continue;
            ++audited;
            const std::optional<Belief> common = hermit.belief(subject);
            const std::string fact = belief->value == "true"    ? subject
                                     : belief->value == "false" ? "(not " + subject + ")"
                                                                : "(= " + subject + " " + belief->value + ")";
            const bool is_own_reckoning = subject.starts_with("(till");
            if ((!common || common->value != belief->value) && !received[name].contains(fact) && !is_own_reckoning)
                unfounded.emplace_back(name).append(": ").append(fact);
        }
    }
};

Village& three_days() {
    static Village village(1, true);
    return village;
}

TEST_CASE("money is conserved, although a thief is about") {
    CHECK(three_days().simulation.cast().size() == 30);
    CHECK(three_days().when("rook", "rob the till at the mill") > 0);
    CHECK(three_days().purses.size() == 1);
}

TEST_CASE("nobody acts on a fact that they never learned") {
    Village& village = three_days();
    CHECK(village.audited > 500);
    CAPTURE(village.unfounded);
    CHECK(village.unfounded.empty());
    // Wren would steal too, and is at the mill every day, but does not know about its latch.
    CHECK(village.when("wren", "rob") == -1);
    CHECK(village.simulation.character("wren").ask("(unlatched mill)").verdict != Finding::Verdict::yes);
}

TEST_CASE("nobody livelocks: all eat, talk and sleep every day, and seldom replan") {
    Village& village = three_days();
    for (const std::string& name : village.simulation.cast()) {
        for (const double dawn : {6, 30, 54}) {
            for (const char* need : {"a meal", "some company", "a night's rest"}) {
                INFO(name << " on the day from " << dawn << " lacks " << need);
                const double met = village.when(name, std::string("achieve ") + need, dawn);
                CHECK((met >= dawn && met < dawn + 24));
            }
        }
    }
    CHECK(village.simulation.counts().replans < 20);
}

TEST_CASE("of two buyers one gets the axe, and the other has one forged") {
    Village& village = three_days();
    const bool ulf_won = village.when("ulf", "buy an axe") == 8 && village.when("ulf", "fail to buy") == -1;
    const std::string winner = ulf_won ? "ulf" : "vida", loser = ulf_won ? "vida" : "ulf";
    CHECK(village.when(winner, "achieve an axe") == 8);
    CHECK(village.when(loser, "fail to buy an axe") == 8);
    CHECK(village.when("wayland", "agree to forge") == 8);
    CHECK(village.when(loser, "achieve an axe") == 11);
    CHECK(village.simulation.truth("(has " + loser + " axe)") == "true");
}

TEST_CASE("one who arrives after closing buys the next morning") {
    CHECK(three_days().when("pip", "but the smithy is shut") == 17.5);
    const double bought = three_days().when("pip", "buy a lantern");
    CHECK((bought >= 24 + 8 && bought < 24 + 9));
}

TEST_CASE("the rumour's victim finds out, revises her belief and still gets her honey") {
    Village& village = three_days();
    const double misled = village.when("lob", "tell ivy that the smithy has honey");
    const double undeceived = village.when("ivy", "find out that lob had said the smithy has honey");
    CHECK(misled > 0);
    CHECK(village.when("ivy", "walk to the smithy", misled) < undeceived);
    CHECK(village.when("ivy", "buy honey at the abbey") > undeceived);
    CHECK(village.simulation.truth("(has ivy honey)") == "true");
}

TEST_CASE("the same seed gives the same chronicle, and another seed another") {
    const std::string first = Village(2, false).chronicle;
    CHECK(first == Village(2, false).chronicle);
    CHECK(first != Village(3, false).chronicle);
}

}  // namespace
}  // namespace hence::test
