#include "prover/guide/temporal/trail.hpp"

#include <algorithm>

namespace hence::guide::temporal {
namespace {

State initial_state(Course& course) {
    course.back_to(0);
    return course.state();
}

}  // namespace

Trail::Trail(Course& course, Rivalry rivalry)
    : course_(course),
      analysis_(course.repertoire.analysis),
      budget_(analysis_.budget),
      memory_(budget_),
      rivalry_(rivalry),
      states_(course.repertoire.space, initial_state(course), sizeof(std::vector<Standing>)),
      standings_{{standing()}},
      forks_(1),
      path_{Branch::root} {}

void Trail::go_to(Branch branch) {
    const auto is_on_path = [&](Branch tested) {
        const std::size_t depth = forks_[index(tested)].depth;
        return depth < path_.size() && path_[depth] == tested;
    };
    for (; !is_on_path(branch); branch = forks_[index(branch)].parent) descent_.push_back(branch);
    path_.resize(forks_[index(branch)].depth + 1);
    course_.back_to(path_.size() - 1);
    for (; !descent_.empty(); descent_.pop_back()) {
        course_.take(forks_[index(descent_.back())].decision);
        path_.push_back(descent_.back());
    }
}

std::optional<Branch> Trail::extend(Branch from, Decision decision) {
    go_to(from);
    return course_.take(decision) && is_new() ? std::optional(fork(from, decision)) : std::nullopt;
}

std::optional<Branch> Trail::pass(Branch from, Decision decision) {
    go_to(from);
    return course_.take(decision) ? std::optional(fork(from, decision)) : std::nullopt;
}

Branch Trail::fork(Branch from, Decision decision) {
    constexpr std::size_t queue_entries = 256;
    memory_.grow(sizeof(Fork) + queue_entries);
    forks_.push_back({from, decision, static_cast<std::uint32_t>(path_.size())});
    return path_.emplace_back(static_cast<Branch>(forks_.size() - 1));
}

bool Trail::is_new() {
    // A lone step may yet be put off, so its times say little. All that can follow it is events and its own finish.
    if (!analysis_.task.concurrent && !course_.running().empty()) return true;
    const auto [state, is_first] = states_.insert(course_.state(), Node::root, {});
    if (rivalry_ == Rivalry::roomier && course_.running().empty()) return is_first;
    standings_.resize(states_.size());
    Standing own = standing();
    const auto at_most = [](const Standing& a, const Standing& b) {
        return std::ranges::equal(a, b, std::less_equal());
    };
    std::vector<Standing>& rivals = standings_[index(state)];
    budget_.spend((1 + rivals.size()) * (1 + own.size() / 4));
    if (std::ranges::any_of(rivals, [&](const Standing& rival) { return at_most(rival, own); })) {
        has_merged_running_ |= !course_.running().empty();
        return false;
    }
    std::erase_if(rivals, [&](const Standing& rival) { return at_most(own, rival); });
    memory_.grow(sizeof(Standing) + own.size() * sizeof(Rational));
    rivals.push_back(std::move(own));
    return true;
}

Trail::Standing Trail::standing() {
    const Timetable& timetable = course_.timetable();
    std::vector<Course::Running> running(course_.running().begin(), course_.running().end());
    std::ranges::sort(running, {}, [&](const Course::Running& step) { return course_[step.place].decision.move; });
    Standing found;
    for (const Course::Running& step : running) found.push_back(step.used);
    if (rivalry_ == Rivalry::roomier) return found;
    found.push_back(course_.end());
    if (rivalry_ == Rivalry::sooner) return found;
    if (rivalry_ == Rivalry::any_gain) found.push_back(course_.merit().cost);
    const auto add = [&](Variable variable, Access::Mode mode) {
        found.push_back(timetable.ticks(timetable.latest({variable, mode})));
    };
    if (!analysis_.task.concurrent) {
        add(analysis_.footprints.attention(), Access::Mode::write);
        for (const QuantityRate& rate : analysis_.task.rates)
            add(analysis_.footprints.of(rate.quantity), Access::Mode::write);
        return found;
    }
    for (std::uint32_t i = 0; i < analysis_.footprints.variable_count(); ++i) {
        add(Variable{i}, Access::Mode::read);
        add(Variable{i}, Access::Mode::increase);
    }
    for (const Course::Running& step : running) found.push_back(timetable.ticks(course_[step.place].finish));
    return found;
}

bool Trail::is_exact() const {
    const Course::Doubts& doubts = course_.doubts;
    if (course_.repertoire.splitting != Splitting::complete || !analysis_.earliest_is_best) return false;
    if (doubts.self_overlap || course_.was_too_brief()) return false;
    if (doubts.lost_patience && !analysis_.cycles_are_alike) return false;
    if (!doubts.too_slow && rivalry_ != Rivalry::any_gain) return true;
    if (rivalry_ < Rivalry::any_time || course_.timetable().has_nudged()) return false;
    return !doubts.finish_moved || (!has_merged_running_ && analysis_.task.rates.empty());
}

}  // namespace hence::guide::temporal
