#include "prover/fiber.hpp"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <exception>
#include <utility>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#elifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace hence {

// The sanitizers must be told of each change of stack, or they report faults that are not there.
struct StackCrossing {
#ifdef __SANITIZE_ADDRESS__
    // The sanitizer frees its copy of a stack only on a switch away for good, so this pretends to make one.
    ~StackCrossing() {
        __sanitizer_start_switch_fiber(&saved, outer_bottom, outer_size);
        __sanitizer_finish_switch_fiber(saved_inside, nullptr, nullptr);
        __sanitizer_start_switch_fiber(nullptr, outer_bottom, outer_size);
        came_out();
    }
    void going_in() { __sanitizer_start_switch_fiber(&saved, static_cast<char*>(stack.sp) - stack.size, stack.size); }
    void came_in() { __sanitizer_finish_switch_fiber(saved_inside, &outer_bottom, &outer_size); }
    void going_out() { __sanitizer_start_switch_fiber(&saved_inside, outer_bottom, outer_size); }
    void came_out() { __sanitizer_finish_switch_fiber(saved, nullptr, nullptr); }

    void *saved = nullptr, *saved_inside = nullptr;
    const void* outer_bottom = nullptr;
    std::size_t outer_size = 0;
#elifdef __SANITIZE_THREAD__
    ~StackCrossing() { __tsan_destroy_fiber(inner); }
    void going_in() {
        outer = __tsan_get_current_fiber();
        __tsan_switch_to_fiber(inner, 0);
    }
    void came_in() {}
    void going_out() {}
    void came_out() { __tsan_switch_to_fiber(outer, 0); }

    void *inner = __tsan_create_fiber(0), *outer = nullptr;
#else
    void going_in() {}
    void came_in() {}
    void going_out() {}
    void came_out() {}
#endif
    boost::context::stack_context stack;
};

struct Fiber::State : private StackCrossing {
    // Enough for the deepest term. Only the pages that are touched take memory.
    static constexpr std::size_t stack_bytes = std::size_t{8} << 20;

    // Thrown from `pause` to unwind a job that will not be resumed.
    struct Abandoned {};

    boost::context::fiber inside, outside;
    std::function<void()> job;
    std::exception_ptr error;
    bool paused = false;
    bool abandoned = false;

    State() {
        boost::context::protected_fixedsize_stack allocator(stack_bytes);
        stack = allocator.allocate();
        inside = {std::allocator_arg, boost::context::preallocated(stack.sp, stack.size, stack), allocator,
                  [this](boost::context::fiber&& caller) { return serve(std::move(caller)); }};
    }

    boost::context::fiber serve(boost::context::fiber&& caller) {
        came_in();
        outside = std::move(caller);
        while (job) {
            try {
                job();
            } catch (...) {
                error = std::current_exception();
            }
            job = nullptr;
            leave();
        }
        going_out();
        return std::move(outside);
    }

    void enter() {
        going_in();
        inside = std::move(inside).resume();
        came_out();
    }

    void leave() {
        going_out();
        outside = std::move(outside).resume();
        came_in();
    }

    void abandon() {
        abandoned = true;
        if (paused) enter();
        abandoned = false;
        job = nullptr;
        error = nullptr;
    }
};

Fiber::Fiber() : state_(std::make_unique<State>()) {}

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
    state_->leave();
    state_->paused = false;
    if (state_->abandoned) throw State::Abandoned();
}

}  // namespace hence
