#include "agent/phrase.hpp"

#include <boost/container_hash/hash.hpp>
#include <unordered_map>

#include "logic/bindings.hpp"
#include "logic/print.hpp"
#include "logic/source.hpp"

namespace hence::agent {

// Not a flat table, which would stop to rehash, in some frame, whenever enough had been erased.
class Phrasebook::Table {
public:
    using Node = Phrase::Node;

    template <class Same>
    Node* find(std::size_t hash, const Same& same) const {
        const auto [first, last] = nodes.equal_range(hash);
        const auto found = std::find_if(first, last, [&](const auto& entry) { return same(*entry.second); });
        return found == last ? nullptr : found->second;
    }

    void erase(const Node* node) {
        auto entry = nodes.find(node->hash);
        while (entry->second != node) ++entry;
        nodes.erase(entry);
    }

    std::unordered_multimap<std::size_t, Node*> nodes;
};

void Phrase::release(Node* node) {
    if (node->book) node->book->table_->erase(node);
    delete node;
}

bool Phrase::mentions(const Phrase& part) const {
    return *this == part || std::ranges::any_of(args(), [&](const Phrase& arg) { return arg.mentions(part); });
}

Phrasebook::Phrasebook(std::shared_ptr<const Terms> frozen)
    : frozen_(std::move(frozen)),
      frozen_size_(frozen_->size()),
      table_(std::make_unique<Table>()),
      of_frozen_(frozen_size_) {}

// A game may still hold facts and wishes. They can no longer be used, but can be destroyed.
Phrasebook::~Phrasebook() {
    for (const auto& [hash, node] : table_->nodes) node->book = nullptr;
}

std::size_t Phrasebook::size() const { return table_->nodes.size(); }

Phrase Phrasebook::add(std::unique_ptr<Phrase::Node> node) {
    node->book = this;
    node->ops |= std::uint64_t{1} << index(node->op);
    table_->nodes.emplace(node->hash, node.get());
    return Phrase(node.release());
}

Phrase Phrasebook::name(std::string_view text, bool bracketed) {
    std::string key = fold_case(text);
    const std::size_t hash = boost::hash_value(key);
    const auto same = [&](const Phrase::Node& node) {
        return node.op == Op::symbol && node.leaf && node.leaf->key == key;
    };
    if (Phrase::Node* found = table_->find(hash, same)) return Phrase(found);
    auto node = std::make_unique<Phrase::Node>();
    node->hash = hash;
    node->frozen = frozen_->find_name(text);
    node->leaf = std::make_unique<Phrase::Node::Leaf>();
    *node->leaf = {std::string(node->frozen ? node->frozen.name() : text), std::move(key), {}, bracketed};
    return add(std::move(node));
}

Phrase Phrasebook::number(const Rational& value) {
    const std::size_t hash = hash_value(value);
    const auto same = [&](const Phrase::Node& node) { return node.op == Op::number && node.leaf->number == value; };
    if (Phrase::Node* found = table_->find(hash, same)) return Phrase(found);
    auto node = std::make_unique<Phrase::Node>();
    node->op = Op::number;
    node->hash = hash;
    node->leaf = std::make_unique<Phrase::Node::Leaf>();
    node->leaf->number = value;
    return add(std::move(node));
}

Phrase Phrasebook::make(Op op, std::span<const Phrase> args, const Phrase& head) {
    if (op == Op::symbol && args.empty()) return head;
    std::size_t hash = index(op);
    boost::hash_combine(hash, head);
    boost::hash_range(hash, args.begin(), args.end());
    const auto same = [&](const Phrase::Node& node) {
        return node.op == op && node.head == head && std::ranges::equal(node.args, args);
    };
    if (Phrase::Node* found = table_->find(hash, same)) return Phrase(found);
    auto node = std::make_unique<Phrase::Node>();
    node->op = op;
    node->hash = hash;
    node->head = head;
    node->args.assign(args.begin(), args.end());
    for (const Phrase& arg : args) node->ops |= arg.node_->ops;
    return add(std::move(node));
}

Phrase Phrasebook::replace(const Phrase& phrase, const Phrase& from, const Phrase& to) {
    if (phrase == from) return to;
    if (!phrase || !phrase.mentions(from)) return phrase;
    SmallVector<Phrase> args;
    for (const Phrase& arg : phrase.args()) args.push_back(replace(arg, from, to));
    return make(phrase.op(), args, phrase.head());
}

Phrase Phrasebook::phrase(Term term) {
    if (!term) return {};
    const bool is_frozen = term.id() < frozen_size_;
    if (is_frozen && of_frozen_[term.id()]) return of_frozen_[term.id()];
    Phrase made;
    if (term.is(Op::number)) {
        made = number(term.number());
    } else if (term.head() == term) {
        made = name(term.name(), term.bracketed());
    } else {
        SmallVector<Phrase> args;
        for (const Term arg : term.args()) args.push_back(phrase(arg));
        made = make(term.op(), args, phrase(term.head()));
    }
    if (is_frozen) {
        made.node_->frozen = term;
        of_frozen_[term.id()] = made;
    }
    return made;
}

Term Phrasebook::term(const Phrase& phrase, Terms& terms) const {
    if (!phrase) return {};
    const Phrase::Node& node = *phrase.node_;
    if (node.frozen) return node.frozen;
    if (node.op == Op::number) return terms.number(node.leaf->number);
    if (node.leaf) return terms.name(node.leaf->written, node.leaf->bracketed);
    TermList args;
    for (const Phrase& arg : node.args) args.push_back(term(arg, terms));
    return terms.named(node.op, term(node.head, terms), args);
}

std::string Phrasebook::text(const Phrase& phrase) const {
    if (!phrase) return {};
    if (phrase.frozen()) return print(phrase.frozen());
    Terms scratch(frozen_);
    return print(term(phrase, scratch));
}

std::string Phrasebook::formula_text(const Phrase& phrase) const {
    Terms scratch(frozen_);
    return print_formula(term(phrase, scratch));
}

}  // namespace hence::agent
