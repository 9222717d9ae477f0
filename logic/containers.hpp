// The containers that every module shares. Hashes are of ids, never of addresses, so that iteration order, and with
// it every result, is the same from run to run.
#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cstddef>
#include <type_traits>

namespace hence {

template <class Key, class Value>
using Map = boost::unordered_flat_map<Key, Value>;

template <class Key>
using Set = boost::unordered_flat_set<Key>;

template <class T, std::size_t Inline = 4>
struct SmallVector : boost::container::small_vector<T, Inline> {
    using boost::container::small_vector<T, Inline>::small_vector;

    // As std::vector's, which Boost 1.81 predates.
    void append_range(const auto& more) { this->insert(this->end(), more.begin(), more.end()); }
};

// Sorts the items and drops the repeats.
template <class Items>
void sort_unique(Items& items) {
    if (items.size() < 2) return;
    std::sort(items.data(), items.data() + items.size());
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

// Ids are enums, so that they cannot be mixed up. This is an id's place in its array.
template <class Id>
    requires std::is_enum_v<Id>
constexpr std::size_t index(Id id) {
    return static_cast<std::size_t>(id);
}

}  // namespace hence
