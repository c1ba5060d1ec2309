AC_DEFUN([SCT_SHMEM], [SCT_OPTIONAL([shmem], [OpenSHMEM], [:])])
