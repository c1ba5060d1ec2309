#include "profile/owners.h"

#include <fnmatch.h>
#include <string.h>

const char sct_measuring[] = "[libsct, measuring]", sct_interpreter[] = "[Python]",
           sct_importing[] = "[Python, importing]";

/* Each is a list of patterns for fnmatch, with a blank after each. */
struct patterns {
  enum sct_owner owner;
  const char *list;
};

static const struct patterns objects[] = {
    {SCT_LIBSCT_CODE, "libsct[.-]* "},
    {SCT_MPI_CODE, "libmpi[._cf]* libopen-[pr]* mca_* libmca_* libuc[mpst].so* libuct_* libfabric* "
                   "libpsm* libpmi* liboshmem* "},
    {SCT_IO_CODE, "libhdf5* libnetcdf* libpnetcdf* libeccodes* libadios* "},
    {SCT_RUNTIME_CODE, "libc[.-]* libm[.-]* libmvec* libpthread* libdl[.-]* librt[.-]* ld-* "
                       "linux-vdso* libgcc_s* libstdc++* libc++* libgfortran* libquadmath* "
                       "libifcore* libifport* libimf* libsvml* libintlc* libirc* libflang* libpg* "
                       "libnv[fc]* libgomp* libomp[.-]* libiomp* libnvomp* libcaf_* "},
    {SCT_INTERPRETER_CODE, "python python[23] python[23].* libpython[23]* "},
    {SCT_LIBRARY_CODE, "lib*blas* lib*lapack* libblis* libflame* libmkl* libarmpl* libsci_* "
                       "libessl* libatlas* libblacs* lib*fftw* libgsl* libelpa* libxc[.f]* libz.* "
                       "libamdlibm* libcuda* libcufft* "},
    {SCT_SOLVER_CODE, "libHYPRE* libpetsc* libslepc* libtrilinos* libsuperlu* lib?mumps* "},
};

/* Only in other people's code, since a program may well have a print_fields or a scanf_all. */
static const char formatting[] = "*printf* *scanf* puts fputs* fputc putc* fgets getc* fgetc _IO_* "
                                 "strto[df] strtold std::*stream* std::num_[pg][ue]t* "
                                 "std::*filebuf* std::operator<<* std::operator>>* std::endl* "
                                 "std::getline* fwrite* fread* ";

/* Wherever they are. */
static const struct patterns functions[] = {
    {SCT_LIBSCT_CODE, "sct_* "},
    {SCT_MPI_CODE, "MPI[DRC_]* PMPI_* ompi_* opal_* mca_* uc[pt]_* "},
    {SCT_IO_CODE, "_gfortran_st_* _gfortran_transfer_* for_write_* for_read_* for_open* for_close* "
                  "_FortranAio* f90io_* H5[A-Z]* nc_put_* nc_get_* xdr_* xdr3d* "},
    {SCT_RUNTIME_CODE, "_gfortran_* __intel_* _intel_* __svml_* __libm_* __kmp* GOMP_* "},
    {SCT_LIBRARY_CODE, "[sdcz]gem[mv]_ [sdcz]gemm [sdcz]trsm_ cblas_* mkl_* fftw_* fftwf_* "
                       "libcudart_static_* __cuda* cuda[A-Z]* "},
    {SCT_SOLVER_CODE, "HYPRE_* hypre_* "},
};

static bool matches(const char *list, const char *text) {
  char pattern[32];
  for (size_t length; *list; list += length + 1) {
    length = strcspn(list, " ");
    if (*list != *text && !strchr("*[", *list)) continue;
    memcpy(pattern, list, length);
    pattern[length] = '\0';
    if (fnmatch(pattern, text, 0) == 0) return true;
  }
  return false;
}

static enum sct_owner owner_among(const struct patterns *table, size_t count, const char *text) {
  for (size_t i = 0; i < count; i++)
    if (matches(table[i].list, text)) return table[i].owner;
  return SCT_OWN_CODE;
}

enum sct_owner sct_owner_of_object(const char *object) {
  return object ? owner_among(objects, SCT_LENGTH(objects), basename(object)) : SCT_OWN_CODE;
}

enum sct_owner sct_owner_of(const struct sct_code *code) {
  enum sct_owner owner = sct_owner_of_object(code->object);
  if (!code->name || (owner != SCT_OWN_CODE && owner != SCT_RUNTIME_CODE)) return owner;
  if (strcmp(code->name, sct_measuring) == 0) return SCT_LIBSCT_CODE;
  if (code->name == sct_interpreter || code->name == sct_importing) return SCT_INTERPRETER_CODE;
  if (owner == SCT_RUNTIME_CODE && matches(formatting, code->name)) return SCT_IO_CODE;
  enum sct_owner by_name = owner_among(functions, SCT_LENGTH(functions), code->name);
  return by_name == SCT_OWN_CODE ? owner : by_name;
}
