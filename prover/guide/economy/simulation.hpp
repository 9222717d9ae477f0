// Plays out orders with as much overlap as the resources allow. An order may overtake earlier ones, but only with
// what they will not use up, so orders that work one at a time never get stuck.
#pragma once

#include "prover/guide/economy/means_ends.hpp"

namespace hence::guide::economy {

class Simulation {
public:
    Simulation(const Economy& economy, const Survey& survey, Budget& budget);

    // Runs the last expansion until the goal holds. Fails if that is after `horizon`.
    bool run(const MeansEnds& expansion, Tick horizon);

    // These describe the last run.
    Tick makespan() const { return now_; }
    Amount steps() const { return steps_; }
    // The mean time at which the last `count` steps finish. Unlike the makespan, it shows small gains.
    double closing_time(Amount count) const;
    Schedule schedule() const;

private:
    // Most looks at a lane find it stuck on the same count as before, which this tells with one comparison.
    struct Wait {
        const Amount* count;
        Amount level;
    };
    // The orders for one recipe, or for one gathered resource, are served in turn.
    struct Lane {
        std::uint32_t order;  // the first that is not fully started
        Amount left;          // runs of that order
        Wait wait;
    };
    struct Ticket {
        std::uint32_t next;    // in the lane
        std::uint32_t claims;  // where its entries in `claims_` begin
        Amount target;         // for a gatherer, the total to have been gathered
    };
    struct Running {
        Tick finish;
        RecipeId recipe;
        Amount count;
    };
    // All the runs of a recipe take the same time, so they finish in the order in which they started.
    struct Queue {
        std::vector<Running> launched;
        std::size_t finished = 0;
    };
    struct Traits {
        std::vector<Use> needs, costs, gives;
        bool gathers = false;
        bool spends_capital = false;  // so it must wait for every earlier order, which may rely on that capital
        bool needs_team = false;      // it borrows several of something
        bool disturbs = false;        // it takes what some recipe must keep
    };
    struct Account {
        Amount stock = 0;
        Amount earned = 0;    // all that there has ever been
        Amount gathered = 0;  // by the gatherers started so far
        Tick held_at = -1;    // when it was last kept back for a team
    };

    void queue_up(const std::vector<Order>& orders);
    void start_all(const MeansEnds& expansion);
    bool serve_gatherers(Lane& lane, const std::vector<MeansId>& producers);
    bool serve_recipe(Lane& lane, const Order& order, bool first);
    Amount start(RecipeId recipe, Amount wanted, Wait& wait);
    Amount kept(ResourceId resource) const;
    void hold_for(RecipeId recipe);
    void launch(RecipeId recipe, Amount count);
    Tick next_finish() const;
    void finish_all();
    bool reached() const;

    const Economy& economy_;
    const Survey& survey_;
    Budget& budget_;
    std::vector<Traits> traits_;

    std::vector<Ticket> tickets_;  // by order
    std::vector<Amount> claims_;   // for each cost of an order, how much of it is spoken for once the order is done
    std::vector<Amount> claimed_, asked_;
    std::vector<std::uint32_t> last_in_lane_;
    std::vector<Lane> lanes_;  // earliest order first

    std::vector<Account> accounts_;
    std::vector<Queue> queues_;                    // by recipe
    std::vector<std::pair<Tick, RecipeId>> busy_;  // the recipes that are running, each with its next finish
    std::vector<Running> finished_;
    Tick now_ = 0;
    Amount steps_ = 0;
};

}  // namespace hence::guide::economy
