// One go at a theory: grounds a model of it in some detail, and searches that.
#pragma once

#include "prover/advice.hpp"
#include "prover/guide/open/model.hpp"
#include "prover/options.hpp"

namespace hence::guide::open {

// What the model says. Whether that is also true of the theory depends on the rest.
struct Attempt {
    Guidance guidance;
    std::optional<Rational> cost = {};  // of the plan, if it is a plain sum
    bool is_cut_short = false;          // more detail or more work may change the answer
    std::string gap = {};               // a kind of reasoning that the model lacks and the theory may call for
    std::optional<std::vector<Guesses>> worlds = {};  // if reasoning by cases may do better
};

class Attempts {
public:
    Attempts(Query& query, Statistics& statistics)
        : query_(query), statistics_(statistics), achievers_(query.theory, query.terms) {}

    Attempt make(const Effort& effort, const Options& options, const Guesses& guesses = {});

private:
    std::optional<Attempt> make(Model& model, const Options& options);
    Attempt search(Model& model, const Network& network, const Options& options);

    Query& query_;
    Statistics& statistics_;
    const Achievers achievers_;
    Numbers numbers_;
};

}  // namespace hence::guide::open
