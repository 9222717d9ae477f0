// The containers that every module shares. Hashes are of ids, never of addresses, so that iteration order, and with
// it every result, is the same from run to run.
#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cstddef>
#include <span>
#include <type_traits>

namespace hence {

template <class Key, class Value>
using Map = boost::unordered_flat_map<Key, Value>;

template <class Key>
using Set = boost::unordered_flat_set<Key>;

template <class T, std::size_t Inline = 4>
using SmallVector = boost::container::small_vector<T, Inline>;

// Boost's iterators do not declare themselves contiguous, so a span must be asked for.
template <class T, std::size_t Inline>
std::span<const T> span_of(const SmallVector<T, Inline>& items) {
    return {items.data(), items.size()};
}

// Ids are enums, so that they cannot be mixed up. This is an id's place in its array.
template <class Id>
requires std::is_enum_v<Id>
constexpr std::size_t index(Id id) { return static_cast<std::size_t>(id); }

}  // namespace hence
