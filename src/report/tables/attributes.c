/* What the program has said about itself. */
#include "report/source.h"

static const struct sct_column value = {"value", "Value", SCT_AS_TEXT,
                                        .help = "As the program gave it."};

static void fill(struct sct_table *table, const struct sct_source *source) {
  SCT_EACH (attribute, source->profile->attributes) {
    const char *text = sct_keep_word(table->report, sct_attribute_text(attribute));
    sct_add_row(table, -1, attribute->key, 0);
    sct_put_text(table, value, *text ? text : "(empty)");
  }
}

const struct sct_table_type sct_attributes_table = {"attributes", "Attribute", 0, fill};
