// What every function of the C interface does at its edge: checking pointers, turning exceptions into a status, and
// keeping alive the text that it gives back.
#pragma once

#include <deque>
#include <new>
#include <span>
#include <string>
#include <vector>

#include "agent/hence.h"
#include "logic/budget.hpp"
#include "logic/source.hpp"

namespace hence::c {

// One for each thread, since C has nowhere else to put them.
inline thread_local std::string last_error;

class Loan {
public:
    // Frees what was lent before. A call's arguments may point into that, so it must read them first.
    static Loan& renew() {
        thread_local Loan loan;
        loan = {};
        return loan;
    }

    const char* text(std::string text) { return texts_.emplace_back(std::move(text)).c_str(); }

    hence_list list(std::vector<std::string> texts) {
        if (texts.empty()) return {nullptr, 0};
        std::vector<const char*>& items = lists_.emplace_back();
        for (std::string& item : texts) items.push_back(text(std::move(item)));
        return {items.data(), items.size()};
    }

private:
    std::deque<std::string> texts_;
    std::deque<std::vector<const char*>> lists_;
};

template <class Thing>
Thing& required(Thing* pointer) {
    if (!pointer) throw InputError({}, "a pointer is null");
    return *pointer;
}

inline std::string_view text_of(const char* text) { return &required(text); }

// An empty array may be null.
template <class Item>
std::span<const Item> items_of(const Item* items, std::size_t count) {
    return {count > 0 ? &required(items) : items, count};
}

inline std::vector<std::string> texts_of(const char* const* items, std::size_t count) {
    std::vector<std::string> texts;
    for (const char* item : items_of(items, count)) texts.emplace_back(text_of(item));
    return texts;
}

inline hence_status failure(hence_status status, const char* message) noexcept {
    try {
        last_error = message;
    } catch (const std::bad_alloc&) {
        last_error.clear();
    }
    return status;
}

// The call returns nothing, or whether it had something to give.
template <class Call>
hence_status guarded(const Call& call) noexcept {
    try {
        if constexpr (std::is_void_v<decltype(call())>) {
            call();
            return HENCE_OK;
        } else {
            return call() ? HENCE_OK : HENCE_NONE;
        }
    } catch (const InputError& error) {
        return failure(HENCE_BAD_INPUT, error.what());
    } catch (const LimitReached& limit) {
        return failure(HENCE_LIMIT, limit.what());
    } catch (const std::bad_alloc&) {
        return failure(HENCE_LIMIT, "out of memory");
    } catch (const std::exception& error) {
        return failure(HENCE_BUG, error.what());
    } catch (...) {
        return failure(HENCE_BUG, "a callback threw an exception");
    }
}

}  // namespace hence::c
