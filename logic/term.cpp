#include "logic/term.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <forward_list>
#include <memory_resource>
#include <utility>
#include <vector>

#include "logic/budget.hpp"
#include "logic/rational.hpp"
#include "logic/source.hpp"

namespace hence {
namespace {

std::uint32_t mix(std::uint64_t seed, std::uint64_t value) {
    return static_cast<std::uint32_t>(((seed << 32 | seed) ^ value) * 0x9E3779B97F4A7C15U >> 32);
}

}  // namespace

// An open-addressed set of nodes. Each slot repeats its node's hash, so that a probe rarely follows the pointer.
class Terms::Table {
public:
    using Node = Term::Node;

    explicit Table(std::shared_ptr<const Terms> base)
        : base_(std::move(base)), first_id_(base_ ? static_cast<std::uint32_t>(base_->size()) : 0), slots_(256) {}

    std::uint32_t size() const { return first_id_ + count_; }

    // `newest` is the largest id among the node's parts: no table that ends before it can hold the node.
    template <class Same>
    const Node* find(std::uint32_t hash, std::uint32_t newest, const Same& same) const {
        const std::size_t mask = slots_.size() - 1;
        for (std::size_t i = hash & mask; slots_[i].node; i = (i + 1) & mask) {
            if (slots_[i].hash == hash && same(*slots_[i].node)) return slots_[i].node;
        }
        return newest < first_id_ ? base_->table_->find(hash, newest, same) : nullptr;
    }

    const Node* find_name(std::string_view key) const {
        return find(hash_of(key), 0, [&](const Node& node) {
            return node.head == &node && static_cast<const Spelling*>(node.payload)->key == key;
        });
    }

    Node* add(Op op, std::uint32_t hash, std::span<const Term> args) {
        Node made{.ops = Term::bit(op), .id = size(), .hash = hash, .op = op};
        made.arity = static_cast<std::uint32_t>(args.size());
        for (const Term arg : args) {
            made.ops |= arg.node_->ops;
            made.depth = std::max(made.depth, arg.node_->depth);
        }
        if (++made.depth > max_depth) throw LimitReached(fmt::format("a term nests more than {} deep", max_depth));
        auto* node = new (memory_.allocate(sizeof(Node) + args.size_bytes(), alignof(Node))) Node(made);
        std::uninitialized_copy(args.begin(), args.end(), reinterpret_cast<Term*>(node + 1));
        if (++count_ * std::size_t{2} > slots_.size()) grow();
        place({node, hash});
        return node;
    }

    const Node* add_name(std::string_view written, std::string_view key, bool bracketed) {
        Node* node = add(Op::symbol, hash_of(key), {});
        const std::string_view kept = keep(written);
        node->payload = new (memory_.allocate(sizeof(Spelling))) Spelling{kept, key == written ? kept : keep(key)};
        node->head = node;
        node->bracketed = bracketed;
        return node;
    }

    const Rational* keep(const Rational& number) { return &numbers_.emplace_front(number); }

private:
    struct Spelling {
        std::string_view written;  // first, since Term::name reads it through the payload
        std::string_view key;
    };
    struct Slot {
        const Node* node = nullptr;
        std::uint32_t hash = 0;
    };

    static std::uint32_t hash_of(std::string_view key) { return mix(0, std::hash<std::string_view>()(key)); }

    std::string_view keep(std::string_view text) {
        auto* copy = static_cast<char*>(memory_.allocate(text.size() + 1, 1));
        return {copy, text.copy(copy, text.size())};
    }

    void place(Slot slot) {
        const std::size_t mask = slots_.size() - 1;
        std::size_t i = slot.hash & mask;
        while (slots_[i].node) i = (i + 1) & mask;
        slots_[i] = slot;
    }

    void grow() {
        for (const Slot slot : std::exchange(slots_, std::vector<Slot>(slots_.size() * 4))) {
            if (slot.node) place(slot);
        }
    }

    std::shared_ptr<const Terms> base_;
    std::uint32_t first_id_;
    std::uint32_t count_ = 0;
    std::vector<Slot> slots_;
    std::pmr::monotonic_buffer_resource memory_{4096};
    std::pmr::forward_list<Rational> numbers_{&memory_};
};

Terms::Terms(std::shared_ptr<const Terms> base)
    : table_(std::make_unique<Table>(std::move(base))),
      truth_(make(Op::truth, {})),
      falsity_(make(Op::falsity, {})),
      now_(make(Op::now, {})),
      end_(make(Op::end, {})) {}

Terms::~Terms() = default;

std::size_t Terms::size() const { return table_->size(); }

Term Terms::find_name(std::string_view text) const { return Term(table_->find_name(fold_case(text))); }

Term Terms::name(std::string_view text, bool bracketed) {
    const std::string key = fold_case(text);
    const Term::Node* found = table_->find_name(key);
    return Term(found ? found : table_->add_name(text, key, bracketed));
}

Term Terms::number(const Rational& value) {
    const std::uint32_t hash = mix(1, hash_value(value));
    const auto same = [&](const Term::Node& node) { return node.op == Op::number && Term(&node).number() == value; };
    if (const Term::Node* found = table_->find(hash, 0, same)) return Term(found);
    Term::Node* node = table_->add(Op::number, hash, {});
    node->payload = table_->keep(value);
    return Term(node);
}

Term Terms::named(Op op, Term head, std::span<const Term> args) {
    if (op == Op::symbol && args.empty()) return head;
    std::uint32_t newest = head ? head.id() : 0;
    std::uint32_t hash = mix(static_cast<std::uint64_t>(op), newest);
    for (const Term arg : args) {
        hash = mix(hash, arg.id());
        newest = std::max(newest, arg.id());
    }
    const auto same = [&](const Term::Node& node) {
        return node.op == op && node.head == head.node_ && std::ranges::equal(Term(&node).args(), args);
    };
    if (const Term::Node* found = table_->find(hash, newest, same)) return Term(found);
    Term::Node* node = table_->add(op, hash, args);
    node->head = head.node_;
    return Term(node);
}

Term Terms::occurrence(std::size_t number) {
    return make(Op::occurrence, {this->number(static_cast<std::int64_t>(number))});
}

Term Terms::conjunction(std::span<const Term> parts) {
    if (parts.size() > 1) return make(Op::conjunction, parts);
    return parts.empty() ? truth_ : parts[0];
}

Term Terms::disjunction(std::span<const Term> parts) {
    if (parts.size() > 1) return make(Op::disjunction, parts);
    return parts.empty() ? falsity_ : parts[0];
}

Term Terms::quantified(Op op, std::span<const Term> variables, Term body) {
    if (variables.empty()) return body;
    std::vector<Term> args(variables.begin(), variables.end());
    args.push_back(body);
    return make(op, args);
}

}  // namespace hence
