// Shares out a crowd's planning time. Each problem is solved on a fiber, which pauses wherever the allowance runs out.
// A long search takes turns with the others, so that it holds nobody up.
#pragma once

#include <boost/intrusive/list.hpp>
#include <deque>

#include "agent/problem.hpp"

namespace hence::agent {

// One that the scheduler plans for.
class Thinker : public boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::auto_unlink>> {
public:
    virtual ~Thinker() = default;
    virtual const Beliefs& beliefs() const = 0;
    // Nothing if it has nothing to think about.
    virtual std::optional<Problem> pose() = 0;
    virtual void receive(const Problem& problem, Solution solution) = 0;
};

class Scheduler {
public:
    explicit Scheduler(std::shared_ptr<Commons> shared);
    ~Scheduler();

    void wake(Thinker& thinker) {
        if (!thinker.is_linked()) waiting_.push_back(thinker);
    }
    // For one that has already waited its turn.
    void hasten(Thinker& thinker) {
        thinker.unlink();
        waiting_.push_front(thinker);
    }
    // The problem that is being solved for it, if any.
    const Problem* problem_of(const Thinker& thinker) const;
    void cancel(const Thinker& thinker);

    // Each says whether there is nothing left to think about.
    bool think(const Allowance& allowance);
    bool think(const Allowance& allowance, Thinker& thinker);

    const std::shared_ptr<Commons> commons;
    Library library;
    Map<Phrase, Mind*> by_name;

private:
    struct Worker;
    class Meter;

    std::unique_ptr<Worker> take_paused(const Thinker& thinker);
    void begin(Thinker& thinker, Meter& meter);
    void run(std::unique_ptr<Worker> worker, Meter& meter);
    void retire(std::unique_ptr<Worker> worker);

    boost::intrusive::list<Thinker, boost::intrusive::constant_time_size<false>> waiting_;
    std::deque<std::unique_ptr<Worker>> paused_;
    std::vector<std::unique_ptr<Worker>> idle_;
};

}  // namespace hence::agent
