#include "agent/world/atlas.hpp"

#include <fmt/core.h>

#include <ranges>

#include "agent/reading.hpp"
#include "agent/route/reader.hpp"

namespace hence::agent {
namespace {

Source file_named(const SExpr& name, const Finder& find) {
    Text text = find_file(name, find);
    return {std::move(text.name), std::move(text.contents)};
}

}  // namespace

Atlas::Atlas(Commons& commons, const Script& script, const Beliefs& truth, const Finder& find,
             std::function<void()> on_poll)
    : commons_(commons),
      book_(commons.book),
      truth_(truth),
      from_(variable_named(book_, "from")),
      to_(variable_named(book_, "to")),
      grid_(route::read_map(file_named((*script.map)[1], find))) {
    budget_.on_poll = std::move(on_poll);
    std::span<const SExpr> items = script.map->from(2);
    for (; !items.empty() && !items[0].text.starts_with(':'); items = items.subspan(1))
        route::apply_overlay(grid_, file_named(items[0], find));
    for_each_clause(items, [&](const SExpr& key, std::span<const SExpr> values) { read_clause(key, values); });
    if (!position_ || strides_.empty()) throw InputError(script.map->where, "a map needs a :position and a :walk");
    // A mistake in a change of terrain is better found now than when its time comes.
    route::Grid trial = grid_;
    for (const Script::Trigger& trigger : script.triggers) {
        for (const Script::Shift& shift : trigger.shifts) route::apply_overlay(trial, shift.overlay);
    }
    for (const Script::Shift& shift : script.shifts) route::apply_overlay(trial, shift.overlay);
}

void Atlas::read_clause(const SExpr& key, std::span<const SExpr> values) {
    if (key.is(":walk") && values.size() == 2) {
        strides_.push_back(read_stride(values[0], values[1]));
    } else if (key.is(":position") && values.size() == 1) {
        position_ = read_fluent(commons_, values[0]);
        if (!position_.is_identifier()) values[0].reject("a fluent without variables");
    } else if (key.is(":time") && values.size() == 1) {
        time_ = read_measure(values[0]);
    } else if (key.is(":reachable") && values.size() == 1) {
        reachable_ = read_measure(values[0]);
    } else {
        key.reject(":walk with an action and its destination, or :position, :time or :reachable with a fluent");
    }
}

Atlas::Stride Atlas::read_stride(const SExpr& action, const SExpr& destination) const {
    Stride stride{read_action(commons_, action)};
    if (destination.text.starts_with('?')) {
        stride.variable = variable_named(book_, destination.text.substr(1));
        if (!stride.action.mentions(stride.variable)) destination.reject("one of the action's variables");
    } else {
        stride.fixed = route::read_destination(grid_, destination);
    }
    return stride;
}

Phrase Atlas::read_measure(const SExpr& form) const {
    Phrase fluent = read_fluent(commons_, form);
    const Phrase sample = filled_in(book_, fluent, {{from_, commons_.self}, {to_, commons_.self}});
    if (!sample.is_identifier() || !fluent.mentions(to_)) form.reject("a fluent of ?to, or of ?from and ?to");
    return fluent;
}

void Atlas::change(std::span<const SExpr> overlay) { route::apply_overlay(grid_, overlay); }

const Atlas::Stride* Atlas::stride_for(const Phrase& action) const {
    const auto found = std::ranges::find_if(strides_, [&](const Stride& one) { return fits(one.action, action); });
    return found == strides_.end() ? nullptr : &*found;
}

// A place of the overlay, or any constructor of a column and a row.
std::optional<route::Cell> Atlas::cell_of(const Phrase& place) const {
    if (!place || !place.is(Op::symbol)) return std::nullopt;
    if (const auto named = grid_.places.find(fold_case(book_.text(place))); named != grid_.places.end())
        return named->second;
    const auto coordinate = [&](const Phrase& number) {
        const std::int64_t whole = number.is(Op::number) ? number.number().to_integer().value_or(-1) : -1;
        return static_cast<int>(std::clamp<std::int64_t>(whole, -1, route::Grid::max_side));
    };
    if (place.size() != 2) return std::nullopt;
    const route::Cell cell{coordinate(place[0]), coordinate(place[1])};
    return grid_.contains(cell) ? std::optional(cell) : std::nullopt;
}

// A walker stays where its last walk left it, until something moves it to another place that the map has.
Atlas::Walker& Atlas::locate(const Phrase& name) {
    Walker& walker = walkers_[name];
    if (const auto found = grid_.creatures.find(fold_case(name.name())); found != grid_.creatures.end())
        walker.creature = found->second;
    const Phrase place = truth_.value(commons_.subject(book_.replace(position_, commons_.self, name)));
    if (std::exchange(walker.place, place) != place && cell_of(place)) walker.cell = cell_of(place);
    return walker;
}

Atlas::Progress Atlas::set_out(const Phrase& name, const Phrase& action) {
    Walker& walker = locate(name);
    if (!walker.cell) return {std::nullopt, fmt::format("{} is not on the map", name.name())};
    const Stride& stride = *stride_for(action);
    route::Destination destination = stride.fixed;
    if (stride.variable) {
        const Phrase place = filled_in(book_, stride.variable, *match_of(stride.action, action));
        const std::optional<route::Cell> cell = cell_of(place);
        if (!cell) return {std::nullopt, fmt::format("{} is not on the map", book_.text(place))};
        destination = *cell;
    }
    walker.walk.emplace(grid_, walker.creature, route::Stop{*walker.cell, commons_.time}, destination, router_,
                        budget_);
    return follow(name);
}

// A walker that is turned back again and again gives up, although there is always some route.
Atlas::Progress Atlas::follow(const Phrase& name) {
    constexpr double noise = 1e-6;
    Walker& walker = walkers_.at(name);
    route::Walk& walk = *walker.walk;
    const double expected = walk.route().back().arrival;
    const int detours = walk.detours();
    walk.advance(commons_.time + noise, grid_, router_, budget_);
    walker.cell = walk.position();
    const auto [x, y] = walk.position();
    if (walk.has_failed()) return {std::nullopt, fmt::format("there is no route from {} {}", x, y)};
    if (walk.detours() >= commons_.settings.patience)
        return {std::nullopt, fmt::format("the way has been barred {} times", walk.detours())};
    const double arrival = walk.route().back().arrival;
    if (walk.detours() > detours) return {arrival, fmt::format("turn back at {} {}, as the way is barred", x, y)};
    return {arrival, arrival == expected ? "" : fmt::format("take a short cut from {} {}", x, y)};
}

bool Atlas::halt(const Phrase& name) {
    // There is no walk if it could not even begin.
    if (walkers_.at(name).walk) follow(name);
    walkers_.at(name).walk.reset();
    const Walker& walker = locate(name);
    const bool counts_from_here = (time_ && !time_.mentions(from_)) || (reachable_ && !reachable_.mentions(from_));
    return counts_from_here || walker.is_stranded || walker.cell != cell_of(walker.place) || !grid_.schedules().empty();
}

std::vector<Statement> Atlas::chart(const Phrase& name) {
    Walker& walker = locate(name);
    walker.is_stranded = walker.cell != cell_of(walker.place);
    std::vector<Statement> values;
    for (const Phrase& measure : {time_, reachable_}) {
        if (!measure) continue;
        const Phrase own = book_.replace(measure, commons_.self, name);
        if (!measure.mentions(from_)) {
            if (walker.cell) chart_from(*walker.cell, walker.creature, own, measure == time_, values);
            continue;
        }
        for (const auto& [place, cell] : grid_.places) {
            const Phrase origin = book_.name(place);
            chart_from(origin == walker.place ? *walker.cell : cell, walker.creature, book_.replace(own, from_, origin),
                       measure == time_, values);
        }
    }
    return values;
}

// Adds the fluent's value for each named place as ?to.
void Atlas::chart_from(route::Cell start, const route::Creature& creature, const Phrase& fluent, bool is_time,
                       std::vector<Statement>& values) {
    const std::vector cells(std::from_range, grid_.places | std::views::values);
    const std::vector<double> arrivals = router_.arrivals(grid_, creature, {start, commons_.time}, cells, budget_);
    for (auto arrival = arrivals.begin(); const auto& [place, cell] : grid_.places) {
        const double length = *arrival++ - commons_.time;
        const bool is_reachable = length != route::forever;
        // No action can take less than no time, so a duration of -1 rules it out.
        const Phrase value = is_time ? book_.number(is_reachable ? exact(length) : -1) : commons_.boolean(is_reachable);
        values.push_back({commons_.subject(book_.replace(fluent, to_, book_.name(place))), value});
    }
}

}  // namespace hence::agent
