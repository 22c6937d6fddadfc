add_subdirectory(lbpw)
add_subdirectory(workbench)
configure_file(python/lbpw/get_network.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/lbpw-get-network COPYONLY)
