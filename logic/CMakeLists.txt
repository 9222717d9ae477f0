hence_library(hence_logic FOLDERS . USES Boost::headers fmt::fmt PkgConfig::utf8proc)
hence_embed(hence_logic tal/library/speech.tal)
