// Many short lists that never change, stored without an allocation each: a big task has millions of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <memory>
#include <memory_resource>
#include <span>
#include <type_traits>

namespace hence::guide {

// A view of one pointer's size, valid while the Store that made it lives. A default one is empty.
template <class T>
class Slice {
public:
    Slice() = default;

    std::size_t size() const { return items_ ? reinterpret_cast<const std::uint32_t*>(items_)[-1] : 0; }
    bool empty() const { return items_ == nullptr; }
    const T* data() const { return items_; }
    const T* begin() const { return items_; }
    const T* end() const { return items_ + size(); }
    const T& operator[](std::size_t i) const { return items_[i]; }

private:
    friend class Store;
    explicit Slice(const T* items) : items_(items) {}

    const T* items_ = nullptr;  // the length stands just before them
};

class Store {
public:
    template <class Range, class T = std::iter_value_t<std::ranges::iterator_t<Range>>>
    Slice<T> keep(const Range& items) {
        static_assert(std::is_trivially_destructible_v<T> && alignof(T) >= alignof(std::uint32_t));
        if (items.empty()) return {};
        const auto size = static_cast<std::uint32_t>(items.size());
        auto* place = static_cast<std::byte*>(memory_.allocate(alignof(T) + size * sizeof(T), alignof(T))) + alignof(T);
        std::memcpy(place - sizeof size, &size, sizeof size);
        std::uninitialized_copy_n(items.data(), size, reinterpret_cast<T*>(place));
        return Slice<T>(reinterpret_cast<const T*>(place));
    }

private:
    std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace hence::guide
