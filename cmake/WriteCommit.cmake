execute_process(COMMAND git -C ${SOURCE} describe --always --dirty --abbrev=12
  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
file(CONFIGURE OUTPUT commit.cpp
  CONTENT "namespace lamina::bench {\nconst char* commit() { return \"${commit}\"; }\n}\n")
