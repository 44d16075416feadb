# Finds the FFTW3 interface in both precisions. For another library that has it, such as MKL, set
# FFTW3_INCLUDE_DIR, FFTW3_DOUBLE_LIBRARY and FFTW3_FLOAT_LIBRARY.
find_path(FFTW3_INCLUDE_DIR fftw3.h)
find_library(FFTW3_DOUBLE_LIBRARY fftw3)
find_library(FFTW3_FLOAT_LIBRARY fftw3f)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(FFTW3
  REQUIRED_VARS FFTW3_DOUBLE_LIBRARY FFTW3_FLOAT_LIBRARY FFTW3_INCLUDE_DIR)
