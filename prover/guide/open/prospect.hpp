// Tells when a comparison of quantities may come true, given more and more of the events that can happen.
#pragma once

#include "prover/guide/open/model.hpp"

namespace hence::guide::open {

class Prospect {
public:
    // The comparison is of a sum with zero.
    Prospect(Model& model, Term comparison);

    bool may_hold() const { return may_hold_; }
    // Takes in that the writes can happen together.
    void consider(std::span<const Write* const> writes);

    const Linear& sum() const { return sum_; }
    // An unknown in the sum that may be as far on the wrong side as any steps could make up for, or null.
    Term unbounded() const { return unbounded_; }
    // Whether some write, taken alone, moves the sum the right way.
    bool is_helped() const { return is_helped_; }

private:
    bool helps(const Linear& change) const;

    Model* model_;
    Op relation_;
    Linear sum_, at_first_;
    Term unbounded_;
    Rational stride_;  // every change so far is a multiple of this
    bool may_hold_ = false, is_helped_ = false, has_gained_ = false;
};

}  // namespace hence::guide::open
