#include "sources/unwind/cursor.h"

#include <signal.h>
#include <stddef.h>

/* Entries of real functions have a few kilobytes. This bounds the time that a wrong one takes. */
enum { LONGEST_ENTRY = 1 << 18, MOST_REMEMBERED = 4 };

/* How a pointer is encoded: its format, and what it is relative to. */
enum { ULEB = 1, UNSIGNED_4 = 3, SIGNED = 8, SIGNED_4 = 11, FORMAT = 0x0f };
enum { FROM_HERE = 0x10, FROM_TABLE = 0x30, RELATION = 0x70 };

enum instruction {
  NOP,
  SET_LOC,
  ADVANCE_LOC1,
  ADVANCE_LOC2,
  ADVANCE_LOC4,
  OFFSET_EXTENDED,
  RESTORE_EXTENDED,
  UNDEFINED,
  SAME_VALUE,
  REGISTER,
  REMEMBER_STATE,
  RESTORE_STATE,
  DEF_CFA,
  DEF_CFA_REGISTER,
  DEF_CFA_OFFSET,
  DEF_CFA_EXPRESSION,
  EXPRESSION,
  OFFSET_EXTENDED_SF,
  DEF_CFA_SF,
  DEF_CFA_OFFSET_SF,
  VAL_OFFSET,
  VAL_OFFSET_SF,
  VAL_EXPRESSION,
  NEGATE_RA_STATE = 0x2d,
  GNU_ARGS_SIZE = 0x2e,
  /* These three have an operand in their low bits. */
  ADVANCE_LOC = 0x40,
  OFFSET = 0x80,
  RESTORE = 0xc0,
};

static uintptr_t take_pointer(struct sct_cursor *cursor, unsigned encoding) {
  static const unsigned char sizes[SIGNED] = {sizeof(void *), 0, 2, 4, 8};
  uintptr_t base = (encoding & RELATION) == FROM_HERE ? cursor->at : 0;
  unsigned format = encoding & (SIGNED - 1);
  if (format == ULEB) return base + sct_take_leb128(cursor, encoding & SIGNED);
  cursor->failed |= !sizes[format];
  if (!sizes[format]) return 0;
  return base + (encoding & SIGNED ? sct_take_signed : sct_take_unsigned)(cursor, sizes[format]);
}

/* A CIE or an FDE, after its length. */
static struct sct_cursor entry_at(struct sct_read_window *window, uintptr_t address) {
  struct sct_cursor cursor = {window, address, address + LONGEST_ENTRY, false};
  return sct_take_block(&cursor, sct_take_unsigned(&cursor, 4));
}

/* What several functions have in common: DWARF's CIE. */
struct common {
  uint64_t code_factor, data_factor, return_column;
  unsigned encoding;
  bool has_data, is_signal_frame;
  struct sct_cursor instructions;
};

static struct common common_at(struct sct_read_window *window, uintptr_t address) {
  struct common common = {.instructions = entry_at(window, address)};
  struct sct_cursor *cursor = &common.instructions;
  bool is_common = sct_take_unsigned(cursor, 4) == 0;
  uint64_t version = sct_take_unsigned(cursor, 1), letters = 0;
  for (uint64_t shift = 0, letter; (letter = sct_take_unsigned(cursor, 1)); shift += 8)
    letters |= letter << shift % 64;
  common.code_factor = sct_take_leb128(cursor, false);
  common.data_factor = sct_take_leb128(cursor, true);
  common.return_column =
      version == 1 ? sct_take_unsigned(cursor, 1) : sct_take_leb128(cursor, false);
  common.has_data = (char)letters == 'z';
  cursor->failed |= !is_common || (version != 1 && version != 3) || (letters && !common.has_data);
  if (!common.has_data) return common;
  struct sct_cursor data = sct_take_block(cursor, sct_take_leb128(cursor, false));
  while (letters >>= 8) {
    char letter = (char)letters;
    if (letter == 'S') common.is_signal_frame = true;
    if (letter == 'R') common.encoding = (unsigned)sct_take_unsigned(&data, 1);
    if (letter == 'L') sct_take_unsigned(&data, 1);
    if (letter == 'P') take_pointer(&data, (unsigned)sct_take_unsigned(&data, 1));
  }
  cursor->failed |= data.failed;
  return common;
}

/* Runs an entry's instructions up to `address`. */
struct machine {
  const struct common *common;
  uintptr_t address, low, high;
  bool only_here;
  struct row {
    struct sct_location frame_address, saved[SCT_SAVED_REGISTERS];
  } row, first, remembered[MOST_REMEMBERED];
  int depth;
};

/* `from` is NULL to go back to what the common entry said. */
static void set_register(struct machine *machine, uint64_t which, const struct sct_location *from) {
  const uint64_t followed[] = {machine->common->return_column, SCT_FRAME_POINTER,
                               SCT_THIRD_REGISTER};
  for (int i = 0; i < SCT_SAVED_REGISTERS; i++)
    if (followed[i] == which) machine->row.saved[i] = from ? *from : machine->first.saved[i];
}

static struct sct_location take_expression(struct machine *machine, struct sct_cursor *code) {
  return sct_reduce_expression(sct_take_block(code, sct_take_leb128(code, false)), machine->address,
                               &machine->only_here);
}

/* The rest of an instruction that says where the register `which` is. */
static void take_location(struct machine *machine, struct sct_cursor *code,
                          enum instruction instruction, uint64_t which) {
  struct sct_location location = {.base = SCT_UNDEFINED};
  if (instruction == SAME_VALUE || instruction == REGISTER) {
    location.base =
        sct_register_base(instruction == REGISTER ? sct_take_leb128(code, false) : which);
  } else if (instruction == EXPRESSION || instruction == VAL_EXPRESSION) {
    location = take_expression(machine, code);
    if (instruction == EXPRESSION && location.in_memory) location.base = SCT_NOT_UNDERSTOOD;
    location.in_memory |= instruction == EXPRESSION;
  } else if (instruction != UNDEFINED) {
    bool is_signed = instruction == OFFSET_EXTENDED_SF || instruction == VAL_OFFSET_SF;
    location = sct_location_at(SCT_FRAME_ADDRESS,
                               sct_take_leb128(code, is_signed) * machine->common->data_factor,
                               instruction != VAL_OFFSET && instruction != VAL_OFFSET_SF);
  }
  set_register(machine, which, &location);
}

static void take_frame_address(struct machine *machine, struct sct_cursor *code,
                               enum instruction instruction) {
  struct sct_location *frame = &machine->row.frame_address;
  uint64_t base = frame->base, offset = (uint64_t)frame->offset;
  if (instruction == DEF_CFA || instruction == DEF_CFA_SF || instruction == DEF_CFA_REGISTER)
    base = sct_register_base(sct_take_leb128(code, false));
  if (instruction == DEF_CFA || instruction == DEF_CFA_OFFSET)
    offset = sct_take_leb128(code, false);
  else if (instruction != DEF_CFA_REGISTER)
    offset = sct_take_leb128(code, true) * machine->common->data_factor;
  *frame = sct_location_at(base, offset, false);
}

/* Returns the address from which the next instructions hold. */
static uintptr_t execute(struct machine *machine, struct sct_cursor *code) {
  unsigned byte = (unsigned)sct_take_unsigned(code, 1), operand = byte % ADVANCE_LOC;
  enum instruction instruction = byte < ADVANCE_LOC ? byte : byte - operand;
  switch (instruction) {
  case ADVANCE_LOC:
    return machine->low + operand * machine->common->code_factor;
  case ADVANCE_LOC1:
  case ADVANCE_LOC2:
  case ADVANCE_LOC4:
    return machine->low + sct_take_unsigned(code, (size_t)1 << (byte - ADVANCE_LOC1)) *
                              machine->common->code_factor;
  case SET_LOC:
    return take_pointer(code, machine->common->encoding);
  case OFFSET:
    take_location(machine, code, instruction, operand);
    break;
  case OFFSET_EXTENDED:
  case OFFSET_EXTENDED_SF:
  case VAL_OFFSET:
  case VAL_OFFSET_SF:
  case UNDEFINED:
  case SAME_VALUE:
  case REGISTER:
  case EXPRESSION:
  case VAL_EXPRESSION:
    take_location(machine, code, instruction, sct_take_leb128(code, false));
    break;
  case RESTORE:
  case RESTORE_EXTENDED:
    set_register(machine, instruction == RESTORE ? operand : sct_take_leb128(code, false), NULL);
    break;
  case DEF_CFA:
  case DEF_CFA_SF:
  case DEF_CFA_REGISTER:
  case DEF_CFA_OFFSET:
  case DEF_CFA_OFFSET_SF:
    take_frame_address(machine, code, instruction);
    break;
  case DEF_CFA_EXPRESSION:
    machine->row.frame_address = take_expression(machine, code);
    break;
  case REMEMBER_STATE:
    code->failed |= machine->depth == MOST_REMEMBERED;
    if (!code->failed) machine->remembered[machine->depth++] = machine->row;
    break;
  case RESTORE_STATE:
    code->failed |= !machine->depth;
    if (!code->failed) machine->row = machine->remembered[--machine->depth];
    break;
  case GNU_ARGS_SIZE:
    sct_take_leb128(code, false);
    break;
  case NOP:
  case NEGATE_RA_STATE: /* every return address loses its signature */
    break;
  default:
    code->failed = true;
  }
  return machine->low;
}

static bool run(struct machine *machine, struct sct_cursor code) {
  while (sct_has_more(&code)) {
    uintptr_t next = execute(machine, &code);
    if (next > machine->address) {
      if (next < machine->high) machine->high = next;
      break;
    }
    if (next < machine->low) return false;
    machine->low = next;
  }
  return !code.failed;
}

static void follow_instructions(struct sct_rule *rule, const struct common *common,
                                struct sct_cursor code, uintptr_t address) {
  struct machine machine = {common, address, rule->low, rule->high,
                            .row = {{.base = SCT_NOT_UNDERSTOOD},
                                    {{.base = sct_register_base(common->return_column)},
                                     {.base = SCT_FRAME_POINTER},
                                     {.base = SCT_THIRD_REGISTER}}}};
  machine.first = machine.row;
  if (!run(&machine, common->instructions)) return;
  machine.first = machine.row;
  if (!run(&machine, code)) return;
  rule->low = machine.only_here ? address : machine.low;
  rule->high = machine.only_here ? address + 1 : machine.high;
  rule->frame_address = machine.row.frame_address;
  for (int i = 0; i < SCT_SAVED_REGISTERS; i++) rule->saved[i] = machine.row.saved[i];
  rule->is_signal_frame = common->is_signal_frame;
}

/* From a function's entry, DWARF's FDE. If that ends too soon, the rule is for the gap after it. */
static void read_entry(struct sct_rule *rule, struct sct_cursor entry, uintptr_t address) {
  uintptr_t here = entry.at;
  struct common common = common_at(entry.window, here - sct_take_unsigned(&entry, 4));
  uintptr_t start = take_pointer(&entry, common.encoding),
            end = start + take_pointer(&entry, common.encoding & FORMAT);
  if (common.has_data) sct_take_block(&entry, sct_take_leb128(&entry, false));
  if (entry.failed || common.instructions.failed || start != rule->low || end < start) return;
  if (end <= address) {
    rule->low = end;
    return;
  }
  rule->function = start;
  if (end < rule->high) rule->high = end;
  follow_instructions(rule, &common, entry, address);
}

/* Narrows the rule to the code between two starts of functions. Returns the first's entry, or 0.
 * The table is in the one encoding that linkers write. */
static uintptr_t search_table(struct sct_rule *rule, struct sct_read_window *window,
                              uintptr_t table, uintptr_t address) {
  struct {
    unsigned char version, frames_encoding, count_encoding, table_encoding;
    uint32_t frames, count;
  } header;
  if (!sct_window_read(window, &header, table, sizeof header) || header.version != 1 ||
      (header.frames_encoding & (SIGNED - 1)) != UNSIGNED_4 ||
      header.count_encoding != UNSIGNED_4 || header.table_encoding != (FROM_TABLE | SIGNED_4))
    return 0;
  uintptr_t entry = 0;
  for (size_t first = 0, end = header.count; first < end;) {
    size_t middle = (first + end) / 2;
    int32_t pair[2];
    if (!sct_window_read(window, pair, table + sizeof header + middle * sizeof pair, sizeof pair))
      return 0;
    uintptr_t start = table + (uintptr_t)pair[0];
    if (start > address) {
      rule->high = start;
      end = middle;
    } else {
      rule->low = start;
      entry = table + (uintptr_t)pair[1];
      first = middle + 1;
    }
  }
  return entry;
}

#if defined __aarch64__ && defined __GLIBC__
/* The kernel's code for returning from a handler has no tables, or wrong ones. The stack pointer is
 * then at the handler's arguments. */
static void recognise_signal_frame(struct sct_rule *rule, struct sct_read_window *window,
                                   uintptr_t address) {
  uint32_t code[2];
  if (address % 4 != 3 || !sct_window_read(window, code, address + 1, sizeof code) ||
      code[0] != 0xd2801168 || code[1] != 0xd4000001)
    return;
#define SAVED(member)                                                                              \
  {sizeof(siginfo_t) + offsetof(ucontext_t, uc_mcontext.member), 0, SCT_STACK_POINTER, true}
  *rule = (struct sct_rule){
      address, address + 1, address, SAVED(sp), {SAVED(pc), SAVED(regs[29]), SAVED(regs[30])},
      true};
}
#else
#define recognise_signal_frame(rule, window, address) ((void)0)
#endif

struct sct_rule sct_rule_at(struct sct_code_range object, uintptr_t address) {
  struct sct_rule rule = {object.start, object.end, .frame_address.base = SCT_NOT_UNDERSTOOD};
  struct sct_read_window window;
  window.start = 0;
  uintptr_t entry = search_table(&rule, &window, object.table, address);
  if (entry) read_entry(&rule, entry_at(&window, entry), address);
  /* A wrong table must not speak for the code of another object. */
  if (rule.low < object.start) rule.low = object.start, rule.function = 0;
  if (rule.high > object.end) rule.high = object.end;
  recognise_signal_frame(&rule, &window, address);
  return rule;
}
