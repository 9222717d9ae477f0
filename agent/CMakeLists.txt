hence_library(hence_agent FILES *.cpp FOLDERS world USES hence_prover hence_extract)
