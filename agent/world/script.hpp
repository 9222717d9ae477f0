// What a world file says: the true facts, the characters, and the rules of the stage. docs/run.md gives the forms.
#pragma once

#include "agent/commons.hpp"

namespace hence::agent {

// In all of these, agent-self stands for the character concerned.
struct Script {
    struct Want {
        Wish wish;
        Desire desire;
    };
    struct Part {
        Phrase name;
        std::vector<Statement> truths;   // so in the world, and known to the character
        std::vector<Statement> beliefs;  // known to it, whether or not they are so
        std::vector<Statement> lies;     // what it tells others
        std::vector<Want> wants;
        double helpfulness = 1;  // the priority that it gives a favour
    };
    struct Sight {
        Phrase fluent, condition;
    };
    struct Trigger {
        Phrase condition;
        Phrase settings;  // (set FLUENT VALUE FLUENT VALUE...), over the condition's variables
        bool repeats = false;
    };
    struct Chance {
        Phrase action;
        std::vector<double> weights;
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
    std::vector<Chance> odds, failures;
    std::vector<Gossip> gossip;
    std::optional<double> until;
};

// A world is read in two passes, since its settings are needed to make the crowd. Each throws InputError.
Settings read_settings(std::span<const SExpr> forms, Settings settings);
Script read_script(Commons& commons, std::span<const SExpr> forms);

// Whether the pattern's variables can be given values that make it the phrase. One variable may take two.
bool fits(const Phrase& pattern, const Phrase& phrase);

}  // namespace hence::agent
