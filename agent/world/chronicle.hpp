// Who did what and why, set out for people to read.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hence::agent {

struct Entry {
    enum class Kind : std::uint8_t {
        deed,     // an action was done, or begun
        failure,  // the world would not have it
        thought,  // a character's notice
        speech,
        event,   // the world changed of itself
        detail,  // a fact reached a character, or something happened that goes without saying
    };
    Kind kind;
    double time;
    std::string who;   // empty for the world
    std::string text;  // after a name it begins with a bare verb, as in "buy an axe"
};

// Characters who do the same thing at the same moment share a line, so a moment is printed only once it is over.
class Chronicle {
public:
    // With a day's length, times are shown as days, hours and minutes.
    Chronicle(std::function<void(std::string_view)> print, std::optional<double> day)
        : print_(std::move(print)), day_(day) {}

    void add(const Entry& entry);
    void flush();

    std::string clock(double time) const;

private:
    struct Line {
        std::vector<std::string> names;
        std::string text;
    };

    std::function<void(std::string_view)> print_;
    std::optional<double> day_;
    double time_ = 0;
    std::optional<double> today_;
    std::vector<Line> lines_;
    std::map<std::string, std::vector<std::size_t>> lines_with_text_;
    std::map<std::string, std::size_t> free_from_;  // for each name, the place after its last line
};

}  // namespace hence::agent
