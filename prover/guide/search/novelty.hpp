// Tells whether a state has a proposition, or a pair of them, that no earlier state of its class had. Preferring such
// states leads a search off the plateaus of its heuristic (Lipovetzky and Geffner).
#pragma once

#include "prover/guide/search/relaxation.hpp"

namespace hence::guide {

class Novelty {
public:
    using Proposition = Relaxation::Proposition;
    static constexpr std::uint32_t stale = 3;

    // Pairs are left out for a task that has too many, and for the classes that come after the memory for them is used.
    Novelty(const Relaxation& relaxation, bool with_pairs);
    ~Novelty() { budget_.allocate(-static_cast<std::ptrdiff_t>(bytes_)); }
    Novelty(const Novelty&) = delete;
    Novelty& operator=(const Novelty&) = delete;

    // Records the state. 1 for a new fact, 2 for a new pair, and otherwise `stale`.
    std::uint32_t record(std::uint64_t kind, State state);
    // The same for a state that has only `added` beyond the facts of one that is recorded in this class.
    std::uint32_t record(std::uint64_t kind, State state, std::span<const Proposition> added);

private:
    // The facts seen, and then for each fact those seen with it.
    using Table = std::vector<std::uint64_t>;

    Table& table(std::uint64_t kind);
    void list_facts(State state);
    bool record_facts(Table& seen, std::span<const Proposition> facts) const;
    bool record_pairs(Table& seen, std::span<const Proposition> facts, bool mirror);

    const Relaxation& relaxation_;
    Budget& budget_;
    std::size_t row_size_;
    bool with_pairs_;
    std::size_t bytes_ = 0;
    Map<std::uint64_t, Table> tables_;
    std::vector<Proposition> facts_;
    std::vector<std::uint64_t> row_;
};

}  // namespace hence::guide
