#include "prover/guide/contingent/cheapest.hpp"

#include <queue>
#include <ranges>

namespace hence::guide::contingent {
namespace {

// Dijkstra's algorithm lists the beliefs outwards from the first. Knuth's form of it for and-or graphs then settles
// their costs backwards from the goal.
class BeliefGraph {
public:
    BeliefGraph(Model& model, const Rational& bar) : model_(model), budget_(model.query.budget), bar_(bar) {}

    std::optional<Advice> run() {
        explore();
        settle();
        if (!nodes_[0].best) return std::nullopt;
        Lemmas lemmas(model_);
        for (const std::size_t node : needed_nodes()) {
            const Edge& edge = edges_[*nodes_[node].best];
            lemmas.add(nodes_[node].belief, edge.move, nodes_[node].to_goal - *model_[edge.move].cost);
        }
        return lemmas.advice(lemmas.find(model_.initial).value());
    }

private:
    struct Node {
        Belief belief;
        Rational from_start, to_goal;
        std::vector<std::size_t> edges_in = {};
        std::optional<std::size_t> best = {};  // the edge that its plan begins with
    };
    struct Edge {
        std::size_t from;
        MoveId move;
        SmallVector<std::size_t, 2> results;
        std::size_t unsettled;  // how many of those are
    };
    using Entry = std::pair<Rational, std::size_t>;
    using Queue = std::priority_queue<Entry, std::vector<Entry>, std::greater<>>;

    std::size_t reach(const Belief& belief, const Rational& cost) {
        const auto [entry, is_new] = numbers_.try_emplace(belief, nodes_.size());
        if (is_new) {
            budget_.allocate(static_cast<std::ptrdiff_t>(2 * sizeof(Node) + model_.size() / 4));
            nodes_.push_back({belief, bar_, bar_});
        }
        if (cost < nodes_[entry->second].from_start) {
            nodes_[entry->second].from_start = cost;
            outwards_.emplace(cost, entry->second);
        }
        return entry->second;
    }

    void explore() {
        reach(model_.initial, 0);
        while (!outwards_.empty()) {
            const auto [cost, node] = outwards_.top();
            outwards_.pop();
            if (cost == nodes_[node].from_start) expand(node);
        }
    }

    void expand(std::size_t node) {
        const Belief belief = nodes_[node].belief;
        if (std::ranges::any_of(model_.goals, [&](Diagram goal) { return model_.knows(belief, goal); })) {
            nodes_[node].to_goal = 0;
            backwards_.emplace(0, node);
            return;
        }
        budget_.spend(model_.moves.size());
        for (std::uint32_t i = 0; i < model_.moves.size(); ++i) {
            const Move& move = model_.moves[i];
            const Rational cost = nodes_[node].from_start + *move.cost;
            if (cost >= bar_ || !model_.knows(belief, move.precondition)) continue;
            Edge edge{node, MoveId{i}};
            for (const Result& result : model_.results(belief, move))
                edge.results.push_back(reach(result.belief, cost));
            for (const std::size_t result : edge.results) nodes_[result].edges_in.push_back(edges_.size());
            edge.unsettled = edge.results.size();
            budget_.spend(8);
            budget_.allocate(2 * sizeof(Edge));
            edges_.push_back(std::move(edge));
        }
    }

    // The last of an edge's results to be settled is its dearest.
    void settle() {
        while (!backwards_.empty()) {
            const auto [cost, node] = backwards_.top();
            backwards_.pop();
            if (cost != nodes_[node].to_goal) continue;
            settled_.push_back(node);
            budget_.spend(nodes_[node].edges_in.size());
            for (const std::size_t number : nodes_[node].edges_in) {
                Edge& edge = edges_[number];
                const Rational total = cost + *model_[edge.move].cost;
                if (--edge.unsettled > 0 || total >= nodes_[edge.from].to_goal) continue;
                nodes_[edge.from].to_goal = total;
                nodes_[edge.from].best = number;
                backwards_.emplace(total, edge.from);
            }
        }
    }

    // Those from which the plan makes a move, each after the ones that it leads to.
    std::vector<std::size_t> needed_nodes() const {
        std::vector<std::size_t> found;
        Set<std::size_t> needed{0};
        for (const auto& node : settled_ | std::views::reverse) {
            if (!needed.contains(node) || !nodes_[node].best) continue;
            const Edge& edge = edges_[*nodes_[node].best];
            needed.insert(edge.results.begin(), edge.results.end());
            found.push_back(node);
        }
        std::ranges::reverse(found);
        return found;
    }

    Model& model_;
    Budget& budget_;
    const Rational bar_;
    std::vector<Node> nodes_;  // the first is the initial belief
    std::vector<Edge> edges_;
    Map<Belief, std::size_t> numbers_;
    Queue outwards_, backwards_;
    std::vector<std::size_t> settled_;
};

}  // namespace

std::optional<Advice> find_cheaper_plan(Model& model, const Rational& bar) { return BeliefGraph(model, bar).run(); }

}  // namespace hence::guide::contingent
