#include "prover/guide/search/search_tree.hpp"

#include <algorithm>
#include <ranges>

namespace hence::guide {
namespace {

constexpr std::size_t words_per_block = 1024;

std::uint32_t hash_state(State state, std::size_t width) {
    constexpr std::uint64_t multiplier = 0x9E3779B97F4A7C15;
    std::uint64_t hash = width % 2 == 1 ? state[width - 1] * multiplier : 0;
    for (std::size_t i = 0; i + 1 < width; i += 2) {
        hash = (hash ^ hash >> 29 ^ (state[i] | std::uint64_t{state[i + 1]} << 32)) * multiplier;
    }
    return static_cast<std::uint32_t>((hash ^ hash >> 32) * multiplier >> 32) | 1U << 31;
}

}  // namespace

SearchTree::SearchTree(const StateSpace& space, State root, std::size_t extra_bytes)
    : budget_(space.budget()),
      width_(space.width()),
      block_shift_(static_cast<unsigned>(std::bit_width(words_per_block / width_ / 2))),
      block_bytes_(static_cast<std::ptrdiff_t>(
          (width_ * sizeof(Word) + 2 * sizeof(Link) + 3 * sizeof(Cell) + extra_bytes) << block_shift_)),
      table_(32) {
    insert(root, Node::root, OperatorId{});
}

std::pair<Node, bool> SearchTree::insert(State state, Node parent, OperatorId step) {
    budget_.spend(2 + width_ / 16);
    const std::uint32_t hash = hash_state(state, width_);
    const std::size_t mask = table_.size() - 1;
    std::size_t place = hash & mask;
    for (; table_[place].hash != 0; place = (place + 1) & mask) {
        const Cell& cell = table_[place];
        if (cell.hash == hash && std::equal(state, state + width_, (*this)[cell.node])) return {cell.node, false};
    }
    if (size() >> block_shift_ == blocks_.size()) {
        if (size() >= first_leap) throw LimitReached("the search has met too many states");
        charged_ += block_bytes_;
        budget_.allocate(block_bytes_);
        blocks_.push_back(std::make_unique_for_overwrite<Word[]>(width_ << block_shift_));
    }
    const auto node = static_cast<Node>(size());
    std::copy_n(state, width_, blocks_.back().get() + (size() & ((1U << block_shift_) - 1)) * width_);
    links_.push_back({parent, step});
    table_[place] = {hash, node};
    if (size() * 3 > table_.size() * 2) grow_table();
    return {node, true};
}

std::pair<Node, bool> SearchTree::insert(State state, Node parent, const Path& steps) {
    const auto result = insert(state, parent, static_cast<OperatorId>(first_leap + leaps_.size()));
    if (result.second) {
        for (const OperatorId id : steps) leaps_.push(id);
        leaps_.close();
    }
    return result;
}

void SearchTree::grow_table() {
    const std::vector<Cell> old = std::exchange(table_, std::vector<Cell>(table_.size() * 2));
    const std::size_t mask = table_.size() - 1;
    for (const Cell& cell : old) {
        if (cell.hash == 0) continue;
        std::size_t place = cell.hash & mask;
        while (table_[place].hash != 0) place = (place + 1) & mask;
        table_[place] = cell;
    }
}

Path SearchTree::path_to(Node node) const {
    Path path;
    for (; node != Node::root; node = parent(node)) {
        if (index(step(node)) < first_leap) {
            path.push_back(step(node));
        } else {
            const auto leap = leaps_[index(step(node)) - first_leap];
            path.append_range(leap | std::views::reverse);
        }
    }
    std::ranges::reverse(path);
    return path;
}

}  // namespace hence::guide
