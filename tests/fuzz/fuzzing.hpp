// What the libFuzzer targets share. Bad input and limits are answers; anything else that escapes is a bug.
#pragma once

#include <string>

#include "logic/load.hpp"
#include "prover/kernel/query.hpp"

namespace hence::fuzz {

template <class Act>
int survive(const std::uint8_t* data, std::size_t size, const Act& act) {
    try {
        act(std::string(reinterpret_cast<const char*>(data), size));
    } catch (const InputError&) {
    } catch (const LimitReached&) {
    }
    return 0;
}

// Small, so that the fuzzer's time goes on many inputs and not on one search.
struct ShortBudget : Budget {
    ShortBudget() {
        on_poll = [this] {
            if (spent() > 20'000) throw LimitReached("the fuzzer's limit on work was reached");
        };
    }
};

// An input is one text, or two on either side of a NUL.
inline std::vector<Text> texts_in(const std::string& input) {
    const std::size_t split = input.find('\0');
    if (split == std::string::npos) return {{"first", input}};
    return {{"first", input.substr(0, split)}, {"second", input.substr(split + 1)}};
}

inline Arithmetic& warm_arithmetic() {
    static Arithmetic arithmetic;
    return arithmetic;
}

}  // namespace hence::fuzz
