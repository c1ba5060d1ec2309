/* anchor.xml: the names of Cube's three dimensions. Every id counts up through the document. */
#include "formats/cube/cube.h"

#include <string.h>

static void print_text(FILE *out, const char *text) {
  static const char special[] = "<>&\"'";
  static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&apos;"};
  for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
    const char *found = strchr(special, *at);
    /* XML has no way to write most control characters, U+FFFE or U+FFFF. */
    if (found) {
      fputs(entities[found - special], out);
    } else if (*at < ' ' || *at == 0x7f) {
      fprintf(out, "\\x%02x", *at);
    } else if (at[0] == 0xef && at[1] == 0xbf && at[2] >= 0xbe) {
      fputs(at[2] == 0xbe ? "\\ufffe" : "\\uffff", out);
      at += 2;
    } else if (*at >= 0xc0) {
      /* CubeLib 4.4 refuses a file that has a byte outside ASCII. */
      int more = *at >= 0xf0 ? 3 : *at >= 0xe0 ? 2 : 1;
      unsigned code = *at & (0x3fU >> more);
      for (; more && at[1]; more--) code = code << 6 | (*++at & 0x3fU);
      fprintf(out, "&#%u;", code);
    } else {
      fputc(*at, out);
    }
  }
}

static void print_element(FILE *out, const char *tag, const char *text) {
  fprintf(out, "<%s>", tag);
  print_text(out, text);
  fprintf(out, "</%s>\n", tag);
}

static void print_attribute(FILE *out, const char *key, const char *value) {
  if (!value) return;
  fprintf(out, "<attr key=\"%s\" value=\"", key);
  print_text(out, value);
  fputs("\"/>\n", out);
}

/* Cube's formulas refer to a metric by this name, so it is an identifier, and unlike any other. */
static const char *unique_name(struct sct_names *taken, const char *wanted) {
  static const char allowed[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_:=";
  char *name = sct_copy(wanted);
  for (char *at = name; *at; at++)
    if (!strchr(allowed, *at)) *at = '_';
  while (!*name || sct_names_find(taken, name) >= 0) {
    char *longer = sct_format("%s_%zu", name, taken->texts.count);
    free(name);
    name = longer;
  }
  int index = sct_names_add(taken, name);
  free(name);
  return taken->texts.at[index];
}

static void print_metrics(const struct sct_cube *cube, FILE *out) {
  struct sct_names taken = {0};
  fputs("<metrics>\n", out);
  SCT_EACH (metric, cube->metrics) {
    if (!metric->nodes.count) continue;
    fprintf(out, "<metric id=\"%zu\" type=\"EXCLUSIVE\">\n", taken.texts.count);
    print_element(out, "disp_name", metric->name);
    print_element(out, "uniq_name", unique_name(&taken, metric->name));
    print_element(out, "dtype", metric->whole ? "UINT64" : "DOUBLE");
    print_element(out, "uom", metric->unit);
    print_element(out, "url", "");
    print_element(out, "descr", metric->description);
    fputs("</metric>\n", out);
  }
  fputs("</metrics>\n", out);
  sct_names_free(&taken);
}

static void print_program(const struct sct_cube *cube, FILE *out) {
  fputs("<program>\n", out);
  SCT_EACH (region, cube->regions) {
    fprintf(out, "<region id=\"%td\" mod=\"\" begin=\"-1\" end=\"-1\">\n",
            region - cube->regions.at);
    print_element(out, "name", region->name);
    print_element(out, "mangled_name", region->name);
    print_element(out, "paradigm", region->paradigm);
    print_element(out, "role", region->role);
    fputs("<url></url>\n<descr></descr>\n</region>\n", out);
  }
  const struct sct_cube_node *nodes = cube->nodes.at;
  int open = -1;
  /* Time has a row for every node, in preorder. */
  SCT_EACH (node, cube->metrics.at[SCT_CUBE_TIME].nodes) {
    for (; open != nodes[*node].parent; open = nodes[open].parent) fputs("</cnode>\n", out);
    fprintf(out, "<cnode id=\"%d\" calleeId=\"%d\">\n", nodes[*node].id, nodes[*node].region);
    open = *node;
  }
  for (; open >= 0; open = nodes[open].parent) fputs("</cnode>\n", out);
  fputs("</program>\n", out);
}

static void open_system_node(FILE *out, int id, const char *name, const char *class) {
  fprintf(out, "<systemtreenode Id=\"%d\">\n", id);
  print_element(out, "name", name);
  print_element(out, "class", class);
}

static void print_rank(const struct sct_cube *cube, const struct sct_cube_rank *rank,
                       size_t first_location, FILE *out) {
  fprintf(out, "<locationgroup Id=\"%td\">\n", rank - cube->ranks.at);
  if (cube->summed)
    fprintf(out, "<name>Sum over %d ranks and their threads</name>\n", cube->profile->run.ranks);
  else
    fprintf(out, "<name>Rank %d</name>\n", rank->rank);
  fprintf(out, "<rank>%d</rank>\n<type>process</type>\n", rank->rank);
  for (int thread = 0; thread < rank->threads; thread++)
    fprintf(out,
            "<location Id=\"%zu\">\n<name>Thread %d</name>\n<rank>%d</rank>\n"
            "<type>thread</type>\n</location>\n",
            first_location + (size_t)thread, thread, thread);
  fputs("</locationgroup>\n", out);
}

static void print_system(const struct sct_cube *cube, FILE *out) {
  int id = 0;
  size_t location = 0;
  const char *unnamed = cube->summed ? "all hosts" : "unknown host";
  fputs("<system>\n", out);
  open_system_node(out, id++, "machine", "machine");
  SCT_EACH (rank, cube->ranks) {
    if (!location || rank->host != rank[-1].host) {
      if (location) fputs("</systemtreenode>\n", out);
      open_system_node(out, id++, rank->host ? rank->host : unnamed, "node");
    }
    print_rank(cube, rank, location, out);
    location += (size_t)rank->threads;
  }
  fputs("</systemtreenode>\n</systemtreenode>\n<topologies>\n</topologies>\n</system>\n", out);
}

void sct_cube_print_anchor(const struct sct_cube *cube, FILE *out) {
  fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<cube version=\"4.4\">\n", out);
  print_attribute(out, "Creator", "libsct");
  print_attribute(out, "CUBE_CT_AGGR", "SUM");
  print_attribute(out, "Program", cube->profile->run.program);
  fputs("<doc>\n<mirrors>\n</mirrors>\n</doc>\n", out);
  print_metrics(cube, out);
  print_program(cube, out);
  print_system(cube, out);
  fputs("</cube>\n", out);
}
