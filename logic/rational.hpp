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

    Rational(std::int64_t numerator = 0, std::int64_t denominator = 1);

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
    friend bool operator==(const Rational& a, const Rational& b) { return std::is_eq(a <=> b); }
    friend std::size_t hash_value(const Rational& number);

    Rational operator-() const { return Rational() - *this; }
    Rational& operator+=(const Rational& other) { return *this = *this + other; }
    Rational& operator-=(const Rational& other) { return *this = *this - other; }

private:
    struct Big;
    explicit Rational(const Big& number);
    Big big() const;

    // Small enough that sums of their products fit 64 bits; anything larger lives in `big_`.
    std::int32_t numerator_ = 0;
    std::int32_t denominator_ = 1;
    std::shared_ptr<const Big> big_;
};

}  // namespace hence
