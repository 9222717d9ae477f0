// Small random changes to a build order, the same ones on every run.
#pragma once

#include "prover/guide/economy/means_ends.hpp"

namespace hence::guide::economy {

void erase_last(std::vector<MeansId>& wishes, MeansId kind, std::size_t count);

class Mutator {
public:
    explicit Mutator(const Survey& survey);

    void mutate(BuildOrder& build);

    // The means that make capital, one for each recipe.
    const std::vector<MeansId>& investments() const { return investments_; }

    // From 0 up to, but not including, `bound`.
    std::size_t below(std::size_t bound);

private:
    std::size_t stride(std::size_t bound);
    void insert(std::vector<MeansId>& wishes, MeansId means);
    void erase(std::vector<MeansId>& wishes);
    void move(std::vector<MeansId>& wishes);
    void shift_kind(std::vector<MeansId>& wishes);
    void switch_producer(BuildOrder& build);

    const Survey& survey_;
    std::vector<MeansId> investments_;
    std::vector<std::pair<MeansId, MeansId>> rivals_;  // different means to one product
    std::uint64_t seed_ = 0;
};

}  // namespace hence::guide::economy
