#include "prover/fiber.hpp"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <exception>
#include <utility>

namespace hence {

struct Fiber::State {
    // Enough for the deepest term. Only the pages that are touched take memory.
    static constexpr std::size_t stack_bytes = std::size_t{8} << 20;

    // Thrown from `pause` to unwind a job that will not be resumed.
    struct Abandoned {};

    boost::context::fiber inside, outside;
    std::function<void()> job;
    std::exception_ptr error;
    bool paused = false;
    bool abandoned = false;

    boost::context::fiber serve(boost::context::fiber&& caller) {
        outside = std::move(caller);
        while (job) {
            try {
                job();
            } catch (...) {
                error = std::current_exception();
            }
            job = nullptr;
            outside = std::move(outside).resume();
        }
        return std::move(outside);
    }

    void enter() { inside = std::move(inside).resume(); }

    void abandon() {
        abandoned = true;
        if (paused) enter();
        abandoned = false;
        job = nullptr;
        error = nullptr;
    }
};

Fiber::Fiber() : state_(std::make_unique<State>()) {
    state_->inside = {
        std::allocator_arg, boost::context::protected_fixedsize_stack(State::stack_bytes),
        [state = state_.get()](boost::context::fiber&& caller) { return state->serve(std::move(caller)); }};
}

Fiber::~Fiber() {
    state_->abandon();
    state_->enter();
}

void Fiber::begin(std::function<void()> job) {
    state_->abandon();
    state_->job = std::move(job);
}

bool Fiber::resume() {
    if (state_->job) state_->enter();
    if (state_->error) std::rethrow_exception(std::exchange(state_->error, nullptr));
    return !state_->paused;
}

void Fiber::pause() {
    state_->paused = true;
    state_->outside = std::move(state_->outside).resume();
    state_->paused = false;
    if (state_->abandoned) throw State::Abandoned();
}

}  // namespace hence
