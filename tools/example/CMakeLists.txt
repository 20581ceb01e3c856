cmake_minimum_required(VERSION 3.18)
project(AsphodelExample C)

find_package(Asphodel 0.1 REQUIRED)
add_executable(peak_density peak_density.c)
target_link_libraries(peak_density PRIVATE Asphodel::asphodel)
