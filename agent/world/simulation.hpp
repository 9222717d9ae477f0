// Characters living in a simulated world. It plays the part of a game, and drives each through the public Agent.
// simulation.cpp runs the clock, deeds.cpp carries out orders, talk.cpp passes on words, and player.cpp lets a person
// in.
#pragma once

#include <deque>

#include "agent/world/world.hpp"

namespace hence::agent {

// One line of the chronicle.
struct Entry {
    enum class Kind : std::uint8_t {
        deed,     // an action was done, or begun
        failure,  // the world would not have it
        thought,  // a character's notice
        speech,
        event,   // the world changed of itself
        detail,  // a fact reached a character
    };
    Kind kind;
    double time;
    std::string who;  // empty for the world
    std::string text;
};
std::string to_string(const Entry& entry);

class Simulation {
public:
    struct Options {
        Settings settings;
        std::uint64_t seed = 1;
        std::optional<double> until;
        bool detailed = false;
        std::function<void(const Entry&)> record;
        // Called often. It may throw to stop the run.
        std::function<void()> on_poll;
        // A character whose orders come from `prompt`, which is given the answer to the last one. Nothing ends the run.
        std::string player;
        std::function<std::optional<std::string>(std::string_view answer)> prompt;
    };
    enum class Ending : std::uint8_t { fulfilled, unfulfilled, undecided };

    // Throws InputError.
    Simulation(const Lore& lore, std::vector<Lore::File> world, Options options);

    // Fulfilled if every goal that is not a standing one came to hold in the world.
    Ending run();

    // For looking in. The value is empty if the world has none.
    std::string truth(std::string_view fluent);
    Agent& character(std::string_view name);
    std::vector<std::string> cast() const;
    const Counts& counts() const { return crowd_.counts(); }

private:
    struct Job {
        Order order;
        Deed deed;
        double finish = 0;  // infinity while it waits for another character
        Changes started;
    };
    struct Errand {
        GoalId id;
        Script::Want want;
        int disappointments = 0;  // times that the character wrongly thought it done
        bool undecided = false;
    };
    struct Crew {
        std::vector<std::string> workers;
        std::uint64_t hired = 0;
    };
    struct Character {
        Script::Part part;
        std::string name;
        Agent agent;
        std::vector<Job> jobs;
        std::vector<Errand> errands;  // until they are seen to be done
        Map<Phrase, Crew> crews;      // by resource
    };

    static bool is_standing(const Errand& errand) { return errand.want.desire.standing; }
    void survey();
    void enter(Character& character);
    Character* find(const Phrase& name);
    void record(Entry::Kind kind, const Character* who, std::string text);
    void settle(std::size_t first);
    bool attend(Character& character);
    void report(Character& character, const Notice& notice);
    void check_achievement(Character& character, const Notice& notice);
    std::optional<double> next_moment() const;
    void announce(const Changes& changes);

    void show(Character& character, std::span<const Phrase> subjects);
    void give(Character& character, std::vector<Statement> statements, const Provenance& provenance = {});
    void look_around(Character& character);
    void muster(Character& character);

    void start(Character& character, Order order);
    bool bind(Character& character, Order& order);
    void finish_due(Character& character);
    void finish(Character& character, const Job& job);
    void disappoint(Character& character, const Job& job, const World::Attempt& attempt);
    void release_waiters(const Deed& deed, std::span<const Phrase> handled);

    Character* hearer_of(const Deed& deed);
    std::optional<Belief> word_of(Character& speaker, const Phrase& subject, bool may_deduce);
    void pass_on(Character& speaker, Character& hearer, const Phrase& subject);
    bool converse(Character& character, const Deed& deed, const Consequences& consequences);
    std::optional<std::vector<std::string>> answers(Character& character, const Deed& deed,
                                                    const Consequences& consequences, Provenance& provenance);

    bool play();
    std::string obey(std::string_view command);
    std::string speak(bool asks, std::string_view words);
    std::string describe_surroundings();

    Options options_;
    std::deque<Source> sources_;
    std::vector<SExpr> forms_;
    Crowd crowd_;
    Commons& commons_;
    Script script_;
    World world_;
    std::deque<Character> characters_;
    Map<Phrase, Character*> by_name_;
    std::vector<Character*> waiters_;  // those who have waited for a favour
    Character* player_ = nullptr;
    std::vector<Phrase> resources_;
    Map<Phrase, std::vector<Phrase>> topics_;  // the fluents of each name that is gossiped about
    double last_deed_ = 0, last_happening_ = 0, longest_wait_ = 0;
    bool began_with_errands_ = false;
    double player_rests_until_ = 0;
    std::string answer_;  // to the player's last command
    bool has_quit_ = false;
};

}  // namespace hence::agent
