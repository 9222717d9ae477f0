#include "prover/guide/search/detours.hpp"

#include <algorithm>

namespace hence::guide {
namespace {

// Each trial leaves out one step. The errands, which are the steps that relied on it, wait until they can be done, and
// any step may give way to another with the same purpose, as a trip from elsewhere to the same place.
class DetourCutter {
public:
    DetourCutter(Path& plan, Problem& problem, Costs& costs)
        : plan_(plan),
          problem_(problem),
          space_(problem.space),
          costs_(costs),
          givers_(problem.relaxation.invert(problem.relaxation.gives)) {}

    bool pass(std::uint64_t stop) {
        const std::size_t length = plan_.size();
        StateBuffer here = problem_.start;
        StateBuffer behind = here;
        std::size_t first = 0;
        for (std::size_t cut = 0; cut < plan_.size() && space_.budget().spent() < stop; ++cut) {
            for (; first + reach < cut; ++first) space_.advance(behind, plan_[first]);
            errands_.clear();
            if (works_without(cut, cut, here)) {
                if (cut == plan_.size()) break;
            } else if (!errands_.empty() && works_without(cut, first, behind)) {
                if (cut >= plan_.size()) break;
                here = behind;
                for (std::size_t i = first; i < cut; ++i) space_.advance(here, plan_[i]);
            }
            space_.advance(here, plan_[cut]);
        }
        return plan_.size() < length;
    }

private:
    static constexpr std::size_t reach = 64;  // how many steps an errand may move by
    static constexpr std::size_t max_waiting = 6;

    bool relies_on(OperatorId step, OperatorId earlier) const {
        const Slice<Fact> required = space_.task()[step].precondition.required;
        return std::ranges::find_first_of(required, space_.task()[earlier].change.adds) != required.end();
    }

    bool take(OperatorId step) {
        if (!space_.advance(state_, step)) return false;
        trial_.push_back(step);
        return true;
    }

    // A step's purpose is taken to be the fact that the fewest others give.
    bool see_to(OperatorId step) {
        space_.budget().spend(2 + space_.width() / 32);
        if (take(step)) return true;
        const Slice<Fact> adds = space_.task()[step].change.adds;
        const Fact* purpose =
            std::ranges::min_element(adds, {}, [&](Fact fact) { return givers_[index(fact)].size(); });
        if (purpose == adds.end()) return false;
        space_.budget().spend(givers_[index(*purpose)].size() / 4);
        return space_.holds(state_.data(), *purpose) || std::ranges::any_of(givers_[index(*purpose)], [&](auto move) {
                   return move < space_.task().operators.size() && take(static_cast<OperatorId>(move));
               });
    }

    void catch_up(std::size_t news) {
        for (; news < trial_.size(); ++news) {
            space_.budget().spend(waiting_.size() / 2);
            std::erase_if(waiting_, [&](OperatorId step) { return relies_on(step, trial_[news]) && see_to(step); });
        }
    }

    // Tries the plan from step `first` on, with the known errands waiting from there. If none is known, finds them.
    bool works_without(std::size_t cut, std::size_t first, const StateBuffer& start) {
        state_ = start;
        trial_.clear();
        waiting_.clear();
        const bool early = !errands_.empty();
        for (const std::size_t errand : errands_) waiting_.push_back(plan_[errand]);
        for (std::size_t i = first; i < plan_.size(); ++i) {
            if (i == cut && early && waiting_.size() == errands_.size()) return false;
            if (i == cut || (early && std::ranges::contains(errands_, i))) continue;
            const std::size_t news = trial_.size();
            if (!see_to(plan_[i])) {
                waiting_.push_back(plan_[i]);
                if (!early && relies_on(plan_[i], plan_[cut])) errands_.push_back(i);
            }
            catch_up(news);
            if (waiting_.size() > (i < cut + reach ? max_waiting : 0)) return false;
        }
        if (!space_.holds(state_.data(), problem_.goal)) return false;
        const Path rest(plan_.begin() + static_cast<std::ptrdiff_t>(first), plan_.end());
        if (costs_.of(trial_, start.data()) > costs_.of(rest, start.data())) return false;
        plan_.resize(first);
        plan_.append_range(trial_);
        return true;
    }

    Path& plan_;
    const Problem& problem_;
    StateSpace& space_;
    Costs& costs_;
    const Lists<Relaxation::Move> givers_;
    std::vector<std::size_t> errands_;  // places in the plan
    StateBuffer state_;
    Path trial_, waiting_;
};

}  // namespace

bool cut_detours(Path& plan, Problem& problem, Costs& costs, std::uint64_t work_limit) {
    DetourCutter cutter(plan, problem, costs);
    const std::uint64_t stop = problem.space.budget().spent() + work_limit;
    bool changed = false;
    while (cutter.pass(stop)) changed = true;
    return changed;
}

}  // namespace hence::guide
