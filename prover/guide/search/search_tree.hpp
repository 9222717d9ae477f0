// The states that one search has met, each stored once, with the way to it.
#pragma once

#include <map>
#include <memory>

#include "prover/guide/search/state_space.hpp"

namespace hence::guide {

// Numbered from the root in the order of their making.
enum class Node : std::uint32_t { root };

class SearchTree {
public:
    // `extra_bytes` is what the search itself keeps for each node, which is charged to the budget with the rest.
    SearchTree(const StateSpace& space, State root, std::size_t extra_bytes);
    ~SearchTree() { budget_.allocate(-charged_); }
    SearchTree(const SearchTree&) = delete;
    SearchTree& operator=(const SearchTree&) = delete;

    std::size_t size() const { return links_.size(); }
    // It stays where it is while the tree grows.
    State operator[](Node node) const {
        return blocks_[index(node) >> block_shift_].get() + (index(node) & ((1U << block_shift_) - 1)) * width_;
    }

    // The state's node, and whether it is new. A known one keeps the way that it has.
    std::pair<Node, bool> insert(State state, Node parent, OperatorId step);
    std::pair<Node, bool> insert(State state, Node parent, const Path& steps);
    void reroute(Node node, Node parent, OperatorId step) { links_[index(node)] = {parent, step}; }

    Node parent(Node node) const { return links_[index(node)].parent; }
    // For a node that is one step from its parent.
    OperatorId step(Node node) const { return links_[index(node)].step; }
    Path path_to(Node node) const;

private:
    struct Link {
        Node parent;
        OperatorId step;  // from `first_leap` on, the number of a path in `leaps_`
    };
    struct Cell {
        std::uint32_t hash = 0;  // zero if the cell is free
        Node node = {};
    };
    static constexpr std::uint32_t first_leap = 1U << 31;

    void grow_table();

    Budget& budget_;
    std::size_t width_;
    unsigned block_shift_;
    std::ptrdiff_t block_bytes_;
    std::ptrdiff_t charged_ = 0;
    std::vector<std::unique_ptr<Word[]>> blocks_;
    std::vector<Link> links_;
    std::vector<Cell> table_;
    Lists<OperatorId> leaps_;
};

// Least key first, and among equals the oldest or the newest.
template <class Key, class Item>
class OpenList {
public:
    bool empty() const { return buckets_.empty(); }
    void push(const Key& key, const Item& item) { buckets_[key].items.push_back(item); }

    const Key& least() const { return buckets_.begin()->first; }
    Item& oldest() { return first().items[first().taken]; }
    Item pop_oldest() {
        const Item item = first().items[first().taken++];
        drop_if_spent();
        return item;
    }
    Item pop_newest() {
        const Item item = first().items.back();
        first().items.pop_back();
        drop_if_spent();
        return item;
    }

private:
    struct Bucket {
        std::vector<Item> items;
        std::size_t taken = 0;
    };
    Bucket& first() { return buckets_.begin()->second; }
    void drop_if_spent() {
        if (first().taken == first().items.size()) buckets_.erase(buckets_.begin());
    }

    std::map<Key, Bucket> buckets_;
};

}  // namespace hence::guide
