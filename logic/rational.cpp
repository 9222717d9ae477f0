#include "logic/rational.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <boost/multiprecision/cpp_int.hpp>
#include <charconv>
#include <cmath>
#include <limits>
#include <numeric>

#include "logic/budget.hpp"

namespace hence {
namespace {

using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

[[noreturn]] void too_large() {
    throw LimitReached(fmt::format("a number needs more than {} bits", Rational::max_bits));
}

std::string_view take_digits(std::string_view& text) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return digits;
}

bool take_any(std::string_view& text, std::string_view choices) {
    if (text.empty() || !choices.contains(text.front())) return false;
    text.remove_prefix(1);
    return true;
}

Rational append_digits(Rational number, std::string_view digits) {
    for (const char digit : digits) number = number * 10 + (digit - '0');
    return number;
}

Rational scaled(Rational number, std::int64_t power_of_ten) {
    if (std::abs(power_of_ten) > Rational::max_bits) too_large();
    for (; power_of_ten > 0; --power_of_ten) number = number * 10;
    for (; power_of_ten < 0; ++power_of_ten) number = number / 10;
    return number;
}

}  // namespace

struct Rational::Big {
    Integer numerator, denominator;
};

Rational::Rational(std::int64_t numerator, std::int64_t denominator) {
    if (denominator > 1 && numerator != std::numeric_limits<std::int64_t>::min()) {
        const std::int64_t divisor = std::gcd(numerator, denominator);
        numerator /= divisor;
        denominator /= divisor;
    }
    if (denominator > 0 && is_small(numerator) && is_small(denominator)) {
        numerator_ = static_cast<std::int32_t>(numerator);
        denominator_ = static_cast<std::int32_t>(denominator);
    } else {
        *this = Rational(Big{numerator, denominator});
    }
}

Rational::Rational(const Big& number) {
    const Integer divisor = gcd(number.numerator, number.denominator) * number.denominator.sign();
    Big reduced{number.numerator / divisor, number.denominator / divisor};
    if (is_small(reduced.numerator) && is_small(reduced.denominator)) {
        numerator_ = reduced.numerator.convert_to<std::int32_t>();
        denominator_ = reduced.denominator.convert_to<std::int32_t>();
        return;
    }
    if (msb(abs(reduced.numerator)) >= max_bits || msb(reduced.denominator) >= max_bits) too_large();
    big_ = std::make_shared<const Big>(std::move(reduced));
}

Rational::Big Rational::big() const { return big_ ? *big_ : Big{numerator_, denominator_}; }

std::optional<Rational> Rational::parse(std::string_view text) {
    const bool negative = text.starts_with('-');
    take_any(text, "+-");
    const std::string_view whole = take_digits(text);
    const bool is_ratio = !whole.empty() && take_any(text, "/");
    const std::string_view rest = is_ratio || take_any(text, ".") ? take_digits(text) : "";
    if (whole.empty() && rest.empty()) return std::nullopt;
    std::int32_t exponent = 0;
    if (!is_ratio && take_any(text, "eE")) {
        take_any(text, "+");
        const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), exponent);
        if (error != std::errc()) return std::nullopt;
        text.remove_prefix(stop - text.data());
    }
    if (!text.empty()) return std::nullopt;

    Rational number = append_digits(0, whole);
    if (is_ratio) {
        const Rational divisor = append_digits(0, rest);
        if (divisor == 0) return std::nullopt;
        number = number / divisor;
    } else {
        number = scaled(append_digits(number, rest), exponent - std::ssize(rest));
    }
    return negative ? -number : number;
}

std::string Rational::to_string() const {
    if (!big_ && denominator_ == 1) return std::to_string(numerator_);
    const auto [numerator, denominator] = big();
    // A decimal that ends does so within as many places as the denominator has bits.
    Integer digits = abs(numerator);
    std::size_t places = 0;
    for (; digits % denominator != 0 && places <= msb(denominator); ++places) digits *= 10;
    if (digits % denominator != 0) return numerator.str() + "/" + denominator.str();
    std::string text = fmt::format("{:0>{}}", (digits / denominator).str(), places + 1);
    if (places > 0) text.insert(text.size() - places, ".");
    return numerator < 0 ? "-" + text : text;
}

double Rational::to_double() const {
    if (!big_) return static_cast<double>(numerator_) / denominator_;
    // Boost throws for an integer past the range of a double, so both are first cut down to their leading bits.
    const auto leading = [](const auto& whole) {
        const int excess = whole == 0 ? 0 : std::max(0, static_cast<int>(msb(abs(whole))) - 512);
        const std::remove_cvref_t<decltype(whole)> kept = abs(whole) >> excess;
        return std::pair(whole.sign() * kept.template convert_to<double>(), excess);
    };
    const auto [above, raised] = leading(big_->numerator);
    const auto [below, lowered] = leading(big_->denominator);
    return std::ldexp(above / below, raised - lowered);
}

std::optional<std::int64_t> Rational::to_integer() const {
    if (!big_) return denominator_ == 1 ? std::optional<std::int64_t>(numerator_) : std::nullopt;
    if (big_->denominator != 1 || abs(big_->numerator) > std::numeric_limits<std::int64_t>::max()) return std::nullopt;
    return big_->numerator.convert_to<std::int64_t>();
}

Rational Rational::denominator() const { return big_ ? Rational(Big{big_->denominator, 1}) : Rational(denominator_); }

Rational Rational::floor() const {
    const Rational truncated =
        big_ ? Rational(Big{big_->numerator / big_->denominator, 1}) : Rational(numerator_ / denominator_);
    return truncated > *this ? truncated - 1 : truncated;
}

Rational operator+(const Rational& a, const Rational& b) {
    if (!a.big_ && !b.big_) {
        return {std::int64_t{a.numerator_} * b.denominator_ + std::int64_t{b.numerator_} * a.denominator_,
                std::int64_t{a.denominator_} * b.denominator_};
    }
    const Rational::Big x = a.big(), y = b.big();
    return Rational({x.numerator * y.denominator + y.numerator * x.denominator, x.denominator * y.denominator});
}

Rational operator-(const Rational& a, const Rational& b) {
    if (a.big_ || b.big_) return a + b * -1;
    return {std::int64_t{a.numerator_} * b.denominator_ - std::int64_t{b.numerator_} * a.denominator_,
            std::int64_t{a.denominator_} * b.denominator_};
}

Rational operator*(const Rational& a, const Rational& b) {
    if (!a.big_ && !b.big_) {
        return {std::int64_t{a.numerator_} * b.numerator_, std::int64_t{a.denominator_} * b.denominator_};
    }
    const Rational::Big x = a.big(), y = b.big();
    return Rational({x.numerator * y.numerator, x.denominator * y.denominator});
}

Rational operator/(const Rational& a, const Rational& b) {
    if (b.big_) return a * Rational({b.big_->denominator, b.big_->numerator});
    return a * Rational(b.numerator_ < 0 ? -b.denominator_ : b.denominator_, std::abs(b.numerator_));
}

std::strong_ordering operator<=>(const Rational& a, const Rational& b) {
    if (!a.big_ && !b.big_) {
        return std::int64_t{a.numerator_} * b.denominator_ <=> std::int64_t{b.numerator_} * a.denominator_;
    }
    const Rational::Big x = a.big(), y = b.big();
    return (x.numerator * y.denominator).compare(y.numerator * x.denominator) <=> 0;
}

std::size_t hash_value(const Rational& number) {
    if (number.big_) return hash_value(number.big_->numerator) * 31 + hash_value(number.big_->denominator);
    return boost::hash_value(std::pair(number.numerator_, number.denominator_));
}

}  // namespace hence
