// The overlay's s-expressions.
#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "agent/route/reader.hpp"
#include "agent/route/safety.hpp"
#include "logic/tal/shapes.hpp"

namespace hence::route {
namespace {

constexpr double largest = 1e9;

double number_in(const SExpr& form, double least = -largest, double most = largest) {
    const std::optional<Rational> number = read_number(form);
    if (!number || number->to_double() < least || number->to_double() > most)
        form.reject(fmt::format("a number from {} to {}", least, most));
    return number->to_double();
}

int whole_in(const SExpr& form, int least, int most, std::string_view what) {
    const std::int64_t number = read_number(form).value_or(least - 1).to_integer().value_or(least - 1);
    if (number < least || number > most) form.reject(fmt::format("{} from {} to {}", what, least, most));
    return static_cast<int>(number);
}

double positive(const SExpr& form) { return number_in(form, 1e-6, 1e6); }
std::string name_in(const SExpr& form) { return fold_case(form.word("a name")); }

Cell cell_at(const Grid& grid, const SExpr& x, const SExpr& y) {
    const int column = whole_in(x, 0, grid.width() - 1, "a column");
    return {column, whole_in(y, 0, grid.height() - 1, "a row")};
}

template <class Value>
const Value& named(const std::map<std::string, Value>& table, const SExpr& form, std::string_view kind) {
    if (const auto found = table.find(name_in(form)); found != table.end()) return found->second;
    const std::vector<std::string_view> names(std::from_range, table | std::views::keys);
    throw InputError(form.where, fmt::format("there is no {} '{}'{}", kind, form.text, suggestion(form.text, names)));
}

Condition condition_in(const SExpr& form) {
    using Kind = Condition::Kind;
    if (form.size() == 1) return {Kind::above, name_in(form[0])};
    for (const auto& [word, kind] : {std::pair("and", Kind::all), {"or", Kind::any}, {"not", Kind::none}}) {
        if (!form.starts_with(word)) continue;
        Condition joined{kind};
        for (const SExpr& part : form.from(1)) joined.parts.push_back(condition_in(part));
        return joined;
    }
    const bool is_strict = form.starts_with(">") || form.starts_with("<");
    if (form.size() != 3 || !(is_strict || form.starts_with(">=") || form.starts_with("<=")))
        form.reject("(NAME), a comparison such as (> mana 2), and, or, or not");
    // (<= a b) is (not (> a b)), and (>= a b) is (not (< a b)).
    const Condition strict{form[0].is(">") || form[0].is("<=") ? Kind::above : Kind::below,
                           name_in(form[1].size() == 1 ? form[1][0] : form[1]), number_in(form[2])};
    return is_strict ? strict : Condition{.kind = Kind::none, .parts = {strict}};
}

// Calls `take(keyword, value)` for each pair, and rejects a keyword that it does not take.
template <class Take>
void read_options(std::span<const SExpr> items, std::string_view expected, const Take& take) {
    for (; !items.empty(); items = items.subspan(2)) {
        if (items.size() < 2 || !take(items[0], items[1])) items[0].reject(fmt::format("{}, and its value", expected));
    }
}

Quantity quantity_of(const SExpr& trait) {
    Quantity quantity;
    if (trait.size() == 1) return quantity;
    quantity.value = number_in(trait[1]);
    read_options(trait.from(2), ":rate, :until or :since", [&](const SExpr& key, const SExpr& value) {
        if (key.is(":rate")) {
            quantity.rate = number_in(value);
        } else if (key.is(":until")) {
            quantity.bound = number_in(value);
        } else if (key.is(":since")) {
            quantity.since = number_in(value);
        } else {
            return false;
        }
        return true;
    });
    return quantity;
}

Creature creature_of(std::span<const SExpr> traits) {
    Creature creature;
    for (const SExpr& trait : traits) {
        if (trait.size() == 0) trait.reject("a trait in brackets");
        if (trait.starts_with("speed")) {
            creature.speed = positive(trait.list_of(2, "(speed NUMBER)")[1]);
        } else if (trait.starts_with("ignores")) {
            for (const SExpr& hazard : trait.from(1)) creature.ignores.push_back(name_in(hazard));
        } else {
            creature.traits[name_in(trait[0])] = quantity_of(trait);
        }
    }
    return creature;
}

// Reads a form into the change that it stands for, so that nothing is changed until all has been read.
class OverlayReader {
public:
    using Change = std::function<void(Grid&)>;

    explicit OverlayReader(const Grid& grid) : grid_(grid) {}

    Change read(const SExpr& form) const {
        if (form.size() < 2) form.reject(forms);
        if (form.starts_with("wall") || form.starts_with("floor")) {
            return [boxes = boxes_in(form.from(1)), is_floor = form.starts_with("floor")](Grid& grid) {
                grid.set_floor(boxes, is_floor);
            };
        }
        if (form.starts_with("cost"))
            return editing(boxes_in(form.from(2)),
                           [cost = positive(form[1])](Terrain& terrain) { terrain.cost = cost; });
        if (form.starts_with("mark"))
            return editing(boxes_in(form.from(2)),
                           [name = name_in(form[1])](Terrain& terrain) { mark(terrain, name); });
        if (form.starts_with("hazard") || form.starts_with("opening")) return scheduling(form);
        if (form.starts_with("remove"))
            return [name = name_in(form.list_of(2, "(remove NAME)")[1])](Grid& grid) { grid.remove(name); };
        if (form.starts_with("place")) {
            form.list_of(4, "(place NAME X Y)");
            return [name = name_in(form[1]), cell = cell_at(grid_, form[2], form[3])](Grid& grid) {
                grid.places[name] = cell;
            };
        }
        if (form.starts_with("creature")) {
            return [name = name_in(form[1]), creature = creature_of(form.from(2))](Grid& grid) {
                grid.creatures[name] = creature;
            };
        }
        if (!form.starts_with("diagonal")) form.reject(forms);
        return
            [length = form[1].is("none") ? forever : number_in(form[1], 1)](Grid& grid) { grid.set_diagonal(length); };
    }

private:
    static constexpr std::string_view forms =
        "wall, floor, cost, mark, hazard, opening, remove, place, creature or diagonal, with its arguments";

    static void mark(Terrain& terrain, const std::string& name) {
        if (!std::ranges::contains(terrain.marks, name)) terrain.marks.push_back(name);
    }

    static Change editing(std::vector<Box> boxes, std::function<void(Terrain&)> edit) {
        return [boxes = std::move(boxes), edit = std::move(edit)](Grid& grid) {
            for (const Box& box : boxes) grid.edit(box, edit);
        };
    }

    std::vector<Box> boxes_in(std::span<const SExpr> items) const {
        std::vector<Box> boxes;
        for (const SExpr& item : items) {
            if (item.starts_with("letter")) {
                append_runs(item.list_of(2, "(letter LETTER)")[1], boxes);
                continue;
            }
            if (!(item.starts_with("cell") && item.size() == 3) && !(item.starts_with("box") && item.size() == 5))
                item.reject("(cell X Y), (box X Y X Y) or (letter LETTER)");
            const Cell a = cell_at(grid_, item[1], item[2]),
                       b = item.size() == 3 ? a : cell_at(grid_, item[3], item[4]);
            boxes.push_back({{std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)}});
        }
        return boxes;
    }

    void append_runs(const SExpr& letter, std::vector<Box>& boxes) const {
        const std::size_t place = fold_case(Grid::letters).find(name_in(letter));
        if (letter.text.size() != 1 || place == std::string::npos) letter.reject("one of . G S @ O T W");
        for (int y = 0; y < grid_.height(); ++y) {
            for (int x = 0; x < grid_.width(); ++x) {
                if (grid_.letter({x, y}) != Grid::letters[place]) continue;
                if (boxes.empty() || boxes.back().first.y != y || boxes.back().last != Cell{x - 1, y})
                    boxes.push_back({{x, y}, {x, y}});
                boxes.back().last.x = x;
            }
        }
    }

    Change scheduling(const SExpr& form) const {
        Schedule schedule{name_in(form[1]), form.starts_with("opening")};
        const std::span<const SExpr> rest = form.from(2);
        const auto options = std::ranges::find_if_not(rest, &SExpr::is_list);
        std::vector<Box> boxes = boxes_in({rest.begin(), options});
        int reach = 0;
        read_options({options, rest.end()}, ":from, :to, :every, :reach, or for a hazard :when",
                     [&](const SExpr& key, const SExpr& value) {
                         if (key.is(":from") || key.is(":to")) {
                             (key.is(":from") ? schedule.window.from : schedule.window.to) = number_in(value);
                         } else if (key.is(":every")) {
                             schedule.window.period = whole_in(value, 1, Safety::max_period, "a whole period");
                         } else if (key.is(":reach")) {
                             reach = whole_in(value, 0, Grid::max_side, "a number of cells");
                         } else if (key.is(":when") && !schedule.is_opening) {
                             schedule.condition = condition_in(value);
                         } else {
                             return false;
                         }
                         return true;
                     });
        const Window& window = schedule.window;
        if (window.to <= window.from ||
            (window.period > 0 && window.to - window.from > static_cast<double>(window.period))) {
            throw InputError(form.where, "expected a :to that is after :from, and within one period of it");
        }
        for (Box& box : boxes) {
            box.first = {std::max(box.first.x - reach, 0), std::max(box.first.y - reach, 0)};
            box.last = {std::min(box.last.x + reach, grid_.width() - 1),
                        std::min(box.last.y + reach, grid_.height() - 1)};
        }
        return [boxes, schedule](Grid& grid) {
            const std::uint32_t id = grid.add_schedule(schedule);
            editing(boxes, [&](Terrain& terrain) {
                mark(terrain, schedule.name);
                if (!std::ranges::contains(terrain.schedules, id)) terrain.schedules.push_back(id);
            })(grid);
        };
    }

    const Grid& grid_;
};

Cell cell_in(const Grid& grid, const SExpr& form) {
    if (!form.is_list()) return named(grid.places, form, "place");
    if (!form.starts_with("cell") || form.size() != 3) form.reject("(cell X Y)");
    return cell_at(grid, form[1], form[2]);
}

}  // namespace

void apply_overlay(Grid& grid, const Source& source) { apply_overlay(grid, read_sexprs(source)); }

void apply_overlay(Grid& grid, std::span<const SExpr> forms) {
    std::vector<OverlayReader::Change> changes;
    for (const SExpr& form : forms) changes.push_back(OverlayReader(grid).read(form));
    for (const OverlayReader::Change& change : changes) change(grid);
}

Cell read_cell(const Grid& grid, const Source& source) {
    const std::vector<SExpr> forms = read_sexprs(source);
    if (forms.size() == 2) return cell_at(grid, forms[0], forms[1]);
    if (forms.size() != 1) throw InputError({&source, 0}, "expected \"X Y\" or the name of a place");
    return cell_in(grid, forms[0]);
}

Destination read_destination(const Grid& grid, const Source& source) {
    const std::vector<SExpr> forms = read_sexprs(source);
    return forms.size() == 1 ? read_destination(grid, forms[0]) : read_cell(grid, source);
}

Destination read_destination(const Grid& grid, const SExpr& form) {
    if (form.is_list() && !form.starts_with("cell")) return condition_in(form);
    return cell_in(grid, form);
}

Creature read_creature(const Grid& grid, const Source& source) {
    const std::vector<SExpr> forms = read_sexprs(source);
    return forms.size() == 1 && !forms[0].is_list() ? named(grid.creatures, forms[0], "creature") : creature_of(forms);
}

}  // namespace hence::route
