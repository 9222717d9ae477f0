// Puts a sequence of the model's steps in a plan's own terms, where an unknown goes by the run-time variable of the
// step that taught it.
#pragma once

#include "prover/advice.hpp"
#include "prover/guide/open/model.hpp"

namespace hence::guide::open {

class Naming {
public:
    explicit Naming(const Model& model) : model_(&model) {}

    AdvisedStep next(const Step& step);
    // For a write of the latest step that teaches something.
    void learn(const Write& write);

    bool has_name(Term unknown) const { return names_.contains(unknown); }
    Term named(Term term) const;

private:
    const Model* model_;
    Map<Term, Term> names_;
    std::size_t steps_ = 0;
};

}  // namespace hence::guide::open
