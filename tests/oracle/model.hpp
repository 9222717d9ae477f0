// Small theories in a form of their own, which shares nothing with the prover, and a seeded way to make them up.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace oracle {

// Objects are numbered. The last stands for everything that the theory does not name.
constexpr int objects = 4;
constexpr std::array<const char*, objects> object_names{"agent-self", "ann", "bob", "stranger"};

// A family has one fluent for each object. `friendly` is a predicate, and `armed` is derived.
enum class Family { flag, mark, friendly, holder, count, cash, armed };
constexpr int stored_families = 6;
constexpr int slot(Family family, int object) { return static_cast<int>(family) * objects + object; }

struct Expr {
    enum class Kind { object, number, truth, parameter, each, fluent, sum, equal, at_least, negation, all, any };
    Kind kind = Kind::all;
    int value = 0;  // of a constant, or a fluent's family
    std::vector<Expr> args = {};
};

struct Assignment {
    Expr fluent, value;
};

// With `each` in it, a law holds for every named object.
struct Law {
    Expr condition;
    std::vector<Assignment> effects;
    std::optional<Expr> senses;
    std::optional<Expr> observes;         // whether this fluent is true
    std::optional<Assignment> otherwise;  // may happen in place of the first effect
};

struct Action {
    bool has_parameter = false, takes_only_named = false;
    std::optional<Expr> precondition;
    std::vector<Law> laws;
    int cost = 1, duration = 0;
};

struct Model {
    // Each fluent's possible values. Several for a number stand for all between them.
    std::array<std::vector<int>, stored_families * objects> initial;
    bool is_closed = false;
    std::optional<Expr> armed, forbidden;
    std::optional<Expr> premise;  // a disjunction that holds at first
    bool armed_by_definition = false;
    std::vector<Action> actions;
    Expr goal;
    std::optional<int> deadline;
    struct Dated {
        int time, flag, value;
    };
    std::optional<Dated> dated;
};

using Kind = Expr::Kind;
bool mentions(const Expr& expr, Kind kind);

Model generate(unsigned seed);
std::string to_tal(const Model& model);

// The models that lack one part of this one.
std::vector<Model> smaller(const Model& model);

}  // namespace oracle
