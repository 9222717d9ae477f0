// Terms that outlive queries. An arena of Terms only grows, and a game runs for ever, so whatever an agent keeps is a
// Phrase: shared like a Term, so that equal ones compare in one instruction, but counted, and freed with its last use.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "logic/containers.hpp"
#include "logic/rational.hpp"
#include "logic/term.hpp"

namespace hence::agent {

class Phrasebook;

// The accessors are those of Term. A default one is null.
class Phrase {
public:
    Phrase() = default;
    Phrase(const Phrase& other) : Phrase(other.node_) {}
    Phrase(Phrase&& other) noexcept : node_(std::exchange(other.node_, nullptr)) {}
    Phrase& operator=(Phrase other) noexcept {
        std::swap(node_, other.node_);
        return *this;
    }
    ~Phrase();

    explicit operator bool() const { return node_ != nullptr; }
    friend bool operator==(const Phrase& a, const Phrase& b) = default;
    friend std::size_t hash_value(const Phrase& phrase) { return phrase.hash(); }

    Op op() const;
    bool is(Op wanted) const { return op() == wanted; }
    bool has(Op op) const;
    bool is_identifier() const;
    std::span<const Phrase> args() const;
    std::size_t size() const { return args().size(); }
    const Phrase& operator[](std::size_t i) const { return args()[i]; }
    const Phrase& head() const;
    std::string_view name() const;
    const Rational& number() const;

    // The same thing as a term of the frozen theory, if it is known to be one. Every name of the theory is.
    Term frozen() const;
    bool mentions(const Phrase& part) const;

private:
    friend class Phrasebook;
    struct Node;
    explicit Phrase(Node* node);
    std::size_t hash() const;
    static void release(Node* node);

    Node* node_ = nullptr;
};

struct Phrase::Node {
    // What a name or a number is.
    struct Leaf {
        std::string written, key;
        Rational number;
        bool bracketed = false;
    };

    std::uint32_t uses = 0;
    Op op{};
    std::uint64_t ops = 0;  // a bit for each operator that appears inside
    std::size_t hash = 0;
    Phrasebook* book = nullptr;
    Term frozen;
    Phrase head;
    std::vector<Phrase> args;
    std::unique_ptr<Leaf> leaf;
};

// Makes phrases, and turns them into terms and back. Any arena that it is given must lie over the frozen one.
class Phrasebook {
public:
    explicit Phrasebook(std::shared_ptr<const Terms> frozen);
    ~Phrasebook();
    Phrasebook(const Phrasebook&) = delete;
    Phrasebook& operator=(const Phrasebook&) = delete;

    // Each of these takes null to null.
    Phrase phrase(Term term);
    Term term(const Phrase& phrase, Terms& terms) const;

    Phrase name(std::string_view text, bool bracketed = false);
    Phrase number(const Rational& value);
    Phrase make(Op op, std::span<const Phrase> args, const Phrase& head = {});
    Phrase make(Op op, std::initializer_list<Phrase> args, const Phrase& head = {}) {
        return make(op, std::span(args), head);
    }
    Phrase replace(const Phrase& phrase, const Phrase& from, const Phrase& to);

    // Whether anything else holds this phrase.
    static bool is_shared(const Phrase& phrase) { return phrase.node_->uses > 1; }
    bool owns(const Phrase& phrase) const { return phrase.node_->book == this; }
    std::string text(const Phrase& phrase) const;
    std::string formula_text(const Phrase& phrase) const;
    std::size_t size() const;

private:
    friend class Phrase;
    class Table;
    Phrase add(std::unique_ptr<Phrase::Node> node);

    std::shared_ptr<const Terms> frozen_;
    std::size_t frozen_size_;
    std::unique_ptr<Table> table_;
    std::vector<Phrase> of_frozen_;  // by the term's id
};

inline Phrase::Phrase(Node* node) : node_(node) {
    if (node_) ++node_->uses;
}
inline Phrase::~Phrase() {
    if (node_ && --node_->uses == 0) release(node_);
}
inline std::size_t Phrase::hash() const { return node_ ? node_->hash : 0; }
inline Op Phrase::op() const { return node_->op; }
inline bool Phrase::has(Op op) const { return (node_->ops >> index(op) & 1) != 0; }
// Identifiers are made of the operators up to `falsity`.
inline bool Phrase::is_identifier() const { return node_->ops >> (index(Op::falsity) + 1) == 0; }
inline std::span<const Phrase> Phrase::args() const { return node_->args; }
inline const Phrase& Phrase::head() const { return node_->leaf ? *this : node_->head; }
inline std::string_view Phrase::name() const { return head().node_->leaf->written; }
inline const Rational& Phrase::number() const { return node_->leaf->number; }
inline Term Phrase::frozen() const { return node_->frozen; }

}  // namespace hence::agent
