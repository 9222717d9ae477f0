// All that there is to one agent. mind.cpp chooses goals, favours.cpp answers requests, planning.cpp gets plans,
// monitoring.cpp takes in change, acting.cpp hands out orders, reports.cpp hears how they went, explaining.cpp answers
// questions, and saving.cpp saves and restores.
#pragma once

#include "agent/course.hpp"
#include "agent/scheduler.hpp"

namespace hence::agent {

// Throws InputError for a priority that could not be saved.
inline void require_sensible(double priority) { exact(priority); }

// A goal, and how it has gone so far.
struct Aim {
    // One that is stuck waits for news, and one that is resting only for the clock.
    enum class State : std::uint8_t { open, met, stuck, resting };
    struct Failure {
        Phrase action;  // with each open argument as one variable
        int count = 0;
        std::vector<Phrase> tried;  // the same with the game's values
    };
    struct Favour {
        Phrase asker, action;
        bool accepted = false;
    };

    GoalId id{};
    std::shared_ptr<const Objective> objective;
    Desire desire;
    State state = State::open;
    bool touched = false;    // it may have come true, or stopped being so
    bool has_news = false;   // something has changed since it got stuck
    bool was_stuck = false;  // and the game has been told so
    int setbacks = 0;
    std::size_t nearest = SIZE_MAX;  // the fewest steps that were left when a plan broke
    double stuck_at = 0;
    std::vector<Failure> failures;
    std::optional<Favour> favour;

    bool is_put_off() const { return state == State::stuck || state == State::resting; }
    bool is_unanswered() const { return favour && !favour->accepted; }
};

// Phrases given to a Mind are as the world has them, and those that it keeps are in its persona's inner terms.
class Mind final : public Thinker {
public:
    Mind(std::shared_ptr<Scheduler> scheduler, const Phrase& name);
    ~Mind() override;
    Mind(const Mind&) = delete;
    Mind& operator=(const Mind&) = delete;

    const Beliefs& beliefs() const override { return beliefs_; }
    std::optional<Problem> pose() override;
    void receive(const Problem& problem, Solution solution) override;

    // These are as in Agent.
    Agent::Status status() const;
    GoalId want(std::shared_ptr<const Objective> objective, const Desire& desire);
    GoalId request(const Phrase& asker, const Phrase& action, double priority);
    void set_priority(GoalId goal, double priority);
    void drop(GoalId goal);
    bool think(const Allowance& allowance);
    void cancel();

    void observe(std::span<const Statement> statements, const Phrase& source, double time);
    void forget(std::span<const Phrase> subjects);
    void vanish(const Phrase& object);

    std::optional<Order> next();
    std::optional<double> due() const;
    std::vector<Order> under_way() const;
    Order bind(OrderId order, std::span<const Phrase> values);
    void succeed(OrderId order, std::span<const Phrase> learned, const Phrase& source, double time);
    void fail(OrderId order);
    void abort(OrderId order);
    void enlist(const Phrase& worker, const Phrase& resource);
    void dismiss(const Phrase& worker);

    std::optional<Belief> belief(const Phrase& subject);
    Finding ask(const Phrase& question);
    std::optional<Notice> notice();
    std::optional<Intention> intention() const;
    Agent::Footing footing() const;
    std::string proof();
    std::string why_not(GoalId goal);
    std::string dump();

    std::string save();
    static std::unique_ptr<Mind> restore(const std::shared_ptr<Scheduler>& scheduler, std::string_view saved);

    Commons& commons() const { return commons_; }

private:
    friend class Restorer;
    struct Note {
        Notice::Kind kind;
        GoalId goal;
        OrderId order;
        Phrase subject;
        std::string reason;
    };
    struct Worker {
        Phrase name, resource;
    };

    Phrase inward(const Phrase& phrase) const { return beliefs_.persona.inward(book_, phrase); }
    Phrase outward(const Phrase& phrase) const { return beliefs_.persona.outward(book_, phrase); }
    std::string text(const Phrase& phrase) const { return book_.text(outward(phrase)); }
    std::string outward_text(std::string text) const;
    std::string describe(const Phrase& subject, const Phrase& value) const;
    std::string describe_surprise(const Phrase& subject, const Phrase& assumed, const Phrase& found) const;
    void note(Notice::Kind kind, const Aim& aim, std::string reason = {});
    void note(Note note);
    void wake() {
        awaits_prover_ = false;
        scheduler_->wake(*this);
    }

    // Choosing.
    Aim* find_aim(GoalId goal);
    Aim& aim(GoalId goal);
    Aim* deliberate();
    void review_aims();
    bool deserves_retry(const Aim& aim) const;
    std::pair<double, bool> urgency(const Aim& aim) const;
    Aim* most_pressing();
    bool is_over() const;
    void review_outcome(Aim& aim);
    bool reuse_lemma(Aim& aim);
    void achieve(Aim& aim);
    void get_stuck(Aim& aim, Notice::Kind kind, std::string reason);
    void break_course(Aim& aim, const std::string& reason);
    void give_up(Aim& aim, std::string reason);
    void end_aim(Aim& aim);

    // Favours.
    void refuse_outranked_requests();
    void accept(Aim& aim);
    void tell_asker(const Aim& aim, bool committed);

    // Planning.
    Problem problem_for(const Aim& aim) const;
    std::string blame_failures(const Problem& problem) const;
    Draft rest() const;
    void conclude(const Problem& problem, Solution solution);
    void adopt(Aim& aim, std::shared_ptr<const Lemma> lemma, bool is_recheck);
    void leave_course();
    void cancel_recheck();

    // Monitoring.
    void keep_time();
    void absorb(const Changes& changes, bool is_news);
    void touch_aims(const Phrase& subject, bool is_news);
    void review_orders(const Phrase& subject);
    void review_course(const Change& change);
    bool is_own_doing(const Change& change);
    void doubt(std::string reason);
    bool is_late(const Rational& due) const;
    std::uint32_t finished() const;

    // Acting.
    bool is_ready(const Step& step);
    void review_supplied();
    void foresee(Undertaking& undertaking) const;
    void begin(Undertaking& undertaking);
    void assign_workers(Undertaking& undertaking) const;
    Order order_of(const Undertaking& undertaking) const;
    Undertaking& undertaking(OrderId order);
    Phrase pattern_of(const Phrase& action) const;

    // Reports.
    void require_complete(const Undertaking& undertaking, std::span<const Phrase> learned) const;
    Undertaking take_out(OrderId order);
    void believe(const Consequences& consequences, Changes& changes);
    void name_value(const Undertaking& done, const Phrase& fresh, const Phrase& value);
    void learn(const Consequences::Lesson& lesson, const Held& told, Changes& changes);
    void withdraw(OrderId order);
    void call_off(OrderId order, std::string reason);

    const std::shared_ptr<Scheduler> scheduler_;
    Commons& commons_;
    Phrasebook& book_;
    Beliefs beliefs_;
    double clock_seen_;

    std::vector<Aim> aims_;
    GoalId pursued_{};  // the goal of the course, or of the draft that was restored in its place
    std::optional<Course> course_;
    // The steps of a save. With no doubt to have them proved, they last only until the order under way is over.
    std::optional<Draft> restored_;
    std::string doubt_;     // why the course must be proved again before it goes on
    bool excused_ = false;  // it has just been proved again, so that a little more lateness will not stop it

    bool awaits_prover_ = false;  // nothing has changed since deliberating left something to prove

    std::vector<Undertaking> under_way_;
    std::vector<Worker> workers_;
    std::vector<Note> notes_;
    std::uint32_t last_goal_ = 0, last_order_ = 0;
};

}  // namespace hence::agent
