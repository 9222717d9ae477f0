// The moves of a search through time, as a sequential task that the searches without time can read too. A durative
// action is one move where nothing has to happen inside it, and otherwise a start and a finish. Steps that are one move
// each still overlap, since the timetable orders only the events that conflict.
#pragma once

#include "prover/guide/search/relaxation.hpp"
#include "prover/guide/temporal/analysis.hpp"

namespace hence::guide::temporal {

struct Move {
    enum class Kind : std::uint8_t { plain, whole, start, finish, narrated };
    Kind kind;
    std::uint32_t source;  // among the task's operators, duratives or events; a finish comes right after its start
    Fact running = Fact{UINT32_MAX};  // for a start or a finish, what holds between the two
};

enum class Splitting : std::uint8_t {
    sparing,   // only the actions that exist to hold something open for others, or that wait for an event
    complete,  // all that may need it in any plan
};

class Repertoire {
public:
    Repertoire(const Analysis& analysed, Splitting chosen);
    Repertoire(const Repertoire&) = delete;
    Repertoire& operator=(const Repertoire&) = delete;

    const Move& operator[](OperatorId id) const { return moves_[index(id)]; }
    OperatorId narrating(std::uint32_t event) const {
        return static_cast<OperatorId>(moves_.size() - analysis.task.events.size() + event);
    }

    // Whether a path that works in `space` is likely to work in time too.
    bool is_sequential() const { return !analysis.has_time_limits() && !analysis.uses_duration; }
    // The agent's moves that the state does not rule out.
    void offer(State state, Path& found) const;

    const Analysis& analysis;
    const Splitting splitting;

private:
    Task make_task();
    void add_move(const Move& move, const Footprint& first, const Footprint& last);
    void add_narrated(Task& made);
    bool must_split(const Durative& action, const Halves& halves, const std::vector<bool>& needed) const;
    Operator compress(const Durative& action, Task& made) const;
    void add_split(const Durative& action, std::uint32_t source, Task& made);
    void guard_running(Task& made) const;

    std::vector<Move> moves_;
    Path clocked_;  // the moves whose preconditions cannot be judged without a time

public:
    // The operator of a whole action needs no more than the action does, and has roughly its effects.
    const Task task;
    StateSpace space;
    const Relaxation relaxation;
};

}  // namespace hence::guide::temporal
