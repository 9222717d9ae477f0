#include "prover/guide/open/open.hpp"

#include <fmt/core.h>

#include <array>

#include "prover/guide/open/attempt.hpp"

namespace hence::guide::open {
namespace {

using Kind = Guidance::Kind;

// A cautious model looks for a plan. If it leaves values out, a hopeful one then checks that nothing was lost.
struct Round {
    Effort cautious, hopeful;
};

// Most theories are settled by the first model of the first round.
constexpr std::array rounds{
    Round{{.nesting = 4, .values = 12, .samples = 8, .work = 1'000'000, .may_ground_long = true},
          {.nesting = 3, .values = 8, .work = 1'000'000, .hopeful = true}},
    Round{{.nesting = 6, .values = 64, .samples = 16, .work = 3'000'000},
          {.nesting = 3, .values = 24, .work = 3'000'000, .hopeful = true}},
    Round{{.nesting = 8, .values = 512, .samples = 32, .work = 20'000'000},
          {.nesting = 4, .values = 64, .work = 20'000'000, .hopeful = true}},
    Round{{.nesting = 12, .values = 1024, .samples = 64, .work = 100'000'000},
          {.nesting = 6, .values = 256, .work = 40'000'000, .hopeful = true}},
};

class OpenGuide {
public:
    OpenGuide(Query& query, const Options& options, Statistics& statistics)
        : query_(query), options_(options), attempts_(query, statistics) {}

    Guidance operator()() {
        Attempt best;
        for (const Round& round : rounds) {
            best = attempts_.make(round.cautious, options_);
            const Kind kind = best.guidance.kind;
            if (kind == Kind::found && (!options_.optimal || best.cost == Rational())) return std::move(best.guidance);
            if (kind != Kind::undecided && is_borne_out(best, best, round.cautious)) return std::move(best.guidance);
            if (!best.is_cut_short) break;
            if (!query_.theory.domain().rates.empty()) continue;
            Attempt bound = attempts_.make(round.hopeful, kind == Kind::found ? options_ : Options());
            if (is_borne_out(best, bound, round.hopeful)) {
                return std::move(kind == Kind::undecided ? bound.guidance : best.guidance);
            }
            if (!bound.gap.empty()) best.gap = bound.gap;
            // No model will have a plan. More detail may yet rule out the other ways, but they are worth trying first.
            const bool is_exhausted = bound.guidance.kind == Kind::impossible && !bound.is_cut_short;
            if (is_exhausted && (!best.gap.empty() || &round != &rounds.front())) break;
        }
        return {Kind::undecided, {}, excuse(best)};
    }

private:
    // Whether `bound` shows that the theory has no plan, or none that is cheaper than the one in `best`.
    bool is_borne_out(const Attempt& best, const Attempt& bound, const Effort& effort, const Guesses& so_far = {}) {
        const bool is_as_dear = &bound == &best || (best.cost && bound.cost && *bound.cost >= *best.cost);
        const bool does_no_better =
            bound.guidance.kind == Kind::impossible || (bound.guidance.kind == Kind::found && is_as_dear);
        if (!does_no_better || bound.is_cut_short || !bound.gap.empty()) return false;
        if (!bound.worlds) return true;
        return std::ranges::any_of(*bound.worlds, [&](Guesses guesses) {
            if (worlds_left_ == 0) return false;
            --worlds_left_;
            guesses.insert(so_far.begin(), so_far.end());
            const Attempt in_world = attempts_.make(effort, best.cost ? options_ : Options(), guesses);
            return is_borne_out(best, in_world, effort, guesses);
        });
    }

    std::string excuse(const Attempt& best) const {
        if (best.guidance.kind == Kind::undecided) return best.guidance.reason;
        std::string_view why = query_.theory.timed()
                                   ? "reasoning by cases might do better, which a plan with clock times cannot use"
                                   : "reasoning by cases might do better";
        if (best.is_cut_short) why = "the guide could try only some of infinitely many values";
        if (!best.gap.empty()) why = best.gap;
        const bool has_plan = best.guidance.kind == Kind::found;
        return fmt::format("{}; but {}", has_plan ? "a plan was found" : best.guidance.reason, why);
    }

    Query& query_;
    const Options& options_;
    Attempts attempts_;
    std::size_t worlds_left_ = 48;
};

}  // namespace

Guidance advise(Query& query, const Options& options, Statistics& statistics) {
    return OpenGuide(query, options, statistics)();
}

}  // namespace hence::guide::open
