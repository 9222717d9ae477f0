hence_library(hence_arithmetic FOLDERS arithmetic USES hence_logic PkgConfig::z3)
hence_library(hence_kernel FOLDERS kernel USES hence_logic hence_arithmetic)
hence_library(hence_prover FILES *.cpp FOLDERS deduction explain guide narration USES hence_kernel Boost::context)

# GCC misreads the sorting of steps whose times are optional.
set_source_files_properties(plan_file.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
