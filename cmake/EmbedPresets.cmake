# Turns resources/presets/*.json into a list of string literals, so that the programs need no files at run time,
# and the version into one more.
function(lbpw_embed_presets target)
  file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/presets/*.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${presets})
  set(literals "")
  foreach(preset IN LISTS presets)
    file(READ ${preset} text)
    string(APPEND literals "R\"json(${text})json\",\n")
  endforeach()
  file(CONFIGURE OUTPUT generated/preset_files.inc CONTENT "@literals@" @ONLY)
  # A definition on the command line would make every unit depend on the version.
  file(CONFIGURE OUTPUT generated/version.inc CONTENT
    "#pragma once\nconstexpr const char* kProgramVersion = \"@PROJECT_VERSION@\";\n" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()
