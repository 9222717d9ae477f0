hence_library(hence_route FOLDERS . USES hence_logic)
