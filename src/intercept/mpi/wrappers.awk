# Writes the C source of the MPI wrappers from calls.table, which explains its own format.
# The variable `declarations` names the preprocessed declarations.h.

function trim(text) {
  gsub(/^ +| +$/, "", text)
  return text
}

function fail(why) {
  printf "%s:%d: %s\n", FILENAME, FNR, why | "cat >&2"
  failed = 1
  exit 1
}

# MPI_VERSION does not tell: Open MPI 5 has most of MPI 4, and says 3.
function read_declarations(    line, words, i) {
  while ((getline line < declarations) > 0)
    for (i = split(line, words, /[^A-Za-z0-9_]+/); i > 0; i--) has[words[i]] = 1
  if (!("MPI_Send" in has)) fail("found no MPI in " declarations)
}

function read_kind(line,    column, names, i) {
  split(substr(line, 6), column, "|")
  for (i = split(column[1], names, " "); i > 0; i--) {
    c_type[names[i]] = trim(column[2])
    large_type[names[i]] = trim(column[3]) == "" ? trim(column[2]) : trim(column[3])
    fortran_type[names[i]] = trim(column[4])
    value["c", names[i]] = trim(column[5])
    value["fortran", names[i]] = trim(column[6])
  }
}

# What a word of an expression stands for in the wrapper that is being written.
function meaning(word, binding,    text) {
  if (word == "request" && !(word in taken)) return "MPI_REQUEST_NULL"
  if (word == "indexing")
    return "(struct sct_indexing){" (binding == "c" ? "NULL" : "next") ", " ("done" in taken) ", " ("flag" in taken) "}"
  if (!(word in taken) || value[binding, word] == "") return word
  text = value[binding, word]
  gsub(/@/, word, text)
  return text
}

function expand(text, binding,    done, word) {
  while (match(text, /[A-Za-z_][A-Za-z0-9_.]*/)) {
    word = substr(text, RSTART, RLENGTH)
    done = done substr(text, 1, RSTART - 1)
    text = substr(text, RSTART + RLENGTH)
    done = done meaning(word, binding)
  }
  return done text
}

function emit(binding, start, text) {
  if (text != "") print "  " start expand(text, binding) ";"
}

function peers() {
  if ("comm" in taken && role_now != "function") return "call.peers = sct_community_count(comm)"
  if ("comm" in taken) return "call.peers = sct_known_comm(comm)->peers"
  if ("win" in taken) return "call.peers = sct_window_ranks(win)"
  if ("file" in taken) return "call.peers = sct_file_ranks(file)"
  return ""
}

function entering(name) {
  return "  struct sct_mpi_call call = " (step["missed"] != "" ? "sct_mpi_enter_poll()" : "sct_mpi_enter(&" name "_operation)") ";"
}

# From the first statement of a wrapper that has been entered to the end of the measurement.
function body(binding, name, invocation) {
  if ("status" in taken) {
    print "  MPI_Status own_status = {.MPI_SOURCE = MPI_PROC_NULL};"
    if (binding == "c") print "  if (status == MPI_STATUS_IGNORE) status = &own_status;"
    else print "  if (sct_fortran_ignores(status)) status = (MPI_Fint *)&own_status;"
  }
  emit(binding, "", step["first"])
  emit(binding, "if (sct_log) ", step["before"])
  if (role_now == "file io") print "  call.file_call_began = sct_core->calls.file_call_begin();"
  print "  " invocation ";"
  if (step["bytes"] != "") emit(binding, "if (SCT_LIKELY(!error)) call.bytes = ", step["bytes"])
  if (role_now == "file io")
    print "  sct_core->calls.file_call_end(call.file_call_began, " ("in" in taken ? "0, call.bytes" : "call.bytes, 0") ");"
  if (step["missed"] != "") emit(binding, "bool missed = !error && ", step["missed"])
  if (step["missed"] != "") print "  sct_mpi_polled(missed);"
  if ("new_win" in taken) emit(binding, "if (SCT_LIKELY(!error)) ", "sct_community_add(comm)")
  emit(binding, "if (SCT_LIKELY(!error)) ", peers())
  emit(binding, "", step["last"])
  emit(binding, "if (sct_log && SCT_LIKELY(!error)) ", step["after"])
  emit(binding, "if (sct_log) ", step["finally"])
  print "  sct_mpi_leave(&call, &" name "_operation, " (binding == "c" ? "SCT_CALLER" : "caller") ");"
}

function c_wrapper(name, suffix,    i, declared, passed, forward, symbol) {
  for (i = 1; i <= count; i++) {
    declared = declared (i > 1 ? ", " : "") (suffix ? large_type[parameter[i]] : c_type[parameter[i]]) " " parameter[i]
    passed = passed (i > 1 ? ", " : "") parameter[i]
  }
  if (!count) declared = "void"
  forward = "next(" passed ")"
  symbol = name suffix
  print "SCT_WRAP_MPI(int, " symbol ", (" declared ")) {"
  if (!also("unchecked")) print "  SCT_SAME_TYPE(" symbol ");"
  print "  int (*next)(" declared ") = SCT_NEXT(" symbol ");"
  print "  if (sct_mpi_passes()) return " forward ";"
  print entering(name)
  body("c", name, "int error = " forward)
  print "  return error;\n}"
}

# One body serves all Fortran bindings. Each string brings a hidden length after ierror.
function fortran_wrappers(name, endings,    i, declared, passed, lengths, all, ending, symbol) {
  for (i = 1; i <= count; i++) {
    declared = declared fortran_type[parameter[i]] " *" parameter[i] ", "
    passed = passed parameter[i] ", "
  }
  declared = declared "MPI_Fint *ierror"
  for (i = 1; i <= count; i++) {
    if (fortran_type[parameter[i]] != "char") continue
    declared = declared ", size_t " parameter[i] "_length"
    lengths = lengths ", " parameter[i] "_length"
  }
  all = passed "ierror" lengths
  print "typedef void " name "_fortran(" declared ");"
  print "static void " name "_wrapper(" declared ", void *next, const void *caller) {"
  print "  if (sct_mpi_passes()) {\n    ((" name "_fortran *)next)(" all ");\n    return;\n  }"
  print entering(name) "\n  MPI_Fint error = MPI_SUCCESS;"
  body("fortran", name, "((" name "_fortran *)next)(" passed "&error" lengths ")")
  print "  if (ierror) *ierror = error;\n}"
  for (i = split(endings, ending, " "); i > 0; i--) {
    symbol = tolower(name) ending[i]
    print "SCT_WRAP_MPI(void, " symbol ", (" declared ")) {"
    print "  " name "_wrapper(" all ", (void *)SCT_NEXT(" symbol "), SCT_CALLER);\n}"
  }
}

function also(form) { return index(" " entry["also"] " ", " " form " ") }

# Where mpi_f08 takes a buffer as an array descriptor, the name ends in _f08ts_.
function fortran_endings(    i, endings) {
  endings = "_ _f08_" (also("cptr") ? " _cptr_" : "")
  for (i = 1; i <= count; i++)
    if (c_type[parameter[i]] ~ /void \*$/) return endings " _f08ts_"
  return endings
}

function wrap_if_declared(name, its_role) {
  if (!(name in has)) return
  role_now = its_role
  print "\nstatic const struct sct_operation_type " name "_operation = {\"" name "\", \"" its_role "\", \"mpi\", SCT_STATE_MPI};"
  c_wrapper(name, "")
  if (also("large") && (name "_c") in has) c_wrapper(name, "_c")
  fortran_wrappers(name, fortran_endings())
}

function wrap(name, its_role, takes,    i) {
  split("", taken)
  count = split(takes, parameter, " ")
  for (i = 1; i <= count; i++) {
    if (!(parameter[i] in c_type)) fail("MPI_" name " takes " parameter[i] ", which is of no kind")
    taken[parameter[i]] = 1
  }
  wrap_if_declared("MPI_" name, its_role)
  if (also("early") || name ~ /_init$/) wrap_if_declared("MPIX_" name, its_role)
}

function nonblocking(name) {
  return name ~ /^File_/ ? "File_i" substr(name, 6) : "I" tolower(name)
}

function wrap_forms(name,    key, takes) {
  split("", step)
  for (key in entry) step[key] = entry[key]
  takes = entry["takes"]
  wrap(name, role, takes)
  sub(/ statuses$/, "", takes)
  if (also("nonblocking")) wrap(nonblocking(name), role, takes " request")
  if (also("persistent")) {
    split("", step)
    step["last"] = "if (SCT_LIKELY(!error)) sct_persistent_add(request, SCT_COLLECTIVE, comm, 0, 0, " \
      (entry["bytes"] == "" ? 0 : entry["bytes"]) ")"
    wrap(name "_init", "function", takes " info request")
  }
}

function finish_entry(    names, total, i) {
  total = split(calls, names, " ")
  for (i = 1; i <= total; i++) wrap_forms(names[i])
  split("", entry)
}

BEGIN {
  read_declarations()
  print "/* Written by wrappers.awk from calls.table. */"
  print "#include \"intercept/mpi/call.h\""
}

/^#/ || /^$/ { next }
/^kind / { read_kind($0); next }

/^  (takes|also|bytes|missed|first|last|before|after|finally) / {
  entry[$1] = trim(substr($0, length($1) + 3))
  next
}

/^[a-z0-9 ]+: / {
  finish_entry()
  role = substr($0, 1, index($0, ":") - 1)
  calls = substr($0, index($0, ":") + 1)
  next
}

{ fail("cannot read this line") }

END { if (!failed) finish_entry() }
