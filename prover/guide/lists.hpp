// A list for each of many keys, all in one array, so that hot loops run over flat memory.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace hence::guide {

template <class T>
class Lists {
public:
    Lists() = default;

    // `fill` is called twice with a function `put(key, item)`, and must put the same both times.
    template <class Fill>
    Lists(std::size_t keys, const Fill& fill) : starts_(keys + 2) {
        fill([&](std::size_t key, const T&) { ++starts_[key + 2]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        items_.resize(starts_.back());
        fill([&](std::size_t key, const T& item) { items_[starts_[key + 1]++] = item; });
        starts_.pop_back();
    }

    // The other way to build: put items in the last list, and close it.
    void push(const T& item) { items_.push_back(item); }
    void close() { starts_.push_back(static_cast<std::uint32_t>(items_.size())); }
    void reserve(std::size_t keys, std::size_t items) {
        starts_.reserve(keys + 1);
        items_.reserve(items);
    }

    std::span<const T> operator[](std::size_t key) const {
        return {items_.data() + starts_[key], items_.data() + starts_[key + 1]};
    }
    std::size_t size() const { return starts_.size() - 1; }
    std::size_t item_count() const { return items_.size(); }

private:
    std::vector<std::uint32_t> starts_ = {0};
    std::vector<T> items_;
};

}  // namespace hence::guide
