find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg PrintSupport)
find_package(QCustomPlotQt6 REQUIRED)

add_library(lbpw_figures STATIC)
lbpw_sources(lbpw_figures RECURSE figures)
set_target_properties(lbpw_figures PROPERTIES AUTOMOC ON)
target_link_libraries(lbpw_figures PUBLIC lbpw::core Qt6::Widgets PRIVATE Qt6::Svg QCustomPlotQt6::QCustomPlotQt6 opencv_imgproc)
target_compile_definitions(lbpw_figures PRIVATE LBPW_VERSION="${PROJECT_VERSION}")

# Everything of the window but its entry point.
add_library(lbpw_ui STATIC)
lbpw_sources(lbpw_ui RECURSE models controllers views)
set_target_properties(lbpw_ui PROPERTIES AUTOMOC ON)
target_link_libraries(lbpw_ui PUBLIC lbpw_figures lbpw::core Qt6::Widgets)
target_compile_definitions(lbpw_ui PRIVATE LBPW_VERSION="${PROJECT_VERSION}")
qt_add_resources(lbpw_ui window PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
  FILES ${PROJECT_SOURCE_DIR}/resources/window.qss ${PROJECT_SOURCE_DIR}/resources/icons/lbp-workbench.svg)

# Help works from any install, also one that leaves out /usr/share/doc. The pictures change less often than the words.
file(GLOB manual_pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/*.md)
file(GLOB manual_pictures CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/images/*.png)
qt_add_resources(lbpw_ui manual PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${manual_pages})
qt_add_resources(lbpw_ui manual_pictures PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${manual_pictures} OPTIONS --no-compress)
