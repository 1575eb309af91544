# Gives the headers' plain comments the marks that Doxygen looks for.

# Doxygen does not know an inline namespace in a nested name.
s,::inline v1,,

# The first comment describes the file. It is laid out by hand, and so is kept as it is.
1,/^#ifndef/ {
  1 s,^(/\*|//) ?,/** @file\n@verbatim\n,
  s,^( \*|//)( |$),,
  s, ?\*/$,,
  s,^#ifndef,@endverbatim */\n&,
  b
}

# One that follows code describes what is before it.
s,^(.*[^ ] +)/\* (.*\*/)$,\1/**< \2,
s,^(.*[^ ]  +)// ,\1///< ,
s,^( *)/\* ,\1/** ,
s,^( *)//( |$),\1///\2,
