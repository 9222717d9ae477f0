#include "tests/support/theories.hpp"

#include <fstream>
#include <sstream>

#include "logic/tal/formula_reader.hpp"

namespace hence::test {

std::string project_file(std::string_view path) {
    std::ifstream file(std::string(HENCE_SOURCE_DIR "/").append(path), std::ios::binary);
    if (!file) throw std::runtime_error(std::string("cannot read ").append(path));
    return (std::ostringstream() << file.rdbuf()).str();
}

Loaded load_texts(std::vector<std::string> texts) {
    std::vector<Text> named;
    named.reserve(texts.size());
    for (std::string& text : texts) named.push_back({"text-" + std::to_string(named.size() + 1), std::move(text)});
    const auto include = [](std::string_view name, std::string_view) {
        return Text{std::string(name), project_file(std::string("tal-examples/").append(name))};
    };
    return load(std::move(named), {.include = include});
}

std::string load_error(std::vector<std::string> texts) {
    try {
        load_texts(std::move(texts));
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

Session::Session(std::vector<std::string> texts)
    : loaded(load_texts(std::move(texts))), query(loaded.theory, budget, arithmetic) {
    // A search that has lost its way fails its test and does not hang the suite.
    budget.deadline = Budget::Clock::now() + std::chrono::minutes(2);
}

Term Session::term(std::string text) {
    const Source source("term", std::move(text));
    return read_exact(query.terms, read_sexprs(source).at(0));
}

}  // namespace hence::test
