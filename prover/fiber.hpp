// A computation on a stack of its own, which can pause anywhere and resume later on the same thread or another.
// Pausing from `Budget::on_poll` is how a query is run in slices.
#pragma once

#include <functional>
#include <memory>

namespace hence {

class Fiber {
public:
    Fiber();
    // Unwinds a job that is still paused.
    ~Fiber();

    // Sets the job without running any of it. A fiber can take one job after another, on the same stack.
    void begin(std::function<void()> job);
    // Runs until the job pauses or ends, and says whether it ended. What the job throws is thrown from here.
    bool resume();
    // From inside the job, and not from a catch block.
    void pause();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace hence
