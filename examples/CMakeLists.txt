# cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.12)
project(sct_examples C)

find_package(sct 2 REQUIRED)

add_executable(serial serial.c)
target_link_libraries(serial PRIVATE sct::sct)

# sct::sct brings the MPI that it was built with.
find_package(OpenMP COMPONENTS C)
if(sct_mpi_FOUND AND OpenMP_C_FOUND)
  add_executable(heat heat.c)
  target_link_libraries(heat PRIVATE sct::sct OpenMP::OpenMP_C m)

  # The same, with efficiencies in its own report. sct::intercept goes before MPI and OpenMP.
  if(sct_intercept_FOUND)
    add_executable(heat-intercepted heat.c)
    target_link_libraries(heat-intercepted PRIVATE sct::intercept OpenMP::OpenMP_C m)
  endif()
endif()

if(sct_fortran_FOUND)
  enable_language(Fortran)
  add_executable(ipc ipc.f90)
  target_link_libraries(ipc PRIVATE sct::sct)
endif()
