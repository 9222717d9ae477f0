#include "prover/kernel/timeline.hpp"

namespace hence {

std::span<const WriteId> History::between(std::uint32_t first, std::uint32_t last) const {
    const auto begin = std::ranges::lower_bound(writes, first, {}, &WriteId::event);
    return {begin, std::ranges::lower_bound(begin, writes.end(), last, {}, &WriteId::event)};
}

std::optional<Place> Timeline::find(Term point) const {
    const auto found = places_.find(point);
    return found == places_.end() ? std::nullopt : std::optional(found->second);
}

Place Timeline::place(Term point) const {
    const std::optional<Place> found = find(point);
    require(found.has_value(), "the story has not reached that time point");
    return *found;
}

Event& Timeline::open(Term before, std::optional<Rational> clock) {
    require(!is_open_, "the event at the last time point has not happened");
    if (before) places_.emplace(before, Place{size(), false});
    is_open_ = true;
    return events_.emplace_back(Event{.before = before, .clock = std::move(clock)});
}

void Timeline::close(Term after) {
    const std::uint32_t last = size() - 1;
    require(places_.try_emplace(after, Place{last, true}).second, "the story already has that time point");
    is_open_ = false;
    Event& event = events_.back();
    event.after = after;
    for (std::uint32_t i = 0; i < event.writes.size(); ++i) {
        const Term fluent = event.writes[i].fluent;
        if (!fluent.is_identifier()) {
            families_[fluent.is(Op::symbol) ? fluent.head() : Term()].vague.push_back({last, i});
            continue;
        }
        auto& writes = exact_[fluent];
        if (writes.empty()) families_[fluent.head()].fluents.push_back(fluent);
        writes.push_back({last, i});
    }
}

SmallVector<History> Timeline::histories(Term fluent) const {
    SmallVector<History> found;
    const auto add_exact = [&](Term written) {
        if (const auto writes = exact_.find(written); writes != exact_.end())
            found.push_back({written, writes->second});
    };
    if (fluent.is_identifier()) add_exact(fluent);
    for (const Term name : {fluent.head(), Term()}) {
        const auto family = families_.find(name);
        if (family == families_.end()) continue;
        if (!family->second.vague.empty()) found.push_back({{}, family->second.vague});
        if (fluent.is_identifier()) continue;
        for (const Term written : family->second.fluents) {
            if (may_equal(written, fluent)) add_exact(written);
        }
    }
    return found;
}

}  // namespace hence
