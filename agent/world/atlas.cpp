#include "agent/world/atlas.hpp"

#include <fmt/core.h>

#include "agent/reading.hpp"
#include "agent/route/reader.hpp"

namespace hence::agent {
namespace {

Source file_named(const SExpr& name, const Finder& find) {
    Text text = find_file(name, find);
    return {std::move(text.name), std::move(text.contents)};
}

// What stands in the phrase where the pattern has the variable.
Phrase value_for(const Phrase& variable, const Phrase& pattern, const Phrase& phrase) {
    if (pattern == variable) return phrase;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        if (Phrase value = value_for(variable, pattern[i], phrase[i])) return value;
    }
    return {};
}

}  // namespace

Atlas::Atlas(Commons& commons, const Script& script, const Beliefs& truth, const Finder& find)
    : commons_(commons),
      book_(commons.book),
      truth_(truth),
      grid_(route::read_map(file_named((*script.map)[1], find))) {
    std::span<const SExpr> items = script.map->from(2);
    for (; !items.empty() && !items[0].text.starts_with(':'); items = items.subspan(1))
        route::apply_overlay(grid_, file_named(items[0], find));
    for_each_clause(items, [&](const SExpr& key, std::span<const SExpr> values) { read_clause(key, values); });
    if (!position_ || strides_.empty()) throw InputError(script.map->where, "a map needs a :position and a :walk");
    route::Grid trial = grid_;
    for (const Script::Trigger& trigger : script.triggers) {
        for (const Script::Shift& shift : trigger.shifts) route::apply_overlay(trial, shift.overlay);
    }
    for (const Script::Shift& shift : script.shifts) route::apply_overlay(trial, shift.overlay);
}

void Atlas::read_clause(const SExpr& key, std::span<const SExpr> values) {
    if (key.is(":walk") && values.size() == 2) {
        Stride& stride = strides_.emplace_back(Stride{read_action(commons_, values[0])});
        if (!values[1].text.starts_with('?')) {
            stride.fixed = route::read_destination(grid_, values[1]);
            return;
        }
        stride.variable = variable_named(book_, values[1].text.substr(1));
        if (!stride.action.mentions(stride.variable)) values[1].reject("one of the action's variables");
        return;
    }
    Phrase* fluent = key.is(":position")    ? &position_
                     : key.is(":time")      ? &time_
                     : key.is(":reachable") ? &reachable_
                                            : nullptr;
    if (!fluent || values.size() != 1)
        key.reject(":walk with an action and its destination, or :position, :time or :reachable with a fluent");
    Phrase bare = *fluent = read_fluent(commons_, values[0]);
    for (const char* end : {"from", "to"}) bare = book_.replace(bare, variable_named(book_, end), commons_.self);
    if (fluent == &position_ ? !fluent->is_identifier()
                             : !bare.is_identifier() || !fluent->mentions(variable_named(book_, "to")))
        values[0].reject(fluent == &position_ ? "a fluent without variables" : "a fluent of ?to, or of ?from and ?to");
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
    const route::Cell cell =
        place.size() == 2 ? route::Cell{coordinate(place[0]), coordinate(place[1])} : route::Cell{-1, -1};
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
        const Phrase place = value_for(stride.variable, stride.action, action);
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
    const auto [x, y] = *(walker.cell = walk.position());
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
    const bool counts_from_here = (time_ && !time_.mentions(variable_named(book_, "from"))) ||
                                  (reachable_ && !reachable_.mentions(variable_named(book_, "from")));
    return counts_from_here || walker.is_stranded || walker.cell != cell_of(walker.place) || !grid_.schedules().empty();
}

std::vector<Statement> Atlas::chart(const Phrase& name) {
    Walker& walker = locate(name);
    walker.is_stranded = walker.cell != cell_of(walker.place);
    const Phrase from = variable_named(book_, "from"), to = variable_named(book_, "to");
    std::vector<Statement> values;
    const auto measure = [&](const Phrase& pattern, const Phrase& origin, route::Cell start) {
        for (const auto& [place, goal] : grid_.places) {
            const auto route = router_.find(grid_, walker.creature, {start, commons_.time}, goal, budget_);
            const Phrase fluent = book_.replace(book_.replace(pattern, from, origin), to, book_.name(place));
            const Phrase subject = commons_.subject(book_.replace(fluent, commons_.self, name));
            // No action can take less than no time.
            const Rational length = route ? exact(route->back().arrival - commons_.time) : Rational(-1);
            values.push_back({subject, pattern == time_ ? book_.number(length) : commons_.boolean(route.has_value())});
        }
    };
    for (const Phrase& pattern : {time_, reachable_}) {
        if (pattern && !pattern.mentions(from) && walker.cell) measure(pattern, from, *walker.cell);
        if (!pattern || !pattern.mentions(from)) continue;
        for (const auto& [place, cell] : grid_.places) {
            const Phrase origin = book_.name(place);
            measure(pattern, origin, origin == walker.place ? *walker.cell : cell);
        }
    }
    return values;
}

}  // namespace hence::agent
