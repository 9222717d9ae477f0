// Where the steps and time points of one stage go in a picture, in pixels from the stage's top left corner.
#pragma once

#include <string>
#include <vector>

#include "extract/plan.hpp"

namespace hence {

// The picture's font has a fixed pitch.
constexpr double letter_width = 7.25, text_height = 16;

struct Chart {
    struct Box {
        double x, y, width, height;
        std::string title;
        std::vector<std::string> arguments = {}, learned = {};  // a row of text each
    };
    struct Label {
        double place;
        std::string text;
    };

    Map<Term, double> points;
    std::vector<Box> boxes;    // one for each step
    std::vector<Label> ticks;  // along the top
    std::vector<Label> lanes;  // down the side: the action that each group of rows is for
    double width = 0, height = 0;
};

// Steps side by side, each as wide as its words.
Chart chart_in_order(const Plan& stage);

// Steps against the clock, in rows by their actions.
Chart chart_by_clock(const Plan& stage, const Proof& proof);

}  // namespace hence
