# Reads the preprocessed mpi.h, and writes a header that makes weak all that it declares but the
# functions MPI_*, which libsct never calls. See base/weak_mpi.h.

BEGIN {
  RS = ";"
  print "/* Written by weak_mpi.awk from mpi.h. */"
}

{
  gsub(/(^|\n)#[^\n]*/, " ")
  gsub(/"[^"]*"/, "")
  gsub(/[\n\t]/, " ")
  if ($0 ~ /(^| )(typedef|static|enum) / || $0 ~ /[{}]/) next
  if (match($0, /[A-Za-z_]*MPI[A-Za-z0-9_]* *\(/)) {
    name = substr($0, RSTART, RLENGTH - 1)
    if (name ~ /^MPIX?_/) next
  } else if ($0 ~ /(^| )extern /) {
    gsub(/__attribute__ *\(\([^()]*(\([^()]*\))?\)\)/, "")
    if (!match($0, /[ *][A-Za-z_]*(MPI|mpi)[A-Za-z0-9_]* *$/)) next
    name = substr($0, RSTART + 1)
  } else {
    next
  }
  print "#pragma weak " name
}
