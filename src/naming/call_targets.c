#include "naming/call_targets.h"

#include <stdbool.h>
#include <string.h>

static bool read_code(Elf *elf, GElf_Addr address, void *to, size_t size) {
  GElf_Shdr header;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_EXECINSTR) ||
        address - header.sh_addr >= header.sh_size)
      continue;
    const Elf_Data *data = elf_getdata(section, NULL);
    size_t at = address - header.sh_addr;
    if (!data || !data->d_buf || at + size > data->d_size) return false;
    memcpy(to, (const char *)data->d_buf + at, size);
    return true;
  }
  return false;
}

/* The entry of the global offset table through which the call goes, directly or by a stub; or 0.
 * Sets `*direct` to where a direct call leads. */
static GElf_Addr slot_on_x86(Elf *elf, GElf_Addr after, GElf_Addr *direct) {
  enum { CALL = 0xe8 };
  unsigned char call[6], stub[11];
  int32_t distance;
  if (!read_code(elf, after - sizeof call, call, sizeof call)) return 0;
  memcpy(&distance, call + 2, sizeof distance);
  GElf_Addr target = after + (GElf_Addr)distance;
  if (memcmp(call, "\xff\x15", 2) == 0) return target;
  if (call[1] != CALL || !read_code(elf, target, stub, 6)) return 0;
  *direct = target;
  /* The jump may follow an endbr64, and have a prefix. */
  size_t at =
      memcmp(stub, "\xf3\x0f\x1e\xfa", 4) == 0 && read_code(elf, target, stub, sizeof stub) ? 4 : 0;
  at += at && stub[at] == 0xf2;
  if (memcmp(stub + at, "\xff\x25", 2) != 0) return 0;
  memcpy(&distance, stub + at + 2, sizeof distance);
  return target + at + 6 + (GElf_Addr)distance;
}

static GElf_Addr signed_field(uint32_t value, int bits) {
  GElf_Addr sign = (GElf_Addr)1 << (bits - 1);
  return ((value & (2 * sign - 1)) ^ sign) - sign;
}

/* The call is a bl, and the stub begins with adrp x16 and ldr x17, perhaps after a bti. */
static GElf_Addr slot_on_arm(Elf *elf, GElf_Addr after, GElf_Addr *direct) {
  uint32_t call, stub[3];
  if (!read_code(elf, after - 4, &call, sizeof call) || call >> 26 != 0x25) return 0;
  GElf_Addr target = *direct = after - 4 + 4 * signed_field(call, 26);
  if (!read_code(elf, target, stub, sizeof stub)) return 0;
  size_t at = stub[0] == 0xd503245f;
  uint32_t page = stub[at], load = stub[at + 1];
  if ((page & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211) return 0;
  GElf_Addr pages = signed_field((page >> 5 << 2) | (page >> 29 & 3), 21);
  return ((target + 4 * at) / 4096 + pages) * 4096 + (GElf_Addr)8 * (load >> 10 & 0xfff);
}

static const char *symbol_of_slot(Elf *elf, Elf_Scn *relocations, size_t symbols, GElf_Addr slot) {
  Elf_Data *entries = elf_getdata(relocations, NULL);
  Elf_Scn *table = elf_getscn(elf, symbols);
  GElf_Rela entry;
  GElf_Shdr header;
  GElf_Sym symbol;
  for (int i = 0; entries && gelf_getrela(entries, i, &entry); i++)
    if (entry.r_offset == slot && GELF_R_SYM(entry.r_info) && gelf_getshdr(table, &header) &&
        gelf_getsym(elf_getdata(table, NULL), (int)GELF_R_SYM(entry.r_info), &symbol))
      return elf_strptr(elf, header.sh_link, symbol.st_name);
  return NULL;
}

struct sct_call_target sct_call_target_before(Elf *elf, GElf_Addr address) {
  GElf_Ehdr file;
  GElf_Shdr header;
  if (!elf || !gelf_getehdr(elf, &file)) return (struct sct_call_target){0};
  GElf_Addr direct = 0;
  GElf_Addr slot = file.e_machine == EM_X86_64    ? slot_on_x86(elf, address, &direct)
                   : file.e_machine == EM_AARCH64 ? slot_on_arm(elf, address, &direct)
                                                  : 0;
  const char *name = NULL;
  /* From the end, as the short list for the stubs follows the long one for data. */
  size_t count = 0;
  if (slot) elf_getshdrnum(elf, &count);
  while (!name && count-- > 1) {
    Elf_Scn *section = elf_getscn(elf, count);
    if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA)
      name = symbol_of_slot(elf, section, header.sh_link, slot);
  }
  return (struct sct_call_target){slot ? 0 : direct, name};
}
