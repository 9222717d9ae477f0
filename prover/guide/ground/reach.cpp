// Semi-naive evaluation: rows become visible one at a time, and each is joined with those that are visible already, so
// that a join finds each of its solutions once.
#include "prover/guide/ground/lifted.hpp"

namespace hence::guide {
namespace {

class Reacher {
public:
    Reacher(Lifted& lifted, Task& task, Query& query) : lifted_(lifted), task_(task), query_(query) {}

    void run() {
        for (Relation& relation : lifted_.relations) {
            if (!relation.changes()) relation.visible = relation.size();
            if (relation.visible < relation.size()) grown_.push_back(&relation);
        }
        for (const Literal& unknown : lifted_.unknown) add(unknown);
        for (LiftedNarration& narration : lifted_.narrative) {
            for (const Literal& head : narration.schema.reach.heads) add(head);
            for (Inference& inference : narration.schema.reach_conditional) watch(inference, nullptr);
        }
        for (auto* schemas : {&lifted_.actions, &lifted_.definitions}) {
            for (Schema& schema : *schemas) {
                watch(schema.reach, &schema);
                for (Inference& inference : schema.reach_conditional) watch(inference, nullptr);
            }
        }
        for (std::size_t next = 0; next < grown_.size(); ++next) reveal(*grown_[next]);
    }

private:
    // The maps here are only ever asked, so it does not matter that they hash addresses.
    struct Key {
        const Relation* relation;
        std::size_t column;
        Term constant;

        friend bool operator==(const Key&, const Key&) = default;
        friend std::size_t hash_value(const Key& key) {
            return boost::hash_value(std::tuple(key.relation, key.column, key.constant ? key.constant.id() : 0));
        }
    };
    struct Trigger {
        Join* join;
        std::size_t literal;
        const Inference* inference;
        Schema* schema;  // whose instances the solutions are, if any
    };

    void watch(Inference& inference, Schema* schema) {
        for (Join& join : inference.body.joins) {
            const Clause& clause = join.clause();
            bool waits = false;
            for (std::size_t i = 0; i < clause.size(); ++i) {
                if (!clause[i].changes()) continue;
                triggers_[key_of(clause[i])].push_back({&join, i, &inference, schema});
                waits = true;
            }
            if (!waits) fire({&join, clause.size(), &inference, schema});
        }
    }

    // A trigger is filed under a constant of its literal, if it has one, since some domains come almost ground.
    Key key_of(const Literal& literal) const {
        for (std::size_t column = 0; column < literal.slots.size(); ++column) {
            const Slot slot = literal.slots[column];
            if (lifted_.frame.constant[slot]) return {literal.relation, column, lifted_.frame.values[slot]};
        }
        return {literal.relation, 0, {}};
    }

    void reveal(Relation& relation) {
        while (relation.visible < relation.size()) {
            const Term row = relation[relation.visible++];
            fire_all({&relation, 0, {}});
            for (std::size_t column = 0; column < row.size(); ++column) fire_all({&relation, column, row[column]});
        }
    }

    void fire_all(const Key& key) {
        const auto found = triggers_.find(key);
        if (found == triggers_.end()) return;
        for (const Trigger& trigger : found->second) fire(trigger);
    }

    void fire(const Trigger& trigger) {
        trigger.join->run_from(trigger.literal, lifted_.frame, query_.budget, [this, &trigger] {
            if (trigger.schema != nullptr) record(*trigger.schema);
            for (const Literal& head : trigger.inference->heads) add(head);
        });
    }

    void record(Schema& schema) {
        const TermList arguments = lifted_.frame.read(schema.reach.body.variables);
        if (schema.reach.body.may_repeat() &&
            !recorded_.emplace(query_.terms.apply(schema.name, arguments), &schema).second) {
            return;
        }
        query_.budget.allocate(static_cast<std::ptrdiff_t>(sizeof(Term) * (arguments.size() + 2)));
        schema.instances.push_back(task_.keep(arguments));
    }

    void add(const Literal& head) {
        Relation& relation = *head.relation;
        if (relation.find(head.slots, lifted_.frame) != Relation::absent) return;
        if (relation.visible == relation.size()) grown_.push_back(&relation);
        query_.budget.allocate(bytes_per_atom);
        relation.append(head.slots, lifted_.frame, query_.terms);
    }

    static constexpr std::ptrdiff_t bytes_per_atom = 160;

    Lifted& lifted_;
    Task& task_;
    Query& query_;
    Map<Key, std::vector<Trigger>> triggers_;
    std::vector<Relation*> grown_;
    Set<std::pair<Term, const Schema*>> recorded_;
};

}  // namespace

void reach(Lifted& lifted, Task& task, Query& query) { Reacher(lifted, task, query).run(); }

}  // namespace hence::guide
