#include "prover/guide/economy/simulation.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace hence::guide::economy {

namespace {
constexpr std::uint32_t no_order = std::numeric_limits<std::uint32_t>::max();
}

Simulation::Simulation(const Economy& economy, const Survey& survey, Budget& budget)
    : economy_(economy),
      survey_(survey),
      budget_(budget),
      accounts_(economy.stock.size()),
      queues_(economy.recipes.size()) {
    std::vector<bool> is_kept(economy.stock.size());
    for (const Recipe& recipe : economy.recipes) {
        for (const Use& use : recipe.uses) {
            if (use.keep > 0) is_kept[index(use.resource)] = true;
        }
    }
    for (const Recipe& recipe : economy.recipes) {
        Traits& traits = traits_.emplace_back();
        for (const Use& use : recipe.uses) {
            if (use.need > 0) traits.needs.push_back(use);
            if (use.gain() < 0) traits.costs.push_back(use);
            if (use.give > 0) traits.gives.push_back(use);
            traits.spends_capital |= use.gain() < 0 && survey.is_capital(use.resource);
            traits.needs_team |= use.take > 1 && survey.is_capital(use.resource);
            traits.disturbs |= use.take > 0 && is_kept[index(use.resource)];
        }
        traits.gathers = traits.costs.empty();
    }
}

// Nearly all the time of planning an economy is spent here, in calls too short to be worth making.
[[gnu::flatten]] bool Simulation::run(const MeansEnds& expansion, Tick horizon) {
    queue_up(expansion.orders());
    for (std::size_t i = 0; i < accounts_.size(); ++i) accounts_[i] = {economy_.stock[i], economy_.stock[i]};
    for (Queue& queue : queues_) {
        queue.launched.clear();
        queue.finished = 0;
    }
    busy_.clear();
    finished_.clear();
    now_ = steps_ = 0;
    for (std::uint32_t i = 0; i < economy_.recipes.size(); ++i) {
        if (economy_.recipes[i].underway) launch(RecipeId{i}, 1);
    }
    while (!reached()) {
        budget_.spend(1 + lanes_.size() / 2);
        start_all(expansion);
        now_ = next_finish();
        if (now_ > horizon) return false;
        finish_all();
    }
    return true;
}

void Simulation::queue_up(const std::vector<Order>& orders) {
    claimed_.assign(accounts_.size(), 0);
    asked_.assign(accounts_.size(), 0);
    last_in_lane_.assign(accounts_.size() + traits_.size(), no_order);
    tickets_.resize(orders.size());
    claims_.clear();
    lanes_.clear();
    for (std::uint32_t i = 0; i < orders.size(); ++i) {
        const Means& means = survey_[orders[i].means];
        const Amount amount = orders[i].amount;
        tickets_[i] = {no_order, static_cast<std::uint32_t>(claims_.size()), 0};
        if (means.gathers) tickets_[i].target = asked_[index(means.product)] += amount;
        for (const Use& cost : traits_[index(means.recipe)].costs) {
            claims_.push_back(claimed_[index(cost.resource)] -= amount * cost.gain());
        }
        const std::size_t lane = means.gathers ? index(means.product) : accounts_.size() + index(means.recipe);
        if (const std::uint32_t last = std::exchange(last_in_lane_[lane], i); last != no_order) {
            tickets_[last].next = i;
        } else {
            lanes_.push_back({i, amount, {&now_, 0}});
        }
    }
}

void Simulation::start_all(const MeansEnds& expansion) {
    const std::vector<Order>& orders = expansion.orders();
    for (std::size_t i = 0; i < lanes_.size();) {
        Lane& lane = lanes_[i];
        if (*lane.wait.count < lane.wait.level) {
            ++i;
            continue;
        }
        const Order& order = orders[lane.order];
        const Means& means = survey_[order.means];
        if (means.gathers ? !serve_gatherers(lane, expansion.producers(means.product))
                          : !serve_recipe(lane, order, i == 0)) {
            ++i;
            continue;
        }
        const std::uint32_t next = tickets_[lane.order].next;
        std::size_t place = i;
        for (; place + 1 < lanes_.size() && lanes_[place + 1].order < next; ++place) {
            lanes_[place] = lanes_[place + 1];
        }
        if (next == no_order) {
            lanes_.pop_back();
        } else {
            lanes_[place] = {next, orders[next].amount, {&now_, 0}};
        }
    }
}

bool Simulation::serve_gatherers(Lane& lane, const std::vector<MeansId>& producers) {
    for (const MeansId id : producers) {
        const Means& means = survey_[id];
        const Account& account = accounts_[index(means.product)];
        const Amount target = tickets_[lane.order].target;
        if (means.gathers && account.gathered < target) {
            start(means.recipe, lots(target - account.gathered, means.gain), lane.wait);
        }
        if (account.gathered >= target) return true;
    }
    if (producers.size() > 1) lane.wait = {&now_, 0};
    for (const MeansId id : producers) {
        if (survey_[id].gathers) hold_for(survey_[id].recipe);
    }
    return false;
}

bool Simulation::serve_recipe(Lane& lane, const Order& order, bool first) {
    const RecipeId recipe = survey_[order.means].recipe;
    const Traits& traits = traits_[index(recipe)];
    if (traits.spends_capital && !first) return false;
    Amount affordable = lane.left;
    const Amount* claim = &claims_[tickets_[lane.order].claims];
    for (const Use& cost : traits.costs) {
        const Amount& earned = accounts_[index(cost.resource)].earned;
        const Amount claimed = *claim++;
        if (earned >= claimed) continue;
        lane.wait = {&earned, claimed + (lane.left - 1) * cost.gain()};
        if (earned < lane.wait.level) return false;
        affordable = std::min(affordable, lane.left - lots(claimed - earned, -cost.gain()));
    }
    const Amount started = start(recipe, affordable, lane.wait);
    if (started < affordable) hold_for(recipe);
    return (lane.left -= started) == 0;
}

// Starts as many as there is room for, and says how many.
Amount Simulation::start(RecipeId recipe, Amount wanted, Wait& wait) {
    const Traits& traits = traits_[index(recipe)];
    for (const Use& use : traits.needs) {
        const Account& account = accounts_[index(use.resource)];
        if (account.stock < use.need) {
            wait = {&account.stock, traits.needs_team ? 1 : use.need};
            return 0;
        }
        if (use.take == 0) continue;
        const Amount floor = std::max(use.need - use.take, traits.disturbs ? kept(use.resource) : 0);
        const Amount spare = account.stock - floor;
        if (spare < use.take || account.held_at == now_) return 0;
        if (spare >= wanted * use.take) continue;
        wanted = use.take == 1 ? spare : spare / use.take;
        wait = {&account.stock, 1};
    }
    for (const Use& use : traits.needs) accounts_[index(use.resource)].stock -= wanted * use.take;
    if (traits.gathers) {
        for (const Use& use : traits.gives) accounts_[index(use.resource)].gathered += wanted * use.gain();
    }
    launch(recipe, wanted);
    return wanted;
}

Amount Simulation::kept(ResourceId resource) const {
    Amount most = 0;
    for (const auto& [finish, recipe] : busy_) {
        for (const Use& use : economy_[recipe].uses) {
            if (use.resource == resource) most = std::max(most, use.keep);
        }
    }
    return most;
}

// Workers who come back one by one would each be sent off again, so those that a team is waiting for stay idle.
void Simulation::hold_for(RecipeId recipe) {
    const Traits& traits = traits_[index(recipe)];
    if (!traits.needs_team) return;
    const auto absent = [&](const Use& use) { return accounts_[index(use.resource)].stock == 0; };
    if (std::ranges::any_of(traits.needs, absent)) return;
    for (const Use& use : traits.needs) {
        Account& account = accounts_[index(use.resource)];
        if (account.stock < use.need) account.held_at = now_;
    }
}

void Simulation::launch(RecipeId recipe, Amount count) {
    const Tick finish = now_ + economy_[recipe].duration;
    auto& [launched, finished] = queues_[index(recipe)];
    if (launched.size() == finished) {
        busy_.emplace_back(finish, recipe);
    } else if (launched.back().finish == finish) {
        launched.back().count += count;
        return;
    }
    launched.push_back({finish, recipe, count});
}

Tick Simulation::next_finish() const {
    Tick soonest = std::numeric_limits<Tick>::max();
    for (const auto& [finish, recipe] : busy_) soonest = std::min(soonest, finish);
    return soonest;
}

// Those that are due now.
void Simulation::finish_all() {
    for (std::size_t i = busy_.size(); i-- > 0;) {
        if (busy_[i].first != now_) continue;
        auto& [launched, finished] = queues_[index(busy_[i].second)];
        const Running done = launched[finished++];
        for (const Use& use : traits_[index(done.recipe)].gives) {
            Account& account = accounts_[index(use.resource)];
            account.stock += done.count * use.give;
            account.earned += done.count * std::max<Amount>(use.gain(), 0);
        }
        steps_ += done.count;
        finished_.push_back(done);
        if (finished < launched.size()) {
            busy_[i].first = launched[finished].finish;
        } else {
            busy_[i] = busy_.back();
            busy_.pop_back();
        }
    }
}

bool Simulation::reached() const {
    return std::ranges::all_of(economy_.goal.uses,
                               [&](const Use& use) { return accounts_[index(use.resource)].stock >= use.need; });
}

double Simulation::closing_time(Amount count) const {
    double total = 0;
    Amount left = count;
    for (auto done = finished_.rbegin(); done != finished_.rend() && left > 0; ++done) {
        const Amount counted = std::min(left, done->count);
        total += static_cast<double>(counted) * static_cast<double>(done->finish);
        left -= counted;
    }
    return total / static_cast<double>(count);
}

// What is still running when the goal holds need never have started.
Schedule Simulation::schedule() const {
    Schedule schedule{.makespan = now_};
    for (const Running& done : finished_) {
        schedule.batches.push_back({done.recipe, done.count, done.finish - economy_[done.recipe].duration});
    }
    std::ranges::stable_sort(schedule.batches, {}, &Batch::start);
    return schedule;
}

}  // namespace hence::guide::economy
