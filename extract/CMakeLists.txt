hence_library(hence_extract FOLDERS . USES hence_kernel nlohmann_json::nlohmann_json)
