hence_library(hence_extract FOLDERS . USES hence_kernel nlohmann_json::nlohmann_json)
hence_embed(hence_extract page/chart.css page/page.html page/page.css page/page.js page/proof.js)
