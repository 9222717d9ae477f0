// Exact rational numbers. Nothing rounds or overflows: a number past `max_bits` throws LimitReached.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace hence {

class Rational {
public:
    static constexpr unsigned max_bits = 4096;

    // Most numbers are small and whole, and those need no call.
    Rational(std::int64_t whole = 0) : numerator_(static_cast<std::int32_t>(whole)) {
        if (!is_small(whole)) *this = Rational(whole, 1);
    }
    Rational(std::int64_t numerator, std::int64_t denominator);

    // Reads "12", "-3.25", "1e-3" or "2/3".
    static std::optional<Rational> parse(std::string_view text);

    // A decimal where that is exact, and otherwise "2/3".
    std::string to_string() const;
    double to_double() const;
    std::optional<std::int64_t> to_integer() const;
    Rational denominator() const;
    Rational floor() const;

    friend Rational operator+(const Rational& a, const Rational& b);
    friend Rational operator-(const Rational& a, const Rational& b);
    friend Rational operator*(const Rational& a, const Rational& b);
    // The divisor must not be zero.
    friend Rational operator/(const Rational& a, const Rational& b);
    friend std::strong_ordering operator<=>(const Rational& a, const Rational& b);
    friend bool operator==(const Rational& a, const Rational& b) {
        return a.big_ || b.big_ ? std::is_eq(a <=> b)
                                : a.numerator_ == b.numerator_ && a.denominator_ == b.denominator_;
    }
    friend std::size_t hash_value(const Rational& number);

    Rational operator-() const { return Rational() - *this; }
    Rational& operator+=(const Rational& other) { return *this = *this + other; }
    Rational& operator-=(const Rational& other) { return *this = *this - other; }

private:
    // Sums of the products of such numbers fit 64 bits.
    static constexpr std::int64_t small_limit = INT32_MAX;
    template <class Number>
    static bool is_small(const Number& number) {
        return number >= -small_limit && number <= small_limit;
    }

    struct Big;
    explicit Rational(const Big& number);
    Big big() const;

    // In lowest terms. Unless both are small, the number lives in `big_`.
    std::int32_t numerator_ = 0;
    std::int32_t denominator_ = 1;
    std::shared_ptr<const Big> big_;
};

}  // namespace hence
