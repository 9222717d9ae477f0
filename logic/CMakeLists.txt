hence_library(hence_logic FOLDERS . USES Boost::headers fmt::fmt PkgConfig::utf8proc)
