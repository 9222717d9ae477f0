// The runtime that a game embeds: agents that plan, act, watch what their proofs assume, and plan again.
// docs/agents.md is the manual. Facts, goals and actions are TAL text, and bad text throws InputError and changes
// nothing.
//
// A Lore may be shared by any number of threads. A Crowd, with its agents, facts and wishes, is for one at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "logic/source.hpp"

namespace hence {
struct Loaded;
}

namespace hence::agent {

struct Commons;
class Mind;
class Scheduler;
struct Statement;
struct Objective;

enum class GoalId : std::uint32_t {};
enum class OrderId : std::uint32_t {};

// A frozen theory: the actions, and the facts that every agent starts from.
class Lore {
public:
    struct File {
        std::string name, contents;
    };

    // An include is looked for among `includes`, by its name as written.
    static Lore from_memory(std::vector<File> files, const std::vector<File>& includes = {});
    static Lore from_files(const std::vector<std::string>& paths);
    explicit Lore(Loaded loaded);

private:
    friend class Crowd;
    std::shared_ptr<const Loaded> loaded_;
};

// Spans of time are in the units of the game's clock.
struct Settings {
    double commitment = 0.5;  // added to the priority of the goal being pursued
    int patience = 8;         // broken plans, with no progress between them, before a goal is given up
    int attempts = 2;         // unexplained failures of an action before plans must do without it
    double retry_after = 1;   // how long a goal that has no plan rests
    double trust = 1;         // how much newer than a sighting hearsay must be to replace it
    double slack = 0;         // lateness that is not worth checking a timed plan for
    bool quick = false;       // take the first plan found, and not a cheapest one
    bool hopeful = true;      // where no plan covers every outcome, act on one that may work
    bool reuse_lemmas = true;
    bool warm_up = true;                               // start Z3 with the crowd, and not in some frame
    std::uint64_t work_limit = 20'000'000;             // for one plan; a unit is some tens of nanoseconds
    std::size_t memory_limit = std::size_t{64} << 20;  // for one plan, in bytes

    // By name, with hyphens, as in "retry-after". Throws InputError, at `where`, for a wrong name or value.
    void set(std::string_view name, double value, Position where = {});
};

// Thinking stops at whichever runs out first. A limit on work alone gives the same results on every run.
struct Allowance {
    double seconds = std::numeric_limits<double>::infinity();
    std::uint64_t work = std::numeric_limits<std::uint64_t>::max();
};

struct Counts {
    std::uint64_t searches = 0;  // whether or not they found a plan
    std::uint64_t reuses = 0;    // plans taken from a lemma, with no search
    std::uint64_t rechecks = 0;  // plans proved again after a surprise
    std::uint64_t replans = 0;   // plans that broke
    std::uint64_t work = 0;
};

// Text that has been read once, for any agent of the crowd that read it.
struct Fact {
    std::shared_ptr<const std::vector<Statement>> statements;
};
struct Wish {
    std::shared_ptr<const Objective> objective;
};

struct Provenance {
    std::string source;          // who said so; empty for what the agent saw itself
    std::optional<double> time;  // when it was so; by default, now
};

struct Belief {
    std::string value;
    Provenance provenance;  // the source is "lore" for what the theory states, and "game" for what a callback gives
};

struct Finding {
    enum class Verdict : std::uint8_t { yes, no, unknown };
    Verdict verdict = Verdict::unknown;
    std::vector<std::string> variables;
    std::vector<std::vector<std::string>> answers;  // each has a value for each variable
};

struct Desire {
    double priority = 1;
    bool standing = false;  // once met, it is taken up again whenever it stops holding
};

// An action for the game to carry out, and then to report on.
struct Order {
    OrderId id{};
    GoalId goal{};
    std::string actor;   // another's name means that the agent waits for them to do it
    std::string action;  // whole, and then in parts
    std::string name;
    std::vector<std::string> arguments;
    std::vector<std::string> open;     // arguments for the game to `bind`
    std::vector<std::string> tried;    // values of those with which it has failed
    std::vector<std::string> learns;   // what `succeed` must be given the values of
    std::vector<std::string> workers;  // those enlisted who are to do it
    std::optional<double> duration;
};

struct Notice {
    enum class Kind : std::uint8_t {
        planned,
        broken,   // the plan no longer has a proof
        aborted,  // the game should stop this order, and not report on it
        achieved,
        stuck,      // there is no plan, by what the agent now believes
        undecided,  // the search was cancelled, or reached a limit
        abandoned,  // the goal was thwarted too often, or was a favour that can no longer be done
        accepted,   // a request
        refused,
        revised,  // the agent saw that hearsay was wrong
    };
    Kind kind{};
    GoalId goal{};
    OrderId order{};
    std::string subject;  // the goal, the action or the fact
    std::string reason;
};
std::string_view name_of(Notice::Kind kind);

// What is left of the plan being followed.
struct Intention {
    GoalId goal{};
    std::vector<std::string> steps;
    std::vector<std::string> watched;  // the fluents and facts that the rest of the proof relies on
    std::vector<std::string> trusted;  // those of them that a callback gave
    std::vector<std::string> hopes;    // outcomes that it takes for granted; with any, the plan is only hopeful
};

// The agents of one thread. They share a clock, a planning budget and their lemmas.
class Crowd {
public:
    // Gives a fluent's value for the agent that asks: a number, nonzero for true, or NaN if it is not known.
    // It must not call into the crowd.
    using Supplier = std::function<double(std::string_view agent, std::span<const std::string> arguments)>;

    explicit Crowd(const Lore& lore, const Settings& settings = {});

    Fact fact(std::string_view text);
    // With no text, the theory's own goal.
    Wish wish(std::string_view text = {});
    // The fluent must be declared. An argument without a sort stands for the agent that asks.
    void supply(std::string_view fluent, Supplier supplier);

    double time() const;
    // The clock cannot run backwards. It is kept to six decimal places.
    void set_time(double time);

    // Plans for the agents that need it, in turn. Says whether all are done; if not, the next call goes on from here.
    bool think(const Allowance& allowance = {});
    const Counts& counts() const;

    // For the parts of the library that are built on the runtime.
    Commons& commons() const { return *commons_; }

private:
    friend class Agent;
    std::shared_ptr<Commons> commons_;
    std::shared_ptr<Scheduler> scheduler_;
};

class Agent {
public:
    enum class Status : std::uint8_t { idle, thinking, acting, stuck };
    // Whether there is a plan, and if so whether it rests on hopes.
    enum class Footing : std::uint8_t { none, hopeful, proved };

    // To the agent, its name and `agent-self` mean the same. No two living agents of a crowd may share a name.
    explicit Agent(Crowd& crowd, std::string_view name = {});
    static Agent restore(Crowd& crowd, std::string_view saved);
    Agent(Agent&&) noexcept;
    Agent& operator=(Agent&&) noexcept;
    ~Agent();

    std::string name() const;
    Status status() const;

    // Knowing. A new object appears by a fact such as (tool saw).
    void observe(const Fact& fact, const Provenance& provenance = {});
    void observe(std::string_view facts, const Provenance& provenance = {});
    // The subject is a fluent or a fact, which becomes unknown.
    void forget(std::string_view subject);
    void forget(const Fact& fact);
    // The object is gone, with all that was believed of it.
    void vanish(std::string_view object);
    std::optional<Belief> belief(std::string_view fluent);
    // The same for the fluent or the atom that the fact is about.
    std::optional<Belief> belief(const Fact& fact);
    // By deduction from what the agent takes to be so, in one go.
    Finding ask(std::string_view question);

    // Wanting.
    GoalId want(const Wish& wish, const Desire& desire = {});
    // With no text, the theory's own goal.
    GoalId want(std::string_view goal, const Desire& desire = {});
    void set_priority(GoalId goal, double priority);
    void drop(GoalId goal);
    // Asks this agent to do the action. It answers with a notice once it has thought, and if the asker is in the same
    // crowd, tells it of (committed THIS ACTION) then and whenever that ends. To ask again for the same gives the
    // same goal.
    GoalId request(std::string_view asker, std::string_view action, double priority = 1);

    // Thinking, for this agent alone. `cancel` stops a search, and lets its goal rest.
    bool think(const Allowance& allowance = {});
    void cancel();

    // Acting. Where the theory lets actions overlap, call `next` until it gives nothing.
    std::optional<Order> next();
    // When a timed plan will next have something to hand out, or will end, if all goes as planned.
    std::optional<double> due() const;
    std::vector<Order> under_way() const;
    Order bind(OrderId order, std::span<const std::string> values);
    // The agent then believes the action's effects. Report first, and then tell it what it sees.
    void succeed(OrderId order, std::span<const std::string> learned = {}, const Provenance& provenance = {});
    void fail(OrderId order);
    // The game stopped it, through no fault of the action.
    void abort(OrderId order);

    // Orders that borrow the resource go to its idle workers. Dismissing a worker aborts what it is doing.
    void enlist(std::string_view worker, std::string_view resource);
    void dismiss(std::string_view worker);

    // Explaining. At most the latest 32 notices are kept.
    std::optional<Notice> notice();
    std::optional<Intention> intention() const;
    Footing footing() const;
    std::string proof();
    std::string why_not(GoalId goal);
    // A theory for which `hence plan` reasons as the agent does about its most pressing goal.
    std::string dump();
    std::string save();

private:
    explicit Agent(std::unique_ptr<Mind> mind);

    std::unique_ptr<Mind> mind_;
};

}  // namespace hence::agent
