// Theories from text, for tests.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "logic/load.hpp"
#include "prover/kernel/query.hpp"

namespace hence::test {

// The contents of a file, by its path from the top of the project.
std::string project_file(std::string_view path);

// The texts are named text-1, text-2 and so on. An include is looked for in tal-examples.
Loaded load_texts(std::vector<std::string> texts);

// The diagnostic that loading ends in, or nothing if the texts load.
std::string load_error(std::vector<std::string> texts);

// A loaded theory with a query on it.
struct Session {
    explicit Session(std::vector<std::string> texts);
    explicit Session(std::string text) : Session(std::vector{std::move(text)}) {}
    explicit Session(const char* text) : Session(std::string(text)) {}

    // A term or formula as proof files write it.
    Term term(std::string text);

    Loaded loaded;
    Budget budget;
    Arithmetic arithmetic;
    Query query;
};

}  // namespace hence::test
