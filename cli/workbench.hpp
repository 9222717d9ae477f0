// A theory that is being changed by hand: the files as last read, less what has been retracted, and what has been told.
// Nothing is written back.
#pragma once

#include <string>
#include <vector>

#include "logic/load.hpp"

namespace hence::cli {

// Each method throws InputError.
class Workbench {
public:
    void add_file(const std::string& path);
    void reread_files();
    void tell(const std::string& statement);
    // Takes back whatever reads the same, word for word: a statement, or one fact of an `initially` or an `:init`.
    void retract(const std::string& statement);

    Loaded load(const std::optional<std::string>& question = {}) const;

    std::optional<std::string> goal;

private:
    Text without_retracted(Text text) const;

    std::vector<Text> files_;
    std::vector<std::string> told_;
    Set<std::string> retracted_;
};

}  // namespace hence::cli
