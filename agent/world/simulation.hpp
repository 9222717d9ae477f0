// Characters living in a simulated world. It plays the part of a game, and drives each through the public Agent.
// simulation.cpp runs the clock, goals.cpp follows what characters want, senses.cpp shows them the world, deeds.cpp
// carries out their orders, talk.cpp passes on their words, and player.cpp lets a person in.
#pragma once

#include "agent/world/atlas.hpp"
#include "agent/world/chronicle.hpp"
#include "agent/world/world.hpp"

namespace hence::agent {

class Simulation {
public:
    struct Options {
        Settings settings;
        std::uint64_t seed = 1;
        std::optional<double> until;
        Finder find;  // for includes and maps

        std::function<void(std::string_view)> print;  // is given the chronicle
        std::vector<std::string> followed;            // if there are any, it tells only of these characters
        bool detailed = false;                        // it also has plans, and each fact that reaches a character
        std::function<void(const Entry&)> record;     // is given every entry as it is made

        // Called often. It may throw to stop the run.
        std::function<void()> on_poll;
        // A character whose orders come from `prompt`, which is given the answer to the last one.
        std::string player;
        std::function<std::optional<std::string>(std::string_view answer)> prompt;
    };
    enum class Ending : std::uint8_t { fulfilled, unfulfilled, undecided };

    // Throws InputError.
    Simulation(const Lore& lore, std::vector<Text> world, Options options);

    // Fulfilled if every goal that is not a standing one came to hold in the world.
    Ending run();

    // For looking in. The value is empty if the world has none.
    std::string truth(std::string_view fluent);
    Agent& character(std::string_view name) { return named(name).agent; }
    std::vector<std::string> cast() const;
    const Counts& counts() const { return crowd_.counts(); }

private:
    static Fact fact_of(std::vector<Statement> statements) {
        return {std::make_shared<const std::vector<Statement>>(std::move(statements))};
    }

    struct Job {
        Order order;
        Deed deed;
        double finish = 0;  // infinity while it waits for another character
        Changes started;
        bool is_walk = false;  // on the map
    };
    struct Errand {
        GoalId id;
        const Script::Want* want;
        int disappointments = 0;  // times that the character wrongly thought it done
        bool undecided = false;

        bool is_standing() const { return want->desire.standing; }
    };
    struct Crew {
        std::vector<std::string> workers;
        std::uint64_t hired = 0;
    };
    struct Character {
        const Script::Part& part;
        std::string name;
        Agent agent;
        std::vector<Job> jobs;
        std::vector<Errand> errands;   // until they are seen to be done
        Map<Phrase, Crew> crews;       // by resource
        std::vector<Statement> chart;  // what its walks take
        GoalId pursued{};              // as far as the chronicle has told

        std::optional<Belief> belief(const Phrase& subject) { return agent.belief(fact_of({{subject}})); }
        bool has_errands() const { return !std::ranges::all_of(errands, &Errand::is_standing); }
    };

    // The cast and the clock.
    void choose_cast();
    void survey();
    void enter(Character& character);
    Character* find(const Phrase& name);
    Character& named(std::string_view name);
    void live_moment();
    void settle();
    bool is_worth_waiting(bool is_busy) const;
    std::optional<double> next_moment() const;

    // `other` is a second character whose story this is part of.
    void record(Entry::Kind kind, const Character* who, std::string text, const Character* other = nullptr);
    std::string words(Statement fact);

    // Goals.
    void hear_out(Character& character);
    void report(Character& character, Notice notice, const Character* asker = nullptr);
    void report_plan(Character& character, const Notice& notice, bool is_errand, const Character* asker);
    bool is_fulfilled(Character& character, const Errand& errand, std::vector<Phrase>& consulted);
    void check_achievement(Character& character, Errand& errand, const Notice& notice);
    Ending take_stock();

    // Senses.
    void announce(const World::News& news);
    void show(Character& character, std::span<const Phrase> subjects);
    void give(Character& character, std::vector<Statement> statements, const Provenance& provenance = {});
    void look_around(Character& character);
    void muster(Character& character);
    void chart(Character& character);

    // Deeds.
    void start(Character& character, Order order);
    void await(Character& character, Job job);
    bool bind(Character& character, Order& order);
    bool steer(Character& character, Job& job, const Atlas::Progress& progress);
    void follow_walk(Character& character);
    void stop(Character& character, OrderId order);
    void finish_due(Character& character);
    void finish(Character& character, const Job& job);
    bool deliver(Character& character, const Job& job, const World::Attempt& attempt);
    void record_dice(const Character& character, const Consequences& consequences);
    std::vector<std::string> surprises_in(Character& character, const Job& job, const World::Attempt& attempt,
                                          std::vector<Phrase>& seen);
    void disappoint(Character& character, const Job& job, const World::Attempt& attempt);
    void release_waiters(const Deed& deed, std::span<const Phrase> handled);

    // Talk.
    Character* hearer_of(const Deed& deed);
    Character* companion_of(const Character& character, std::span<const std::string> except = {});
    Phrase lie_of(const Character& character, const Phrase& subject) const;
    std::optional<Belief> word_of(Character& speaker, const Phrase& subject, bool may_deduce);
    bool pass_on(Character& speaker, Character& hearer, const Phrase& subject);
    bool ask_favours(Character& character, const Consequences& consequences);
    void converse(Character& character, const Deed& deed, const Consequences& consequences);
    void note_topic(const Phrase& subject);
    std::optional<std::vector<std::string>> answers(Character& character, const Deed& deed,
                                                    const Consequences& consequences, Provenance& provenance);

    // The player.
    bool play();
    std::string obey(std::string_view command);
    std::string list_commands() const;
    void act(const std::string& text);
    std::string speak(bool asks, std::string_view text);
    std::string describe_surroundings();

    Options options_;
    std::deque<Source> sources_;
    std::vector<SExpr> forms_;
    Crowd crowd_;
    Commons& commons_;
    Script script_;
    World world_;
    std::optional<Atlas> atlas_;
    Chronicle chronicle_;
    std::deque<Character> characters_;
    std::vector<Character*> turns_;  // in the order that the dice have given them for this moment
    Map<Phrase, Character*> by_name_;
    std::vector<const Character*> followed_;
    std::vector<Character*> waiters_;  // those who have waited for a favour
    Character* player_ = nullptr;
    std::vector<Phrase> resources_;
    std::vector<Phrase> topics_;  // the fluents that are gossiped about, once someone has anything to say of them
    Set<Phrase> noted_topics_;
    Set<Phrase> routine_;  // the characters' own fluents that are set again and again by the clock
    double last_deed_ = 0, last_happening_ = 0, longest_wait_ = 0;
    bool began_with_errands_ = false;
    double player_rests_until_ = 0;
    std::string answer_;  // to the player's last command
    bool has_quit_ = false;
};

}  // namespace hence::agent
