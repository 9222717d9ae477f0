// Looks for the shortest schedule by varying what is built beyond the goal's own needs, and when.
#pragma once

#include "prover/guide/economy/survey.hpp"

namespace hence::guide::economy {

enum class Effort : std::uint8_t {
    greedy,    // invest for as long as that helps
    thorough,  // then anneal, for an amount of work that depends only on the economy
};

// Starts from the wishes. Nothing if means-ends analysis gets stuck on them, or takes more than `max_steps`.
std::optional<Schedule> invest(const Economy& economy, const Survey& survey, std::vector<MeansId> wishes, Effort effort,
                               Budget& budget);

}  // namespace hence::guide::economy
