// A task that is all about counts: recipes of fixed length that need, take and give whole amounts of resources.
// More of a resource never hurts, so any schedule can be run one step at a time, and only its length is hard.
#pragma once

#include <cstdint>
#include <vector>

#include "logic/containers.hpp"

namespace hence::guide::economy {

using Amount = std::int64_t;
using Tick = std::int64_t;

enum class ResourceId : std::uint32_t {};
enum class RecipeId : std::uint32_t {};

// With these, no sum of amounts or of durations can overflow.
constexpr Amount max_amount = Amount{1} << 40;
constexpr Amount max_steps = 1'000'000;
// Bounds the depth of means-ends analysis.
constexpr std::size_t max_resources = 512;

// What one recipe has to do with one resource. To borrow is to take and to give back.
struct Use {
    ResourceId resource{};
    Amount need = 0;  // just before the start; at least `keep + take`
    Amount take = 0;  // at the start
    Amount keep = 0;  // throughout
    Amount give = 0;  // at the finish

    Amount gain() const { return give - take; }
};

struct Recipe {
    Tick duration = 0;
    std::vector<Use> uses;
    // Started before time 0, and cannot be started again. Its duration is what is left, and it takes nothing more.
    bool underway = false;
};

struct Economy {
    std::vector<Amount> stock;  // at time 0, by resource
    std::vector<Recipe> recipes;
    Recipe goal;  // has only needs

    const Recipe& operator[](RecipeId id) const { return recipes[index(id)]; }

    // The stock once all that is under way has finished.
    std::vector<Amount> expected_stock() const {
        std::vector<Amount> expected = stock;
        for (const Recipe& recipe : recipes) {
            if (!recipe.underway) continue;
            for (const Use& use : recipe.uses) expected[index(use.resource)] += use.give;
        }
        return expected;
    }
};

// Occurrences of one recipe that start together.
struct Batch {
    RecipeId recipe;
    Amount count;
    Tick start;
};

struct Schedule {
    std::vector<Batch> batches;  // in order of their starts, with what was under way and finishes in time
    Tick makespan = 0;
};

// How many lots of `size` it takes to cover `amount`.
constexpr Amount lots(Amount amount, Amount size) { return (amount + size - 1) / size; }

}  // namespace hence::guide::economy
