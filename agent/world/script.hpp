// What a world file says: the true facts, the characters, and the rules of the stage. docs/run.md gives the forms.
#pragma once

#include <deque>

#include "agent/commons.hpp"
#include "agent/patterns.hpp"
#include "agent/world/wording.hpp"

namespace hence::agent {

// In all of these, agent-self stands for the character concerned. The forms that it was read from must outlive it.
struct Script {
    struct Want {
        Wish wish;
        Desire desire;
        std::string label;  // what the chronicle calls it
    };
    struct Part {
        Phrase name;
        std::vector<Statement> truths;   // so in the world, and known to the character
        std::vector<Statement> beliefs;  // known to it, whether or not they are so
        std::vector<Statement> lies;     // what it tells others
        std::vector<Want> wants;
        std::optional<double> helpfulness;  // the priority that it gives a favour
    };
    struct Sight {
        Phrase fluent, condition;
    };
    struct Delay {
        Phrase action, until;
    };
    // A change to the map.
    struct Shift {
        std::span<const SExpr> overlay;
        std::string_view words;
        double time = 0, period = 0;  // unless a trigger has it; with no period it happens once
    };
    struct Trigger {
        Phrase condition;
        Phrase settings;  // (set FLUENT VALUE FLUENT VALUE...), over the condition's variables
        std::vector<Shift> shifts;
        bool repeats = false;
    };
    struct Odds {
        Phrase action;
        std::vector<double> weights;  // of its outcomes
    };
    struct Mishap {
        Phrase action;
        double chance = 0;
    };
    struct Gossip {
        Phrase action;
        std::vector<Phrase> topics;  // names of fluents
    };

    std::vector<Statement> facts;
    std::vector<Part> cast;
    Part everyone;
    std::optional<Wish> goal;
    std::vector<Sight> sights;
    Phrase neighbour, company;  // a variable, and the condition under which that character is within earshot
    std::vector<Trigger> triggers;
    std::vector<Delay> delays;
    std::vector<Odds> odds;
    std::vector<Mishap> mishaps;
    std::vector<Gossip> gossip;
    const SExpr* map = nullptr;
    std::vector<Shift> shifts;
    std::optional<double> until, day;
    Wording wording;
};

// Finds a file that a world names, given the name of the file that does.
using Finder = decltype(LoadOptions::include);

// Each of these throws InputError. Settings are read apart, since they are needed to make the crowd.
std::vector<SExpr> read_world(std::vector<Text> files, const Finder& find, std::deque<Source>& sources);
Settings read_settings(std::span<const SExpr> forms, Settings settings);
Script read_script(Commons& commons, std::span<const SExpr> forms);
Text find_file(const SExpr& name, const Finder& find);

// Visits each :keyword, with the items between it and the next.
void for_each_clause(std::span<const SExpr> items,
                     const std::function<void(const SExpr&, std::span<const SExpr>)>& visit);

}  // namespace hence::agent
