#include "prover/guide/search/novelty.hpp"

#include <algorithm>

namespace hence::guide {
namespace {

constexpr std::size_t max_facts_for_pairs = 2048;
constexpr std::size_t max_bytes_for_pairs = std::size_t{24} << 20;

std::uint64_t bit_of(Relaxation::Proposition fact) { return std::uint64_t{1} << fact % 64; }

}  // namespace

Novelty::Novelty(const Relaxation& relaxation, bool with_pairs)
    : relaxation_(relaxation),
      budget_(relaxation.space.budget()),
      row_size_(relaxation.proposition_count() / 64 + 1),
      with_pairs_(with_pairs && relaxation.proposition_count() <= max_facts_for_pairs),
      row_(row_size_) {}

Novelty::Table& Novelty::table(std::uint64_t kind) {
    Table& seen = tables_[kind];
    if (seen.empty()) {
        const std::size_t rows = with_pairs_ && bytes_ < max_bytes_for_pairs ? 1 + relaxation_.proposition_count() : 1;
        const std::size_t bytes = rows * row_size_ * sizeof(std::uint64_t);
        bytes_ += bytes;
        budget_.allocate(static_cast<std::ptrdiff_t>(bytes));
        budget_.spend(bytes / 64);
        seen.resize(rows * row_size_);
    }
    return seen;
}

void Novelty::list_facts(State state) {
    facts_.clear();
    std::ranges::fill(row_, 0);
    relaxation_.for_each_true(state, [&](Proposition fact) {
        facts_.push_back(fact);
        row_[fact / 64] |= bit_of(fact);
    });
    budget_.spend(1 + facts_.size() / 8);
}

bool Novelty::record_facts(Table& seen, std::span<const Proposition> facts) const {
    bool novel = false;
    for (const Proposition fact : facts) {
        std::uint64_t& word = seen[fact / 64];
        novel |= (word & bit_of(fact)) == 0;
        word |= bit_of(fact);
    }
    return novel;
}

// Pairs each of the facts with all those in `row_`.
bool Novelty::record_pairs(Table& seen, std::span<const Proposition> facts, bool mirror) {
    budget_.spend(facts.size() * row_size_ / 24);
    bool novel = false;
    for (const Proposition fact : facts) {
        std::uint64_t* partners = &seen[(1 + fact) * row_size_];
        for (std::size_t word = 0; word < row_size_; ++word) {
            std::uint64_t unseen = row_[word] & ~partners[word];
            if (unseen == 0) continue;
            novel = true;
            partners[word] |= unseen;
            for (; mirror && unseen != 0; unseen &= unseen - 1) {
                seen[(1 + word * 64 + std::countr_zero(unseen)) * row_size_ + fact / 64] |= bit_of(fact);
            }
        }
    }
    return novel;
}

std::uint32_t Novelty::record(std::uint64_t kind, State state) {
    Table& seen = table(kind);
    list_facts(state);
    const bool new_fact = record_facts(seen, facts_);
    const bool new_pair = seen.size() > row_size_ && record_pairs(seen, facts_, false);
    return new_fact ? 1 : new_pair ? 2 : stale;
}

std::uint32_t Novelty::record(std::uint64_t kind, State state, std::span<const Proposition> added) {
    Table& seen = table(kind);
    const bool new_fact = record_facts(seen, added);
    if (seen.size() == row_size_) return new_fact ? 1 : stale;
    list_facts(state);
    const bool new_pair = record_pairs(seen, added, true);
    return new_fact ? 1 : new_pair ? 2 : stale;
}

}  // namespace hence::guide
