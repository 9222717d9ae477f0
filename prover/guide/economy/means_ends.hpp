// Means-ends analysis: turns a list of wishes into orders that reach the goal when carried out one at a time, by
// putting before each wish whatever it lacks.
#pragma once

#include "prover/guide/economy/survey.hpp"

namespace hence::guide::economy {

// What the search over investments varies. Any list of wishes will do, the empty one included.
struct BuildOrder {
    std::vector<MeansId> wishes;
    std::vector<MeansId> preferred;  // the means that may fill a lack, best first
    friend bool operator==(const BuildOrder&, const BuildOrder&) = default;
};

// For a means that gathers, `amount` of its product by whichever gatherers are free. For another, `amount` runs.
struct Order {
    MeansId means;
    Amount amount;
};

class MeansEnds {
public:
    MeansEnds(const Economy& economy, const Survey& survey, Budget& budget);

    // Also drops the wishes whose products would be left over. Fails if it gets stuck or takes over `patience` steps.
    bool expand(BuildOrder& build, Amount patience);

    // These describe the last expansion.
    const std::vector<Order>& orders() const { return orders_; }
    const std::vector<MeansId>& producers(ResourceId resource) const { return producers_[index(resource)]; }

private:
    void prefer(const std::vector<MeansId>& preferred);
    bool drop_surplus(std::vector<MeansId>& wishes);
    bool provide(const std::vector<Use>& needs);
    bool fill(ResourceId resource, Amount level);
    bool fill_by(MeansId means, Amount level);
    bool place(MeansId id, Amount amount);
    bool is_ready(const Means& means) const;

    const Economy& economy_;
    const Survey& survey_;
    Budget& budget_;
    const std::vector<Amount> initial_;
    std::vector<std::vector<Use>> needs_;  // by recipe, and last the goal's; those that take longest come first

    std::vector<MeansId> preferred_;
    std::vector<std::vector<MeansId>> producers_;

    std::vector<Amount> stock_;
    std::vector<std::uint8_t> sought_;  // the resources being filled, which their own producers must not lack
    std::vector<Order> orders_;
    std::size_t settled_ = 0;  // orders that backtracking relies on, and that must not grow
    Amount patience_ = 0;
};

}  // namespace hence::guide::economy
